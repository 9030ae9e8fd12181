#include "analysis/totals/overhead.hpp"

#include <algorithm>

namespace impact {
namespace {

// The prices are nanoseconds in Chromium at this pace. They were fitted to the benchmark `overhead` and the public
// apps.
constexpr double kTurnNs = 5.6;
/// The loop that gives the pace reads slow until the JIT has optimized it.
constexpr double kSlowestPace = 1.25;

constexpr double kForCounting = 0.7;
constexpr double kForFrame = 4;
/// A function's first so many calls in a task cost more: only very busy ones have their probes inlined.
constexpr std::uint32_t kColdCalls = 2000;
constexpr double kForColdFrame = 12;
/// Without a sampler, more of those calls also read the clock.
constexpr double kForPolling = 15;
/// Each function that a task has called is sent to the engine, and its longer code takes more of the caches.
constexpr double kForFunction = 750;
constexpr double kForTask = 7000;
/// A timer is also wrapped and taped, and comes in a browser's task of its own.
constexpr double kForTimer = 33'000;
/// After a pause the hooks are cold, and the ring is drained once more.
constexpr Time kPause = 4 * kMillisecond;
constexpr double kForWaking = 500'000;
/// In a burst of more tasks, the JIT has optimized the hooks.
constexpr int kColdTasks = 200;
constexpr double kWhenWarm = 0.4;

/// No estimate claims more of the recorded time.
constexpr double kMostOfWall = 0.8;

}  // namespace

void Overhead::add(const Profile& profile, const Task& task) {
  const bool wakes = stretches_ == 0 || task.time.start - lastEnd_ >= kPause;
  double priced = kForTask + (task.kind == TaskKind::Sleep ? kForTimer : 0) + (wakes ? kForWaking : 0);
  tasksInStretch_ = wakes ? 0 : tasksInStretch_ + 1;
  const double forColdFrame = kForColdFrame + (profile.conditions.capture == Capture::Sampled ? 0 : kForPolling);
  for (const auto& [site, calls] : task.calls) {
    const bool isBrief = profile.sites[indexOf(site)].brief;
    priced += kForFunction +
              (isBrief ? kForCounting * calls : (kForFrame * calls) + (forColdFrame * std::min(calls, kColdCalls)));
  }
  const double warmth = tasksInStretch_ >= kColdTasks && task.time.length() < kPause ? kWhenWarm : 1;
  const double pace = profile.paces.empty() ? 0 : std::clamp(profile.paces.front().turnNs / kTurnNs, 0.0, kSlowestPace);
  // The agent has timed a part of it, and taken that out of the task.
  cost_ += std::max(task.wallEnd - task.time.end, static_cast<Time>(priced * warmth * pace));
  // A timer's hooks, and as much again of the browser's own work, lie outside its task.
  wall_ += task.wallEnd - task.time.start +
           (task.kind == TaskKind::Sleep ? static_cast<Time>(2 * kForTimer * warmth * pace) : 0);
  stretches_ += wakes ? 1 : 0;
  lastEnd_ = task.wallEnd;
}

double Overhead::share() const {
  const Time cost = std::min(cost_, scaled(wall_, kMostOfWall));
  return ratio(cost, wall_ - cost);
}

}  // namespace impact
