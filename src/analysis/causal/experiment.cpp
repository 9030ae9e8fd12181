#include "analysis/causal/experiment.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/causal/estimate.hpp"
#include "base/sort.hpp"
#include "base/units.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

/// Only the latest steps are kept, so there is no use in looking further back.
constexpr std::size_t kTasksSearched = 2048;

/// The kept steps of one class, the latest first, and the function's time in all steps of it.
struct StepsOfClass {
  std::vector<std::pair<Serial, Time>> kept;
  Time inFunction = 0;
};

/// The classes take turns, the function's costliest first. A step counts whether or not the function ran in it, since
/// the saving is applied to all the steps of its class.
std::vector<Serial> sampleOf(const std::map<StepClass, StepsOfClass>& classes) {
  std::vector<const StepsOfClass*> ranked;
  for (const auto& [key, steps] : classes) {
    if (steps.inFunction > 0) ranked.push_back(&steps);
  }
  sortStably(ranked, std::greater{}, &StepsOfClass::inFunction);
  std::vector<Serial> sample;
  Time work = 0;
  for (std::size_t turn = 0; turn < limit::kMaxVerifiedSteps; ++turn) {
    for (const StepsOfClass* steps : ranked) {
      const bool isEnough = sample.size() >= limit::kMaxVerifiedSteps || (turn > 0 && work >= limit::kEnoughVerified);
      if (isEnough || turn >= steps->kept.size()) continue;
      sample.push_back(steps->kept[turn].first);
      work += steps->kept[turn].second;
    }
  }
  return sample;
}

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
  std::map<StepClass, StepsOfClass> classes;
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
      StepsOfClass& steps = classes[classOf(profile, step.serial).value_or(StepClass{})];
      steps.inFunction += std::min(costs.within(function, own), costs.within(kGroup, own));
      if (std::ranges::find(kept, step.serial) != kept.end())
        steps.kept.emplace_back(step.serial, costs.within(kGroup, own));
    }
    phases.trim();
    withFunction.trim();
  }

  ExperimentPlan plan{function, sampleOf(classes)};
  if (total == 0 || impact.find(function) == nullptr) {
    return Refusal{fmt::format("{} was not seen running during {}.", name, point.name)};
  }
  if (1 - ratio(outside, total) < limit::kNeededCoverage) {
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

Verification concludeExperiment(const Schedule& schedule, const Point& point, Impact& impact, NameId function,
                                double speedup, std::span<const TimedPair> pairs) {
  std::vector<Visit> visits;
  std::ranges::copy_if(point.visits, std::back_inserter(visits), [&](const Visit& one) { return impact.counts(one); });
  SavingsReplay replay(schedule, visits);
  // A faster function makes the same tree. One that is handed back is quicker to diff only because it is not new.
  std::vector<TimedPair> withoutDiff(pairs.begin(), pairs.end());
  for (TimedPair& pair : withoutDiff) pair.control.diff = pair.treated.diff = 0;
  const Estimate estimate = estimateGain(replay, withoutDiff, speedup);
  const Interval range = impact.query().range == kAllTime ? Interval{} : impact.query().range;
  return {.point = point.name,
          .function = impact.profile().text(function),
          .speedup = speedup,
          .predicted = impact.gainAt(point, function, speedup),
          .measured = estimate.gain,
          .low = estimate.gain - estimate.margin,
          .high = std::min(1.0, estimate.gain + estimate.margin),
          .startMs = toMs(range.start),
          .endMs = toMs(range.end)};
}

}  // namespace impact
