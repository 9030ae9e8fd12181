#include "advice/crash_wording.hpp"

#include <fmt/ranges.h>

#include "base/units.hpp"

namespace impact {

std::string explanationOf(const Profile& profile, const Crash& crash) {
  const std::string& source = profile.names[profile.names.find(crash.function).value_or(NameId::None)].source;
  const std::string place = crash.function + (source.empty() ? "" : " (" + source + ")");
  const std::string what = fmt::format("{}{} crashed {}", crash.inDraw ? "Drawing after " : "", crash.message,
                                       crash.count == 1 ? "once" : counted(crash.count, "time"));
  if (crash.recursion.empty())
    return fmt::format("{}: {} was thrown{}. The console has its text.", what, crash.error,
                       place.empty() ? "" : " in " + place);
  const std::span others = std::span(crash.recursion).subspan(1);
  const std::string why =
      others.empty() ? "It goes on working with the result of calling itself, so that is no tail call"
                     : fmt::format("It calls itself through {}, so that is no tail call", fmt::join(others, " and "));
  return fmt::format(
      "{}: {} overflowed the stack. {}. Elm makes a loop only of a call to the function itself that is all of a "
      "branch: {}.",
      what, place, why,
      others.empty() ? "pass the result so far as an argument" : "write the branches out with `case`");
}

}  // namespace impact
