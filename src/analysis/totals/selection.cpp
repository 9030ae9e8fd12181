#include "analysis/totals/selection.hpp"

namespace impact {

std::optional<TaskId> TaskCursor::next(const Schedule& schedule, const Selection& selection, const Point* point) {
  const Profile& profile = schedule.profile();
  if (selection.point.empty()) {
    if (next_ <= profile.tasks.firstIndex()) next_ = profile.taskFrom(selection.range.start);
    for (; next_ < schedule.end() && profile.tasks[next_].time.start - profile.overlap <= selection.range.end;
         ++next_) {
      if (profile.tasks[next_].time.touches(selection.range)) return next_++;
    }
    return std::nullopt;
  }

  taken_.resize(profile.tasks.size());
  while (point != nullptr && (!queued_.empty() || nextVisit_ < point->visits.size())) {
    if (queued_.empty()) {
      const Visit& visit = point->visits[nextVisit_++];
      const Step* step = point->origin == PointOrigin::Message ? profile.findStep(visit.message) : nullptr;
      if (step != nullptr) message_ = step->name;
      queued_ = tasksOf(profile, visit);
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
    const Task& one = profile.tasks[task];
    const bool draws = one.kind == TaskKind::Frame && one.realm == profile.tasks[visit.first].realm;
    if (!oneMessage || task == visit.first || draws) tasks.push_back(task);
  }
  return tasks;
}

std::vector<std::string> pointsWithin(const Profile& profile, const Points& points, const std::string& name) {
  constexpr std::size_t kLatestVisits = 4;
  std::vector<std::string> names{name};
  const Point* point = points.find(name);
  if (point == nullptr || point->origin == PointOrigin::Message) return names;
  for (const Visit& visit : std::span(point->visits).last(std::min(kLatestVisits, point->visits.size()))) {
    std::vector<NameId> seen;
    for (const TaskId id : tasksOf(profile, visit)) {
      for (const Step& step : profile.stepsOf(profile.tasks[id])) {
        if (step.role == Role::Draw || std::ranges::count(seen, step.name) > 0) continue;
        seen.push_back(step.name);
        names.push_back(points.withFixes(profile.text(step.name), profile.tasks[id].fixes));
      }
    }
  }
  return names;
}

bool isPartOf(const Profile& profile, const Point& point, Time time, NameId message) {
  // Visits are in the order of their ends, and a later one may have begun earlier.
  constexpr std::ptrdiff_t kOverlapping = 16;
  if (point.origin == PointOrigin::Message && profile.text(message) != point.plainName) return false;
  const auto first =
      std::ranges::lower_bound(point.visits, time, {}, [](const Visit& visit) { return visit.end.time; });
  return std::any_of(first, first + std::min(kOverlapping, point.visits.end() - first),
                     [&](const Visit& visit) { return visit.begin.time <= time; });
}

bool isCalledIn(const Profile& profile, TaskId task, const std::string& function) {
  const std::optional<NameId> name = profile.names.find(function);
  return std::ranges::any_of(profile.tasks[task].calls,
                             [&](const SiteCalls& one) { return profile.sites[indexOf(one.site)].function == name; });
}

bool isCalledIn(const Profile& profile, const Visit& visit, const std::string& function) {
  return std::ranges::any_of(tasksOf(profile, visit), [&](TaskId id) { return isCalledIn(profile, id, function); });
}

std::vector<Share> sharesOf(const Profile& profile, const Task& task, NameId message) {
  if (message == NameId::None) return {{task.time, task.calls}};
  std::vector<Share> shares;
  Time start = task.time.start;
  std::size_t firstCall = 0;
  bool wanted = true;
  const auto cutAt = [&](Time time, std::size_t call) {
    call = std::clamp(call, firstCall, task.calls.size());
    if (wanted)
      shares.push_back({{start, time}, std::span(task.calls).subspan(firstCall, call - firstCall), shares.empty()});
    start = time;
    firstCall = call;
  };
  // Each step reaches until the next one begins. What comes before the first, such as an event's decoder, is the
  // first's.
  for (const Step& step : profile.stepsOf(task)) {
    const bool wants = step.role == Role::Draw || step.name == message;
    if (wants != wanted && &step != &profile.steps[task.firstStep])
      cutAt(step.time.start, static_cast<std::size_t>(step.callsBefore));
    wanted = wants;
  }
  cutAt(task.time.end, task.calls.size());
  return shares;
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
