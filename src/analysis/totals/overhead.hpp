/// What recording has cost the app.
#pragma once

#include "profile/profile.hpp"

namespace impact {

/// A probe cannot be timed where it runs: it costs ten times as much in code that the JIT has not optimized, and a hook
/// that runs once for each event finds nothing of its own in the processor's caches. So what the tasks did is counted,
/// and each kind has a price.
class Overhead {
 public:
  /// Tasks come in their order.
  void add(const Profile& profile, const Task& task);

  [[nodiscard]] Time cost() const { return cost_; }
  /// As a share of what the app would have taken without the profiler.
  [[nodiscard]] double share() const;
  /// The mean time for which the app ran between two pauses.
  [[nodiscard]] Time meanStretch() const { return stretches_ > 0 ? wall_ / stretches_ : 0; }

 private:
  Time cost_ = 0;
  Time wall_ = 0;
  std::int64_t stretches_ = 0;
  std::int64_t tasksInStretch_ = 0;
  Time lastEnd_ = 0;
};

}  // namespace impact
