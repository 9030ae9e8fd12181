#include "analysis/impact.hpp"

#include <numeric>

#include "analysis/virtual_clock.hpp"

namespace impact {
namespace {

/// Every fifth step is replayed first. If those lie on a line, so do the steps between them.
constexpr std::size_t kCoarseStride = 5;
constexpr Time kStraightWithin = 10;
/// Gains that agree this closely rank by their areas.
constexpr double kTie = 1e-6;

double squared(double value) { return value * value; }

bool isTarget(NameKind kind) { return kind != NameKind::Message && kind != NameKind::Label; }

}  // namespace

Impact::Impact(const Schedule& schedule, ImpactQuery query)
    : schedule_(&schedule), query_(std::move(query)), costs_(schedule.profile(), query_.basis, query_.group) {}

void Impact::update(const Point& point, Deadline& deadline) {
  const std::size_t before = nextVisit_;
  while (nextVisit_ < point.visits.size()) {
    const Visit& visit = point.visits[nextVisit_++];
    if (counts(visit)) addVisit(visit);
    if (deadline.passed()) break;
  }
  if (nextVisit_ != before) rebuildCurves();
}

const Curve* Impact::find(NameId target) const {
  const auto found = std::ranges::find(curves_, target, &Curve::target);
  return found == curves_.end() ? nullptr : &*found;
}

Time Impact::mean() const { return periods_ == 0 ? 0 : std::llround(durations_.whole / static_cast<double>(periods_)); }

void Impact::addVisit(const Visit& visit) {
  costs_.trim();
  durations_.add(static_cast<double>(visit.duration));
  periods_ += visit.periods;
  Replay replay(*schedule_, visit);
  const std::vector<const TaskCosts*> costs = costsAtCuts(replay);
  for (const auto& [target, presence] : presencesIn(replay)) {
    addTarget(replay, exposureOf(replay, costs, target), visit.duration, presence, sums_[target]);
  }
}

std::map<NameId, Impact::Presence> Impact::presencesIn(const Replay& replay) {
  const Profile& profile = schedule_->profile();
  const auto resolution = static_cast<double>(profile.conditions.clockResolution);
  const bool grouped = !query_.group.empty();
  std::map<NameId, Presence> presences;
  if (grouped) presences[kGroup] = {};

  for (const TaskId id : replay.tasks()) {
    const Task& task = profile.tasks[id];
    busy_ += task.time.length();
    const double period = std::max(resolution, static_cast<double>(task.time.length()) / (task.samples + 1));
    for (const TaskCosts::Entry& entry : costs_.of(id).totals()) {
      if (grouped ? entry.target != kGroup : !isTarget(profile.names[entry.target].kind)) continue;
      Presence& presence = presences[entry.target];
      const auto time = static_cast<double>(entry.time);
      presence.time += entry.time;
      presence.depthTimesTime += entry.depth * time;
      // Samples fall in a function like coin tosses, except that a long run is only unsure at its ends.
      const bool sampled = grouped || profile.names[entry.target].kind != NameKind::Phase;
      const double tosses = period * time * (1 - ratio(entry.time, task.time.length()));
      if (sampled) presence.variance += std::min(tosses, entry.runs * squared(period));
    }
    const Timing& timing = (*schedule_)[id];
    if (!grouped && timing.waitName != NameId::None && timing.cause >= replay.tasks().front()) {
      presences[timing.waitName].time += timing.wait;
    }
  }
  return presences;
}

void Impact::addTarget(Replay& replay, const Exposure& exposure, Time duration, const Presence& presence,
                       Sums& sums) const {
  std::array<Time, kCurveSteps + 1> saved{};
  const auto replayAt = [&](std::size_t step) {
    const Outcome outcome = replay.run(exposure, speedupAt(step));
    saved.at(step) = duration - outcome.duration;
    if (outcome.reordered) sums.reordersFrom = std::min(step, sums.reordersFrom.value_or(step));
  };
  const auto onLine = [&](std::size_t step) { return scaled(saved.back(), speedupAt(step)); };

  bool straight = true;
  for (std::size_t step = kCurveSteps; step > 0; step -= kCoarseStride) {
    replayAt(step);
    straight = straight && std::abs(saved.at(step) - onLine(step)) <= kStraightWithin;
  }
  // Each end of an interval is rounded to the clock's resolution, with a variance of a twelfth of its square.
  const double rounding = squared(static_cast<double>(schedule_->profile().conditions.clockResolution)) / 6;
  for (std::size_t step = 1; step <= kCurveSteps; ++step) {
    if (step % kCoarseStride != 0 && straight) saved.at(step) = onLine(step);
    if (step % kCoarseStride != 0 && !straight) replayAt(step);
    sums.saved.at(step).add(static_cast<double>(saved.at(step)), static_cast<double>(duration));
    sums.noise.at(step) += (squared(ratio(saved.at(step), presence.time)) * (presence.variance + rounding)) +
                           (squared(ratio(saved.at(step), duration)) * rounding);
  }
  sums.time += presence.time;
  sums.depthTimesTime += presence.depthTimesTime;
}

std::vector<const TaskCosts*> Impact::costsAtCuts(const Replay& replay) {
  std::vector<const TaskCosts*> costs;
  for (const Replay::Cut& cut : replay.cuts()) costs.push_back(&costs_.of(cut.task));
  return costs;
}

/// The result refers to `target`.
Exposure Impact::exposureOf(const Replay& replay, std::span<const TaskCosts* const> costs, const NameId& target) const {
  Exposure exposure{std::vector<Time>(costs.size()), target == kGroup ? query_.group : std::span(&target, 1)};
  for (std::size_t i = 0; i < costs.size(); ++i)
    exposure.timeBefore[i] = costs[i]->before(target, replay.cuts()[i].time);
  return exposure;
}

void Impact::rebuildCurves() {
  curves_.clear();
  for (const auto& [target, sums] : sums_) {
    Curve& curve = curves_.emplace_back();
    curve.target = target;
    curve.time = sums.time;
    curve.share = ratio(sums.time, busy_);
    curve.depth = sums.time > 0 ? sums.depthTimesTime / static_cast<double>(sums.time) : 0;
    curve.reordersFrom = sums.reordersFrom;
    for (std::size_t step = 0; step <= kCurveSteps; ++step) {
      CurvePoint& point = curve.points.at(step);
      point.gain = gainOf(apparentSpeedup(durations_.whole, durations_.whole - sums.saved.at(step).part));
      if (const auto betweenVisits = ratioMargin(sums.saved.at(step), durations_)) {
        point.margin = std::hypot(*betweenVisits, kNormal95 * std::sqrt(sums.noise.at(step)) / durations_.whole);
      }
    }
  }
  const auto rank = [](const Curve& curve) {
    const double area = std::accumulate(curve.points.begin(), curve.points.end(), 0.0,
                                        [](double sum, const CurvePoint& point) { return sum + point.gain; });
    return std::tuple(-std::round(curve.best() / kTie), -std::round(area / kTie), -curve.time, curve.depth);
  };
  std::ranges::stable_sort(curves_, {}, rank);
}

double Impact::gainAt(const Point& point, NameId target, double speedup) {
  double actual = 0;
  double replayed = 0;
  for (const Visit& visit : point.visits) {
    if (!counts(visit)) continue;
    costs_.trim();
    Replay replay(*schedule_, visit);
    actual += static_cast<double>(visit.duration);
    replayed += static_cast<double>(replay.run(exposureOf(replay, costsAtCuts(replay), target), speedup).duration);
  }
  return gainOf(apparentSpeedup(actual, replayed));
}

Impact::Timeline Impact::timeline(const Visit& visit, NameId target, double speedup) {
  Replay replay(*schedule_, visit);
  Timeline timeline;
  const Outcome outcome = replay.run(exposureOf(replay, costsAtCuts(replay), target), speedup, &timeline.runs);
  timeline.visit = {outcome.visit.start, outcome.visit.start + outcome.duration};
  for (const Run& run : timeline.runs) {
    const Time actual = costs_.of(run.task).before(target, schedule_->profile().tasks[run.task].time.end);
    timeline.inTarget.push_back(virtualTime(actual, speedup));
  }
  return timeline;
}

}  // namespace impact
