#include "analysis/causal/doubt.hpp"

namespace impact {
namespace {

/// The poller reads the clock at both ends of one call in about this much running time, and of every longer call.
constexpr double kPolledSpacing = 20 * kMicrosecond;
/// A task's first calls of a function are timed at both ends, however short.
constexpr std::int64_t kTimedCalls = 2;
/// Early visits are polled with odds that are less well learned than the last, which doubles the variance.
constexpr double kLearning = 2;
/// What a probe really costs depends on how the JIT compiled it. These are in nanoseconds for a call.
constexpr double kSampledBias = 3;
constexpr double kPolledBias = 10;

}  // namespace

Doubt doubtOf(const Profile& profile, const Task& task, const TaskCosts::Entry& entry) {
  if (entry.target != kGroup && profile.names[entry.target].kind == NameKind::Phase) return {};
  const auto resolution = static_cast<double>(profile.conditions.clockResolution);
  const auto time = static_cast<double>(entry.time);
  const double period = std::max(resolution, static_cast<double>(task.time.length()) / (task.samples + 1));
  const double outside = 1 - ratio(entry.time, task.time.length());
  // Each sample is in the function or not, like a coin toss, which gives a binomial variance. But one long
  // call is uncertain only by about a sample at each end, so the smaller of the two variances is taken.
  Doubt doubt{.variance = std::min(period * time * outside, entry.runs * period * period)};

  const auto calls = static_cast<double>(std::max<std::int64_t>(0, entry.calls - kTimedCalls));
  const bool polled = profile.conditions.capture == Capture::Polled;
  doubt.bias = calls * (polled ? kPolledBias : kSampledBias);
  // Of calls that last 200 ns, the poller sees one in a hundred from end to end, and only those tell it their length.
  // That is as if the clock ticked a hundred times more rarely.
  if (polled && time < calls * kPolledSpacing)
    doubt.variance += kLearning * resolution * kPolledSpacing * calls * outside;
  return doubt;
}

}  // namespace impact
