#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace impact {

/// Nanoseconds on the page's clock, or a length of time.
using Time = std::int64_t;

inline constexpr Time kMicrosecond = 1'000;
inline constexpr Time kMillisecond = 1'000'000;
inline constexpr Time kSecond = 1'000'000'000;
/// 52 days: the latest time, and the longest, that a span can hold.
inline constexpr Time kMaxTime = (Time{1} << 52) - 1;

/// Anything outside [0, kMaxTime], NaN included, goes to the nearer end.
inline Time fromMs(double ms) {
  return ms > 0 ? std::llround(std::min(ms * kMillisecond, static_cast<double>(kMaxTime))) : 0;
}

constexpr double toMs(Time time) { return static_cast<double>(time) / kMillisecond; }

/// `part / whole`, or 0 if there is no whole.
constexpr double ratio(Time part, Time whole) {
  return whole == 0 ? 0.0 : static_cast<double>(part) / static_cast<double>(whole);
}

inline Time scaled(Time time, double factor) { return std::llround(static_cast<double>(time) * factor); }

struct Interval {
  Time start = 0;
  Time end = 0;

  [[nodiscard]] constexpr Time length() const { return end - start; }
  [[nodiscard]] constexpr bool contains(Time time) const { return start <= time && time <= end; }
  [[nodiscard]] constexpr bool touches(Interval other) const { return start <= other.end && other.start <= end; }
  [[nodiscard]] constexpr Interval clippedTo(Interval bounds) const {
    return {std::clamp(start, bounds.start, bounds.end), std::clamp(end, bounds.start, bounds.end)};
  }
  bool operator==(const Interval&) const = default;
};

inline constexpr Interval kAllTime{0, kMaxTime};

}  // namespace impact
