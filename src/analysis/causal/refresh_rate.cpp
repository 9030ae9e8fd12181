#include "analysis/causal/refresh_rate.hpp"

#include <algorithm>

namespace impact {
namespace {

constexpr std::array kRates{30, 48, 50, 60, 72, 75, 85, 90, 100, 120, 144, 165, 180, 200, 240, 300, 360, 480};
/// Gaps that differ by less than this part agree. So do those within a tick of a coarse clock.
constexpr Time kTolerance = 16;
constexpr Time kCoarseTick = kMillisecond;
constexpr std::size_t kRecentGaps = 8;
constexpr std::size_t kAgreeing = 6;

Time nearestInterval(Time gap) {
  return kSecond / std::ranges::min(kRates, {}, [&](int hertz) { return std::abs((kSecond / hertz) - gap); });
}

}  // namespace

void RefreshRate::addGap(Time gap, Time busy) {
  // Slow frames on a fast display look like a slow display. A long gap tells only if a frame could have come sooner.
  const bool isLong = gap > interval_ + (interval_ / kTolerance);
  if (isLong && busy >= interval_ - (interval_ / 4)) return;
  gaps_.at(added_++ % gaps_.size()) = gap;

  // A busy GPU holds frames back too, so it takes far more to overturn a rate that has been seen.
  const bool overturns = isLong && confirmed_;
  const Time mean = overturns ? agreement(gap, gaps_.size(), gaps_.size()) : agreement(gap, kRecentGaps, kAgreeing);
  if (mean <= 0 || mean > (kSecond / kRates.front()) + (mean / kTolerance)) return;
  interval_ = nearestInterval(mean);
  confirmed_ = true;
}

Time RefreshRate::agreement(Time gap, std::size_t count, std::size_t needed) const {
  Time sum = 0;
  std::size_t agreeing = 0;
  for (std::size_t back = 1; back <= std::min(count, added_); ++back) {
    const Time other = gaps_.at((added_ - back) % gaps_.size());
    if (std::abs(other - gap) > std::max(gap / kTolerance, kCoarseTick)) continue;
    sum += other;
    ++agreeing;
  }
  return agreeing >= needed ? sum / static_cast<Time>(agreeing) : 0;
}

}  // namespace impact
