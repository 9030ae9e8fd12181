#include "analysis/causal/point_stats.hpp"

namespace impact {
namespace {

constexpr std::size_t kView = 1;
static_assert(PointStats::kPhases[kView] == Phase::View);

}  // namespace

void PointStats::update(const Profile& profile, const Point& point, Interval range, Costs& costs, Deadline& deadline) {
  if (nextVisit_ == point.visits.size()) return;
  for (std::size_t i = 0; i < kPhases.size(); ++i) phaseNames_.at(i) = profile.names.phase(kPhases.at(i));
  Costs selfCosts(profile, Basis::Self);
  while (nextVisit_ < point.visits.size()) {
    const Visit& visit = point.visits[nextVisit_++];
    const std::size_t end = std::min(nextLength_ + static_cast<std::size_t>(visit.periods), point.lengths.size());
    if (range.contains(visit.begin.time)) {
      for (std::size_t i = nextLength_; i < end; ++i) lengths_.push_back(point.lengths[i]);
      total_ += visit.duration;
      missed += visit.missed;
      addPhases(profile, visit, costs, selfCosts);
    }
    nextLength_ = end;
    if (deadline.passed()) break;
  }
  summarise(point, range);
}

void PointStats::addPhases(const Profile& profile, const Visit& visit, Costs& costs, Costs& selfCosts) {
  const auto add = [&](std::size_t phase, TaskId task, Interval time) {
    phaseTotals_.at(phase) += costs.of(task).within(phaseNames_.at(phase), time);
  };
  costs.trim();
  selfCosts.trim();
  if (const Step* message = profile.findStep(visit.message)) {
    // Messages can nest: an inner one's update is its own.
    const Step* next = nullptr;
    for (const Step& step : profile.stepsOf(profile.tasks[message->task])) {
      if (next == nullptr && step.serial > message->serial) next = &step;
    }
    add(0, message->task,
        {message->time.start, next != nullptr ? std::min(next->time.start, message->time.end) : message->time.end});
  }
  if (const Step* draw = profile.findStep(visit.draw)) {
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
  count = lengths_.size();
  if (count == 0) return;
  mean = total_ / std::ssize(lengths_);
  p50 = percentile(lengths_, 0.5);
  p95 = percentile(lengths_, 0.95);
  histogram = histogramOf(lengths_, kHistogramBins);
  for (std::size_t i = 0; i < kPhases.size(); ++i) phases.at(i) = phaseTotals_.at(i) / std::ssize(lengths_);

  Time longest = -1;
  Time nearest = kMaxTime;
  for (std::size_t i = 0; i < nextVisit_; ++i) {
    const Visit& visit = point.visits[i];
    if (!range.contains(visit.begin.time)) continue;
    const Time length = visit.duration / visit.periods;
    if (length > longest) std::tie(longest, slowest) = std::pair(length, i);
    if (std::abs(length - mean) < nearest) std::tie(nearest, typical) = std::pair(std::abs(length - mean), i);
  }
}

}  // namespace impact
