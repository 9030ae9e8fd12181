#include "report/extract.hpp"

#include <fmt/format.h>

#include "base/units.hpp"
#include "profile/combine.hpp"

namespace impact {

std::string lossIn(Interval kept, const Analysis& analysis, const std::string& point) {
  const Time whole = analysis.profile().window.length();
  if (kept.length() >= whole) return {};
  const Point* own = analysis.points().find(point);
  std::int64_t all = 0;
  std::int64_t inside = 0;
  for (const Point& one : analysis.points().all()) {
    if (own != nullptr ? &one != own : one.origin != PointOrigin::Message) continue;
    all += std::ssize(one.visits);
    for (const Visit& visit : one.visits) inside += visit.isIn(kept) ? 1 : 0;
  }
  const std::string count = fmt::format(": {} of the {} {}", formatCount(inside), formatCount(all),
                                        own != nullptr ? "times that " + point + " happened" : "messages");
  return fmt::format("To fit in a link, only {} of the recording's {} were kept{}.", formatTime(kept.length()),
                     formatTime(whole), all > 0 ? count : "");
}

Profile extractOf(const Analysis& analysis, const Extract& extract) {
  Profile profile = analysis.profile();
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
  if (const std::string loss = lossIn(profile.window, analysis, extract.point); !loss.empty())
    profile.conditions.problems.push_back(loss);
  return condensed(std::move(profile));
}

}  // namespace impact
