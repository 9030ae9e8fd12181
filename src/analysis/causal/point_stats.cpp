#include "analysis/causal/point_stats.hpp"

namespace impact {
namespace {

/// Percentiles take a pass over all visits, so a live display gets new ones only when there are this part more.
constexpr std::size_t kGrowthToSummarise = 100;
constexpr std::size_t kView = 1;
static_assert(PointStats::kPhases[kView] == Phase::View);

}  // namespace

void PointStats::update(const Profile& profile, const Point& point, Interval range, Costs& costs, Costs& selfCosts,
                        Deadline& deadline) {
  if (nextVisit_ == point.visits.size() && summarised_ == count) return;
  for (std::size_t i = 0; i < kPhases.size(); ++i) phaseNames_.at(i) = profile.names.phase(kPhases.at(i));
  while (nextVisit_ < point.visits.size()) {
    const Visit& visit = point.visits[nextVisit_++];
    const std::size_t end = std::min(nextLength_ + static_cast<std::size_t>(visit.periods), point.lengths.size());
    if (visit.isIn(range)) {
      for (std::size_t i = nextLength_; i < end; ++i) lengths_.push_back(point.lengths[i]);
      total_ += visit.duration;
      missed += visit.missed;
      addPhases(profile, visit, costs, selfCosts);
    }
    nextLength_ = end;
    if (deadline.passed()) break;
  }
  count = lengths_.size();
  if (count == 0) return;
  mean = total_ / std::ssize(lengths_);
  for (std::size_t i = 0; i < kPhases.size(); ++i) phases.at(i) = phaseTotals_.at(i) / std::ssize(lengths_);
  if (deadline.isNever() || count - summarised_ > count / kGrowthToSummarise) summarise(point, range);
}

void PointStats::addPhases(const Profile& profile, const Visit& visit, Costs& costs, Costs& selfCosts) {
  const auto add = [&](std::size_t phase, TaskId task, Interval time) {
    phaseTotals_.at(phase) += costs.of(task).within(phaseNames_.at(phase), time);
  };
  costs.trim();
  selfCosts.trim();
  if (const Step* message = profile.findStep(visit.message)) {
    // Messages can nest: an inner one's update is its own.
    const auto next = profile.steps.partitionPoint([&](const Step& step) { return step.serial <= message->serial; });
    const Time nested = profile.steps.holds(next) ? profile.steps[next].time.start : kMaxTime;
    add(0, message->task, {message->time.start, std::min(nested, message->time.end)});
  }
  if (const Step* draw = profile.findStep(visit.draw)) {
    // A file of version 1 has the bodies of lazy views inside diff and patch. They count as view.
    for (std::size_t phase = kView; phase < kPhases.size() - 1; ++phase) {
      const Time total = costs.of(draw->task).within(phaseNames_.at(phase), draw->time);
      const Time own = selfCosts.of(draw->task).within(phaseNames_.at(phase), draw->time);
      phaseTotals_.at(phase) += own;
      phaseTotals_.at(kView) += total - own;
    }
    add(kPhases.size() - 1, visit.last, profile.tasks[visit.last].time);
  }
}

void PointStats::summarise(const Point& point, Interval range) {
  summarised_ = count;
  p50 = percentile(lengths_, 0.5);
  p95 = percentile(lengths_, 0.95);
  histogram = histogramOf(lengths_, kHistogramBins);

  Time nearest = kMaxTime;
  for (std::size_t i = 0; i < nextVisit_; ++i) {
    const Visit& visit = point.visits[i];
    if (!visit.isIn(range)) continue;
    const Time length = visit.duration / visit.periods;
    if (std::abs(length - mean) < nearest) std::tie(nearest, typical) = std::pair(std::abs(length - mean), i);
  }
}

}  // namespace impact
