#pragma once

#include <array>

#include "base/time.hpp"

namespace impact {

/// Learns the display's interval from the gaps between frame ticks. No browser tells it.
class RefreshRate {
 public:
  void addGap(Time gap) {
    gaps_.at(added_++ % gaps_.size()) = gap;
    const auto agreeing = [&](Time interval) {
      return std::ranges::count_if(gaps_, [&](Time one) { return std::abs(one - interval) < interval / kTolerance; });
    };
    // Slow frames on a fast display look like a slow display, so slowing down takes far more evidence.
    for (const int hertz : kRates) {
      const Time interval = kSecond / hertz;
      const auto needed = interval < interval_ ? kGapsToSpeedUp : std::ssize(gaps_);
      if (agreeing(interval) >= needed && agreeing(interval) > agreeing(interval_)) interval_ = interval;
    }
  }

  [[nodiscard]] Time interval() const { return interval_; }

 private:
  static constexpr std::array kRates{60, 75, 90, 100, 120, 144, 165, 240};
  static constexpr Time kTolerance = 16;
  static constexpr std::ptrdiff_t kGapsToSpeedUp = 6;

  std::array<Time, 32> gaps_{};
  std::size_t added_ = 0;
  Time interval_ = kSecond / kRates.front();
};

}  // namespace impact
