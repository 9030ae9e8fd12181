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
  int most = 0;
  int count = 0;
  std::vector<TaskId> run;
  const auto endRun = [&] {
    most = std::max(most, count);
    // One batch would still have to update the model for each item.
    for (const TaskId id : count >= limit::kLeastUnbatched ? run : std::vector<TaskId>{}) {
      const Interval time = profile.tasks[id].time;
      bound.fromTasks[id] = time.length() - inUpdate.of(id).within(kGroup, time);
    }
    count = 0;
    run.clear();
  };
  for (TaskId id = visits.front().first; id <= visits.back().last; ++id) {
    int own = 0;
    bool draws = false;
    for (auto step = profile.tasks[id].firstStep; step < profile.tasks[id].endStep; ++step) {
      draws = draws || profile.steps[step].role == Role::Draw;
      own += static_cast<int>(profile.steps[step].role != Role::Draw && profile.steps[step].name == message);
    }
    if (draws) endRun();
    if (draws || own == 0) continue;
    count += own;
    run.push_back(id);
  }
  endRun();
  if (bound.fromTasks.empty()) return {};
  const std::string& sender = given.evidence.sender;
  const Candidate candidate{.key = kNoCandidate,
                            .function = sender.empty() ? given.point.name : sender,
                            .recipe = {.holder = sender, .callee = "batch"}};
  return {{Unbatched{candidate, most}, bound}};
}

}  // namespace impact
