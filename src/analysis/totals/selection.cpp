#include "analysis/totals/selection.hpp"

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
      queued_ = tasksOf(profile, point->visits[nextVisit_++]);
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

std::vector<TaskId> tasksOf(const Profile& profile, const Visit& visit) {
  std::vector<TaskId> tasks;
  const bool oneMessage = visit.message != Serial::None && visit.shown == visit.first;
  for (TaskId task = visit.last; task >= visit.first; --task) {
    if (!oneMessage || task == visit.first || profile.tasks[task].kind == TaskKind::Frame) tasks.push_back(task);
  }
  return tasks;
}

std::vector<TaskPart> partsOf(const Profile& profile, const Visit& visit) {
  const Step* message = profile.findStep(visit.message);
  const Step* draw = profile.findStep(visit.draw);
  const bool drawnLater =
      message != nullptr && draw != nullptr && visit.shown == visit.first && visit.last > visit.first;
  const std::vector<TaskId> tasks = tasksOf(profile, visit);
  std::vector<TaskPart> parts;
  for (const TaskId task : tasks | std::views::reverse) {
    Interval time = profile.tasks[task].time.clippedTo({visit.begin.time, visit.end.time});
    // In an animation, one frame draws this message and handles the next.
    if (drawnLater && task == visit.first) time.end = draw->task == task ? time.end : message->time.end;
    if (drawnLater && task == draw->task && task != visit.first) time.start = draw->time.start;
    if (time.length() > 0) parts.push_back({task, time});
  }
  return parts;
}

std::optional<ImportCursor::Stretch> ImportCursor::next(const Profile& profile, Interval range) {
  constexpr std::size_t kSpansPerRow = 2048;
  for (; realm_ < profile.realms.size(); ++realm_, reached_ = 0) {
    if (!profile.realms[realm_].isImported()) continue;
    const SpanStore& spans = profile.realms[realm_].spans;
    Interval time{std::max(reached_, range.start), std::min(range.end, spans.extent().end)};
    if (time.length() <= 0) continue;
    // Entering a stretch costs as much as the stack is deep, so deep ones are longer.
    const std::size_t most = kSpansPerRow + spans.depth();
    for (std::size_t depth = 0; depth < spans.depth(); ++depth) {
      const std::span<const Span> row = spans.rowFrom(depth, time.start);
      if (row.size() > most) time.end = std::min(time.end, row[most].start());
    }
    reached_ = time.end;
    return Stretch{&spans, time};
  }
  return std::nullopt;
}

}  // namespace impact
