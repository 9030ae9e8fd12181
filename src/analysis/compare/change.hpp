#pragma once

#include <optional>

#include "base/time.hpp"

namespace impact {

/// A mean before and after, in the profile's own lengths.
struct Change {
  /// Smaller changes are put down to the machine: with an interval, and without one.
  static constexpr double kJitter = 0.05;
  static constexpr double kJitterOfOneVisit = 0.1;

  double before = 0;
  double after = 0;
  /// Half the width of the difference's 95% interval. It takes two visits on each side to have one.
  std::optional<double> margin;
  /// What the clocks cannot tell apart.
  double resolution = 0;

  [[nodiscard]] double difference() const { return after - before; }
  /// Infinite for something new.
  [[nodiscard]] double relative() const { return before > 0 ? difference() / before : (after > 0 ? HUGE_VAL : 0); }
  [[nodiscard]] bool isCertain() const { return std::abs(difference()) > std::max(resolution, margin.value_or(0)); }
  [[nodiscard]] bool isNoise() const {
    return !isCertain() || std::abs(relative()) < (margin ? kJitter : kJitterOfOneVisit);
  }
};

}  // namespace impact
