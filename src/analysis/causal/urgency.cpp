#include "analysis/causal/urgency.hpp"

#include <algorithm>

namespace impact {
namespace {

/// Ranks below any real time, which is in nanoseconds.
constexpr double kNoAnimation = 0.5;
constexpr double kStartUp = 1;
constexpr double kSteadyLoop = 2;
constexpr double kFramesOnTime = 3;
constexpr double kWaitedFor = 4;

}  // namespace

/// The time that a user waited counts in full, and a timer's only among timers. Frames count only as far as they fall
/// behind the display.
double urgencyOf(const Point& point) {
  if (point.visits.empty()) return 0;
  const auto total = static_cast<double>(point.totalLength);
  if (point.origin == PointOrigin::StartUp || point.plainName.starts_with("start-up → ")) return kStartUp;
  // The person waited for those messages, which have points of their own.
  if (2 * point.prompted > point.lengths.size()) return kNoAnimation;
  if (point.origin == PointOrigin::Frames)
    return kFramesOnTime + (total * ratio(static_cast<Time>(point.missed), std::ssize(point.lengths)));
  const bool isSteady = point.isThroughput() || point.fromTimer || point.visits.back().inFrameLoop;
  return isSteady ? kSteadyLoop + (total / (total + kSecond)) : kWaitedFor + total;
}

const Point* mostUrgentPoint(const Points& points) {
  const auto found = std::ranges::max_element(points.all(), {}, urgencyOf);
  return found == points.all().end() ? nullptr : &*found;
}

}  // namespace impact
