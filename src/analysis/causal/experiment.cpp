#include "analysis/causal/experiment.hpp"

#include <fmt/format.h>

#include <set>

#include "base/units.hpp"

namespace impact {
namespace {

constexpr std::size_t kMaxSteps = 6;
/// Only the latest steps are kept, so there is no use in looking further back.
constexpr std::size_t kTasksSearched = 2048;
/// Steps are added until one run of them all takes about this long.
constexpr Time kEnoughWork = 150 * kMillisecond;
constexpr double kNeededCoverage = 0.8;
/// The copy's heap and caches are not the app's, and no number of rounds averages that out. It is a share of the steps'
/// time.
constexpr double kUnlikeTheApp = 0.03;

}  // namespace

std::variant<ExperimentPlan, Refusal> planExperiment(const Schedule& schedule, const Point& point, Impact& impact,
                                                     NameId function, std::span<const Serial> kept) {
  const Profile& profile = schedule.profile();
  const std::string& name = profile.text(function);
  const NameId update = profile.names.phase(Phase::Update);
  const NameId view = profile.names.phase(Phase::View);
  const NameId diff = profile.names.phase(Phase::Diff);

  if (profile.isBrief(function)) {
    return Refusal{fmt::format("{} is too brief to be timed, so its time is its caller's. Verify that one.", name)};
  }

  std::set<TaskId, std::greater<>> tasks;
  for (const Visit& visit : point.visits | std::views::reverse) {
    if (tasks.size() >= kTasksSearched) break;
    if (!impact.counts(visit)) continue;
    const Replay replay(schedule, visit);
    tasks.insert(replay.tasks().begin(), replay.tasks().end());
  }

  // Of the function's time, only what lies in update, view and diff can be run again.
  Costs phases(profile, Basis::Total, {update, view, diff});
  Costs withFunction(profile, Basis::Total, {update, view, diff, function});
  Time total = 0;
  Time outside = 0;
  ExperimentPlan plan{.function = function, .steps = {}};
  for (const TaskId id : tasks) {
    const Task& task = profile.tasks[id];
    const TaskCosts& costs = phases.of(id);
    total += costs.before(function, task.time.end);
    outside += withFunction.of(id).before(kGroup, task.time.end) - costs.before(kGroup, task.time.end);

    for (auto index = task.endStep; index-- > task.firstStep;) {
      const Step& step = profile.steps[index];
      // A message's own update ends before any step that is nested in it begins.
      const Time nested = index + 1 < task.endStep ? profile.steps[index + 1].time.start : step.time.end;
      const Interval own{step.time.start, std::min(step.time.end, nested)};
      const Time inFunction = std::min(costs.within(function, own), costs.within(kGroup, own));
      const bool wanted = plan.steps.size() < kMaxSteps && plan.rerunTime < kEnoughWork;
      if (!wanted || inFunction == 0 || std::ranges::find(kept, step.serial) == kept.end()) continue;
      plan.steps.push_back(step.serial);
      plan.rerunTime += costs.within(kGroup, own);
      plan.functionTime += inFunction;
    }
    phases.trim();
    withFunction.trim();
  }

  if (total == 0 || impact.find(function) == nullptr) {
    return Refusal{fmt::format("{} was not seen running during {}.", name, point.name)};
  }
  if (1 - ratio(outside, total) < kNeededCoverage) {
    return Refusal{fmt::format(
        "{} spends {} of its time outside update and view (in init, a decoder, a task or a first render), which cannot "
        "be run again without effects.",
        name, formatShare(ratio(outside, total)))};
  }
  if (plan.steps.empty() && point.origin == PointOrigin::StartUp) {
    return Refusal{fmt::format("The start-up cannot be run again with {} faster. Verify it for a message.", name)};
  }
  if (plan.steps.empty()) {
    return Refusal{
        fmt::format("The messages in which {} ran are no longer kept. Do {} again, then verify.", name, point.name)};
  }
  return plan;
}

Verification concludeExperiment(const Point& point, Impact& impact, const ExperimentPlan& plan, double speedup,
                                std::span<const Round> rounds) {
  RatioSums saved;
  WholeSums control;
  for (const Round& round : rounds) {
    saved.add(round.control - round.treated, round.control);
    control.add(round.control);
  }
  // The time saved is taken as a share of its own control run, since the machine and the JIT are not
  // as they were during the recording. That share of the recorded steps then goes through the replay.
  const double perShare = ratio(plan.rerunTime, plan.functionTime) * speedup;
  const auto gainFor = [&](double share) {
    return impact.gainAt(point, plan.function, std::min(share, 1.0) * perShare);
  };
  const double share = ratioOf(saved, control);
  const double margin = std::hypot(ratioMargin(saved, control).value_or(1), kUnlikeTheApp);
  const double measured = gainFor(share);
  const auto [low, high] = std::minmax({gainFor(share - margin), measured, gainFor(share + margin)});
  const Interval range = impact.query().range == kAllTime ? Interval{} : impact.query().range;
  return {point.name,     impact.profile().text(plan.function),
          speedup,        impact.gainAt(point, plan.function, speedup),
          measured,       low,
          high,           toMs(range.start),
          toMs(range.end)};
}

}  // namespace impact
