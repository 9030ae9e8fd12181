/// `forced-draw`: a handler stops propagation, so Elm draws for each event, though several come within one frame.
#include <set>

#include "advice/suspect.hpp"

namespace impact {
namespace {

/// Whether an event's own task draws again after this step, with no frame between the two.
bool isDrawnOver(const Profile& profile, TaskId id, std::int32_t step) {
  for (Time free = profile.tasks[id].wallEnd; profile.tasks.holds(id); ++id) {
    const Task& task = profile.tasks[id];
    if (task.kind == TaskKind::Frame || task.time.start > free + limit::kSameScript) break;
    for (auto next = std::max(step + 1, task.firstStep); next < task.endStep; ++next) {
      if (profile.steps[next].role == Role::Draw) return true;
    }
    free = task.wallEnd;
  }
  return false;
}

}  // namespace

Suspects forcedDraw(const RuleInput& given) {
  const Profile& profile = given.profile;
  const Recipe& stopper = given.evidence.stopper;
  const bool isKnown = stopper.edit != Edit::None;
  const std::string& sender = isKnown ? stopper.holder : given.evidence.sender;
  ForcedDraws found{{.key = kNoCandidate,
                     .function = sender.empty() ? given.point.name : sender,
                     .recipe = isKnown ? stopper : Recipe{.holder = sender, .callee = "stopPropagation"},
                     .treatable = isKnown}};
  std::set<TaskId> tasks;
  for (const Visit& visit : given.replay.visits()) {
    for (TaskId id = visit.first; id <= visit.last; ++id) {
      if (profile.tasks[id].kind == TaskKind::Input) tasks.insert(id);
    }
  }
  Savings bound;
  Savings whole;
  // The first and the last draw of the latest burst, and the first of the one that is being gone through.
  std::vector<Serial> burst;
  Serial first = Serial::None;
  for (const TaskId id : tasks) {
    for (auto index = profile.tasks[id].firstStep; index < profile.tasks[id].endStep; ++index) {
      const Step& step = profile.steps[index];
      if (step.role != Role::Draw) continue;
      ++found.draws;
      whole.fromTasks[id] += step.time.length();
      if (isDrawnOver(profile, id, index)) {
        ++found.unseen;
        bound.fromTasks[id] += step.time.length();
        if (first == Serial::None) first = step.serial;
      } else if (first != Serial::None) {
        burst = {std::exchange(first, Serial::None), step.serial};
      }
    }
  }
  // Keys that queue up behind a slow draw are drawn over now and then, and the cure for that is a quicker view.
  if (found.unseen < std::max<int>(limit::kLeastForcedDraws, found.draws / 2)) return {};
  return {{.evidence = found,
           .bound = bound,
           .steps = burst,
           .merging = Merging{whole, 1 - ratio(found.unseen, found.draws)}}};
}

}  // namespace impact
