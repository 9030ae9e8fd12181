#include "analysis/selection.hpp"

namespace impact {

std::optional<TaskId> TaskCursor::next(const Schedule& schedule, const Selection& selection, const Point* point) {
  const Profile& profile = schedule.profile();
  if (selection.point.empty()) {
    if (next_ <= profile.tasks.firstIndex()) next_ = profile.taskFrom(selection.range.start);
    if (next_ >= schedule.end() || profile.tasks[next_].time.start > selection.range.end) return std::nullopt;
    return next_++;
  }

  taken_.resize(profile.tasks.size());
  while (point != nullptr && (!queued_.empty() || nextVisit_ < point->visits.size())) {
    if (queued_.empty()) {
      queueTasksOf(schedule, point->visits[nextVisit_++]);
      continue;
    }
    const TaskId task = queued_.back();
    queued_.pop_back();
    const auto slot = static_cast<std::size_t>(task - profile.tasks.firstIndex());
    if (taken_[slot] || !profile.tasks[task].time.touches(selection.range)) continue;
    taken_[slot] = true;
    return task;
  }
  return std::nullopt;
}

/// For a Msg, its own task and the frames that drew it. For anything longer, all that ran meanwhile.
void TaskCursor::queueTasksOf(const Schedule& schedule, const Visit& visit) {
  const bool oneMessage = visit.message != Serial::None && visit.shown == visit.first;
  for (TaskId task = visit.last; task >= visit.first; --task) {
    if (!oneMessage || task == visit.first || schedule.profile().tasks[task].kind == TaskKind::Frame) {
      queued_.push_back(task);
    }
  }
}

}  // namespace impact
