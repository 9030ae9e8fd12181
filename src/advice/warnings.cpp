#include "advice/warnings.hpp"

#include <fmt/format.h>

#include "base/units.hpp"

namespace impact {
namespace {

constexpr double kNoticeableShare = 0.05;
constexpr double kDearProbes = 0.1;
constexpr Time kLeastProbeCost = 10 * kMillisecond;
/// The hooks' half a millisecond is much of a quicker action, but nobody can feel that one.
constexpr Time kLeastStretch = 4 * kMillisecond;
constexpr double kManyChars = 0.1;
/// Chromium's 100 µs is fine for most messages. Firefox's and Safari's millisecond is not.
constexpr Time kCoarseClock = 500 * kMicrosecond;

}  // namespace

std::vector<std::string> warningsFor(const Profile& profile, const FunctionTable& functions) {
  const auto selfShare = [&](NameId name) {
    return name != NameId::None ? ratio(functions[name].self, functions.busy()) : 0;
  };
  std::vector<std::string> warnings = profile.faults();

  if (profile.dropped > 0) {
    warnings.push_back(
        fmt::format("{} records were dropped because the ring was full, or could not be read. Stacks go first, so long "
                    "tasks are drawn more coarsely; "
                    "probe fewer modules to keep more.",
                    formatCount(profile.dropped)));
  }
  if (profile.evicted) {
    warnings.push_back(fmt::format(
        "The oldest data was dropped to stay within the memory budget: figures cover the last {}. Raise it with "
        "data-memory-mb.",
        formatTime(profile.window.length())));
  }
  if (const Overhead& overhead = functions.overhead(); overhead.share() >= kDearProbes &&
                                                       overhead.cost() >= kLeastProbeCost &&
                                                       overhead.meanStretch() >= kLeastStretch) {
    warnings.push_back(
        fmt::format("The app makes many short calls or tasks, and probes slowed it by about {:.0f}%. Only part of that "
                    "can be taken out, so "
                    "times may read high. To lower it, give busy modules to the exclude option.",
                    100 * overhead.share()));
  }
  if (const double share = selfShare(profile.names.phase(Phase::Debugger)); share >= kNoticeableShare) {
    warnings.push_back(fmt::format(
        "Elm's debugger takes {} of the time, which your users will not pay. Build without --debug for true gains.",
        formatShare(share)));
  }
  if (const double share = selfShare(profile.names.find("(==)").value_or(NameId::None));
      share >= kNoticeableShare && profile.conditions.charShare >= kManyChars) {
    warnings.push_back(fmt::format(
        "(==) takes {} of the time and often compares Chars, which dev builds box and compare slowly. Profile an "
        "--optimize build before you act on it.",
        formatShare(share)));
  }
  if (profile.conditions.capture != Capture::Imported && profile.conditions.clockResolution >= kCoarseClock) {
    warnings.push_back(fmt::format(
        "This page's clock ticks only every {}, so short calls show up only in sums. For a finer one, serve it with "
        "Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp.",
        formatTime(profile.conditions.clockResolution)));
  }
  return warnings;
}

}  // namespace impact
