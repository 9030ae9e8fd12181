/// `unbatched`: a great many messages come between two draws, and Elm does its own work after each.
#include "advice/suspect.hpp"
#include "analysis/causal/replay.hpp"

namespace impact {

Suspects unbatched(const RuleInput& given) {
  const Profile& profile = given.profile;
  const std::span<const Visit> visits = given.replay.visits();
  if (visits.empty()) return {};
  const std::optional<NameId> message = profile.names.find(given.point.name);
  Costs inUpdate(profile, Basis::Total, {profile.names.phase(Phase::Update)});
  Savings bound{.movesLaterTasks = true};
  Savings whole = bound;
  std::vector<Serial> burst;
  int most = 0;
  std::vector<Serial> run;
  const auto taskOf = [&](Serial step) { return profile.findStep(step)->task; };
  const auto endRun = [&] {
    most = std::max(most, static_cast<int>(run.size()));
    if (std::ssize(run) >= limit::kLeastUnbatched) {
      burst.assign(run.end() - limit::kMaxStepsOfBurst, run.end());
      // One batch would still have to update the model for each item.
      Time update = 0;
      Time all = 0;
      for (const TaskId id : sampleOfTasks(taskOf(run.front()), taskOf(run.back()) + 1, Replay::kMaxTasks)) {
        update += inUpdate.of(id).within(kGroup, profile.tasks[id].time);
        all += profile.tasks[id].time.length();
      }
      for (const Serial step : run) {
        const Time length = whole.fromTasks[taskOf(step)] = profile.tasks[taskOf(step)].time.length();
        bound.fromTasks[taskOf(step)] = scaled(length, 1 - ratio(update, all));
      }
    }
    run.clear();
  };
  for (TaskId id = visits.front().first; id <= visits.back().last; ++id) {
    const auto steps = profile.stepsOf(profile.tasks[id]);
    if (std::ranges::count(steps, Role::Draw, &Step::role) > 0) {
      endRun();
      continue;
    }
    for (const Step& step : steps) {
      if (step.name == message) run.push_back(step.serial);
    }
  }
  endRun();
  if (bound.fromTasks.empty()) return {};
  const std::string& sender = given.evidence.sender;
  const Candidate candidate{.key = kNoCandidate,
                            .function = sender.empty() ? given.point.name : sender,
                            .recipe = {.edit = Edit::Batch, .holder = sender, .callee = "batch"},
                            .treatable = true};
  return {{.evidence = Unbatched{candidate, most}, .bound = bound, .steps = burst, .merging = Merging{whole}}};
}

}  // namespace impact
