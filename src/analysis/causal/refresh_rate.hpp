#pragma once

#include <array>

#include "base/time.hpp"

namespace impact {

/// Learns the display's interval from the gaps between frame ticks. No browser tells it.
class RefreshRate {
 public:
  /// `busy` is how long after the earlier tick the thread was both free and asking for a frame.
  void addGap(Time gap, Time busy);

  [[nodiscard]] Time interval() const { return interval_; }

 private:
  /// The mean of the latest `count` gaps that are near `gap`, if at least `needed` are.
  [[nodiscard]] Time agreement(Time gap, std::size_t count, std::size_t needed) const;

  std::array<Time, 32> gaps_{};
  std::size_t added_ = 0;
  Time interval_ = kSecond / 60;
  /// Whether frames have been seen to come at that interval.
  bool confirmed_ = false;
};

}  // namespace impact
