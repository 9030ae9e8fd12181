#pragma once

#include <chrono>

namespace impact {

/// Lets long work stop early and go on in a later call, so that it never holds up the app.
class Deadline {
 public:
  static Deadline never() { return Deadline(Clock::time_point::max()); }
  static Deadline after(double ms) {
    return Deadline(Clock::now() + std::chrono::duration_cast<Clock::duration>(Milliseconds(ms)));
  }

  /// Reads the clock on every few calls. The first are always allowed, so work makes progress.
  [[nodiscard]] bool passed() {
    if (!passed_ && !isNever() && ++calls_ % kCallsPerReading == 0) passed_ = Clock::now() > end_;
    return passed_;
  }

  [[nodiscard]] bool isNever() const { return end_ == Clock::time_point::max(); }

  /// Whether any work was told to stop.
  [[nodiscard]] bool cutShort() const { return passed_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  static constexpr unsigned kCallsPerReading = 2;

  explicit Deadline(Clock::time_point end) : end_(end) {}

  Clock::time_point end_;
  unsigned calls_ = 0;
  bool passed_ = false;
};

}  // namespace impact
