/// `unbatched`: a great many messages come between two draws, and Elm does its own work after each.
#include "advice/suspect.hpp"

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
  const auto endRun = [&] {
    most = std::max(most, static_cast<int>(run.size()));
    if (std::ssize(run) >= limit::kLeastUnbatched) {
      burst.assign(run.end() - limit::kMaxStepsOfBurst, run.end());
      for (const Serial step : run) {
        const TaskId id = profile.findStep(step)->task;
        const Interval time = profile.tasks[id].time;
        // One batch would still have to update the model for each item.
        if (whole.fromTasks.emplace(id, time.length()).second)
          bound.fromTasks[id] = time.length() - inUpdate.of(id).within(kGroup, time);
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
