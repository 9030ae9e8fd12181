#include "analysis/causal/impact.hpp"

#include <numeric>

#include "analysis/causal/virtual_clock.hpp"
#include "base/sort.hpp"

namespace impact {
namespace {

/// Every fifth step is replayed first. If those lie on a line, so do the steps between them.
constexpr std::size_t kCoarseStride = 5;
constexpr Time kStraightWithin = 10;
constexpr std::size_t kCatchUpFactor = 8;
/// A visit's replay is set up again in each slice, which then does at least this many of its targets.
constexpr std::size_t kLeastTargets = 4;
constexpr int kMaxCallers = 64;
/// Gains that agree this closely rank by their areas.
constexpr double kTie = 1e-6;

double squared(double value) { return value * value; }

bool isTarget(NameKind kind) { return kind != NameKind::Message && kind != NameKind::Label; }

}  // namespace

Impact::Impact(const Schedule& schedule, const Actions& actions, ImpactQuery query)
    : schedule_(&schedule),
      actions_(&actions),
      query_(std::move(query)),
      costs_(schedule.profile(), query_.basis, query_.group) {}

void Impact::update(const Point& point, Deadline& deadline) {
  while (nextVisit_ < point.visits.size()) {
    const Visit& visit = point.visits[nextVisit_];
    // The curves are not made from half a visit.
    if ((targetsDone_ > 0 || counts(visit)) && !addVisit(visit, deadline)) return;
    ++nextVisit_;
    if (deadline.passed()) break;
  }
  // While catching up, early curves are worth showing, but not worth making anew after every slice.
  const bool caughtUp = nextVisit_ == point.visits.size();
  if (nextVisit_ > built_ && (caughtUp || nextVisit_ >= kCatchUpFactor * built_)) rebuildCurves();
}

const Curve* Impact::find(NameId target) const {
  const auto found = std::ranges::find(curves_, target, &Curve::target);
  return found == curves_.end() ? nullptr : &*found;
}

bool Impact::runsWithin(const Curve& inner, const Curve& outer) const {
  const Curve* curve = &inner;
  for (int hops = 0; curve != nullptr && curve != &outer && hops < kMaxCallers; ++hops) curve = find(curve->caller);
  return curve == &outer;
}

Time Impact::mean() const { return periods_ == 0 ? 0 : total_ / periods_; }

bool Impact::addVisit(const Visit& visit, Deadline& deadline) {
  const bool isNew = targetsDone_ == 0;
  const std::int64_t weight = isNew ? thinning_.next() : replayed_.back().weight;
  if (weight > 0) {
    costs_.trim();
    Replay replay(*schedule_, visit);
    if (isNew) {
      thinning_.spend(replay.tasks().size());
      replayed_.emplace_back(nextVisit_, weight, replay.baseline().duration);
      durations_.add(static_cast<double>(weight * replayed_.back().duration));
      findPresences(replay, weight);
    }
    const std::vector<const TaskCosts*> costs = costsAtCuts(replay);
    while (targetsDone_ < presences_.size()) {
      const auto& [target, presence] = presences_.values()[targetsDone_++];
      addTarget(replay, exposureOf(replay, costs, target), replayed_.back(), presence, sums_[target]);
      if (targetsDone_ % kLeastTargets == 0 && deadline.passed()) return false;
    }
    targetsDone_ = 0;
  }
  ++visits_;
  total_ += visit.duration;
  periods_ += visit.periods;
  return true;
}

void Impact::findPresences(const Replay& replay, std::int64_t weight) {
  const Profile& profile = schedule_->profile();
  const bool grouped = !query_.group.empty();
  presences_.clear();
  if (grouped) presences_[kGroup] = {};

  for (std::size_t index = 0; index < replay.tasks().size(); ++index) {
    const TaskId id = replay.tasks()[index];
    const Task& task = profile.tasks[id];
    const double standsFor = replay.weightOf(index);
    busy_ += weight * scaled(task.time.length(), standsFor);
    for (const TaskCosts::Entry& entry : costs_.of(id).totals()) {
      if (grouped ? entry.target != kGroup : !isTarget(profile.names[entry.target].kind)) continue;
      Presence& presence = presences_[entry.target];
      const Time time = scaled(entry.time, standsFor);
      presence.time += time;
      presence.depthTimesTime += entry.depth * static_cast<double>(time);
      presence.caller = std::max(presence.caller, {entry.time, entry.caller});
      const Doubt doubt = doubtOf(profile, task, entry);
      presence.doubt.variance += squared(standsFor) * doubt.variance;
      presence.doubt.bias += standsFor * doubt.bias;
    }
    const Timing& timing = (*schedule_)[id];
    if (!grouped && timing.waitName != NameId::None && timing.cause >= replay.tasks().front()) {
      Presence& presence = presences_[timing.waitName];
      presence.time += timing.wait;
      presence.isWait = true;
    }
  }
}

void Impact::addTarget(Replay& replay, const Exposure& exposure, const Replayed& visit, const Presence& presence,
                       Sums& sums) const {
  const Time duration = visit.duration;
  const auto weight = static_cast<double>(visit.weight);
  std::array<Time, kCurveSteps + 1> saved{};
  const auto replayAt = [&](std::size_t step) {
    const Outcome outcome = replay.run(exposure, speedupAt(step));
    saved.at(step) = duration - outcome.duration;
    if (outcome.reordered) sums.reordersFrom = std::min(step, sums.reordersFrom.value_or(step));
    return outcome.reordered;
  };
  const auto onLine = [&](std::size_t step) { return scaled(saved.back(), speedupAt(step)); };

  // Each end of an interval is rounded to the clock's resolution, with a variance of a twelfth of its square.
  const double rounding = squared(static_cast<double>(schedule_->profile().conditions.clockResolution)) / 6;
  const auto add = [&](Saving& saving, Time time) {
    const double ofPresence = weight * ratio(time, presence.time);
    saving.saved.add(weight * static_cast<double>(time), weight * static_cast<double>(duration));
    saving.noise += (squared(ofPresence) * (presence.doubt.variance + rounding)) +
                    (squared(weight * ratio(time, duration)) * rounding);
    saving.bias += std::abs(ofPresence) * presence.doubt.bias;
  };

  // If making it free saves exactly its own time and changes no order, all of it is on the critical path.
  // Each task's times are rounded to a nanosecond.
  const Time slack = kStraightWithin + std::ssize(replay.tasks());
  const bool critical = !replayAt(kCurveSteps) && std::abs(saved.back() - presence.time) <= slack;
  bool straight = true;
  for (std::size_t step = kCoarseStride; !critical && step < kCurveSteps; step += kCoarseStride) {
    replayAt(step);
    straight = straight && std::abs(saved.at(step) - onLine(step)) <= slack;
  }
  if (straight) {
    add(sums.straight, saved.back());
  } else {
    sums.bent.resize(kCurveSteps + 1);
    for (std::size_t step = 1; step <= kCurveSteps; ++step) {
      if (step % kCoarseStride != 0) replayAt(step);
      add(sums.bent[step], saved.at(step));
    }
  }
  sums.time += visit.weight * presence.time;
  sums.depthTimesTime += weight * presence.depthTimesTime;
  sums.caller = std::max(sums.caller, presence.caller);
  sums.isWait |= presence.isWait;
}

std::vector<const TaskCosts*> Impact::costsAtCuts(const Replay& replay) {
  std::vector<const TaskCosts*> costs;
  for (const Replay::Cut& cut : replay.cuts()) costs.push_back(&costs_.of(cut.task));
  return costs;
}

/// The result refers to `target`, and lasts until the next call.
const Exposure& Impact::exposureOf(const Replay& replay, std::span<const TaskCosts* const> costs,
                                   const NameId& target) {
  exposure_.waits = target == kGroup ? query_.group : std::span(&target, 1);
  exposure_.timeBefore.resize(costs.size());
  for (std::size_t i = 0; i < costs.size(); ++i)
    exposure_.timeBefore[i] = costs[i]->before(target, replay.cuts()[i].time);
  return exposure_;
}

Curve Impact::curveOf(NameId target, const Sums& sums) const {
  Curve curve{.target = target,
              .time = sums.time,
              .share = ratio(sums.time, busy_),
              .depth = sums.time > 0 ? sums.depthTimesTime / static_cast<double>(sums.time) : 0,
              .caller = sums.caller.second,
              .isWait = sums.isWait,
              .reordersFrom = sums.reordersFrom};
  for (std::size_t step = 0; step <= kCurveSteps; ++step) {
    auto [saved, noise, bias] = sums.bent.empty() ? Saving{} : sums.bent[step];
    saved.addScaled(sums.straight.saved, speedupAt(step));
    noise += sums.straight.noise * squared(speedupAt(step));
    bias += sums.straight.bias * speedupAt(step);
    CurvePoint& point = curve.points.at(step);
    point.gain = gainOf(apparentSpeedup(durations_.whole, durations_.whole - saved.part));
    if (const auto betweenVisits = ratioMargin(saved, durations_)) {
      point.margin = std::sqrt(squared(*betweenVisits) + (squared(kNormal95 / durations_.whole) * noise) +
                               squared(bias / durations_.whole));
    }
  }
  return curve;
}

void Impact::rebuildCurves() {
  built_ = nextVisit_;
  std::vector<Curve> curves;
  std::vector<std::tuple<double, double, Time, double, NameId, std::size_t>> ranks;
  curves.reserve(sums_.size());
  for (const auto& [target, sums] : sums_) {
    const Curve& curve = curves.emplace_back(curveOf(target, sums));
    const double area = std::accumulate(curve.points.begin(), curve.points.end(), 0.0,
                                        [](double sum, const CurvePoint& point) { return sum + point.gain; });
    ranks.emplace_back(-std::round(curve.best() / kTie), -std::round(area / kTie), -curve.time, curve.depth, target,
                       ranks.size());
  }
  sortStably(ranks);
  curves_.clear();
  for (const auto& rank : ranks) curves_.push_back(curves[std::get<5>(rank)]);
}

double Impact::gainAt(const Point& point, NameId target, double speedup) {
  double actual = 0;
  double replayed = 0;
  for (const auto& [visit, weight, duration] : replayed_) {
    costs_.trim();
    Replay replay(*schedule_, point.visits[visit]);
    actual += static_cast<double>(weight * duration);
    replayed +=
        static_cast<double>(weight * replay.run(exposureOf(replay, costsAtCuts(replay), target), speedup).duration);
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
