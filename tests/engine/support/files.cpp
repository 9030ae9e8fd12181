#include "support/files.hpp"

#include <fmt/ranges.h>

#include <fstream>
#include <sstream>

#include "formats/import.hpp"

namespace impact::test {
namespace {

void readInto(Import& import, std::string_view bytes, std::size_t piece) {
  for (std::size_t at = 0; at < bytes.size() && import.feed(bytes.substr(at, piece)); at += piece) {
  }
  Deadline never = Deadline::never();
  import.finish(never);
}

struct StackLister {
  const Profile* profile;
  Time unit;
  std::vector<std::string> open;
  std::vector<std::string> lines;

  void enter(NameId name, Interval /*time*/) { open.push_back(profile->text(name)); }
  void leave(NameId /*name*/, Interval /*time*/) { open.pop_back(); }
  void self(NameId /*name*/, Interval time) {
    lines.push_back(fmt::format("{} {}", fmt::join(open, ";"), ratio(time.length(), unit)));
  }
};

}  // namespace

std::string fixture(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(FILES_FOLDER "/" + name, std::ios::binary).rdbuf();
  return text.str();
}

Profile opened(std::string_view bytes, std::size_t piece) {
  Import import;
  readInto(import, bytes, piece);
  REQUIRE(import.failure().value_or("").empty());
  return import.take();
}

std::string refusal(std::string_view bytes) {
  Import import;
  readInto(import, bytes, 1U << 16U);
  return import.failure().value_or("(it opened)");
}

std::string written(DataFormat format, const Profile& profile) {
  Document copy(profile);
  std::string out;
  Deadline never = Deadline::never();
  exportAs(format, copy.analysis, out).runUntil(never);
  return out;
}

std::string stacksOf(const Profile& profile, std::size_t realm, Time unit) {
  REQUIRE(realm < profile.realms.size());
  StackLister lister{&profile, unit};
  walkSpans(profile.realms[realm].spans, kAllTime, lister);
  return fmt::format("{}", fmt::join(lister.lines, ", "));
}

std::string problemsOf(const Profile& profile) { return fmt::format("{}", fmt::join(profile.faults(), " ")); }

}  // namespace impact::test
