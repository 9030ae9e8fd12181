#include "report/extract.hpp"

#include <fmt/format.h>

#include "base/units.hpp"
#include "profile/combine.hpp"

namespace impact {

Profile extractOf(const Analysis& analysis, const Extract& extract) {
  Profile profile = analysis.profile();
  const Time whole = profile.window.length();
  if (extract.endMs > extract.startMs) {
    profile.dropFrom(fromMs(extract.endMs));
    profile.dropBefore(fromMs(extract.startMs));
  }
  if (extract.share <= 0) return profile;
  if (extract.share < 1 && !profile.tasks.empty()) {
    const Point* point = analysis.points().find(extract.point);
    if (point != nullptr && !point->visits.empty()) profile.dropFrom(point->visits.back().end.time + 1);
    const auto kept = static_cast<TaskId>(std::ceil(static_cast<double>(profile.tasks.size()) * extract.share));
    if (kept > 0) profile.dropBefore(profile.tasks[profile.tasks.endIndex() - kept].time.start);
  }
  if (profile.window.length() < whole) {
    profile.conditions.problems.push_back(fmt::format("To fit in a link, only {} of the recording's {} were kept.",
                                                      formatTime(profile.window.length()), formatTime(whole)));
  }
  return condensed(std::move(profile));
}

}  // namespace impact
