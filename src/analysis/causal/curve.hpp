#pragma once

#include <array>
#include <optional>

#include "base/time.hpp"
#include "profile/names.hpp"

namespace impact {

/// Curves run from a speedup of 0 to 1 in this many steps.
inline constexpr std::size_t kCurveSteps = 20;

constexpr double speedupAt(std::size_t step) { return static_cast<double>(step) / kCurveSteps; }

struct CurvePoint {
  double gain = 0;
  /// Half the width of the 95% interval. One visit is too few to have one.
  std::optional<double> margin;

  [[nodiscard]] double low() const { return gain - margin.value_or(0); }
  [[nodiscard]] double high() const { return std::min(1.0, gain + margin.value_or(0)); }
};

/// What one point would gain if one target were faster.
struct Curve {
  NameId target = NameId::None;
  std::array<CurvePoint, kCurveSteps + 1> points;
  /// The target's time in the replayed tasks, and its share of their time: what a plain profiler reports.
  Time time = 0;
  double share = 0;
  /// How deep in the stack it usually starts.
  double depth = 0;
  /// What called it in the task where it ran longest.
  NameId caller = NameId::None;
  /// Whether tasks waited for it. A port's name can also stand for the page's subscribers.
  bool isWait = false;
  /// The first step at which messages would be handled or drawn in another order.
  std::optional<std::size_t> reordersFrom;

  [[nodiscard]] double best() const { return points.back().gain; }
  /// Between two steps, on the line that joins them.
  [[nodiscard]] double gainAt(double speedup) const {
    const double steps = std::clamp(speedup, 0.0, 1.0) * kCurveSteps;
    const std::size_t below = std::min(static_cast<std::size_t>(steps), kCurveSteps - 1);
    return std::lerp(points.at(below).gain, points.at(below + 1).gain, steps - static_cast<double>(below));
  }
};

}  // namespace impact
