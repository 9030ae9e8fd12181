#include "analysis/causal/points.hpp"

#include <utility>

#include "analysis/causal/replay.hpp"

namespace impact {
namespace {

constexpr std::size_t kMaxChainLength = 12;
constexpr std::size_t kMaxOpenWaits = 4096;
/// Frames are replayed in runs, so that a slow frame can delay the next.
constexpr std::size_t kPeriodsPerVisit = 8;
/// A shorter run of frames has only drawn a few Msgs that came close together.
constexpr int kLeastAnimation = 3;
/// A period this many display intervals long has certainly missed a tick.
constexpr double kMissedPeriod = 1.5;

Moment momentOf(const Event& event) { return {event.time, event.task}; }

/// Whether a run of frames only draws what input events did. An animation gets its messages in the frames themselves.
bool isPrompted(const Profile& profile, const Visit& run) {
  int fromFrames = 0;
  int fromInput = 0;
  for (const Task& task : profile.tasks.slice(run.first, run.last + 1)) {
    if (std::ranges::count(profile.stepsOf(task), Role::Message, &Step::role) == 0) continue;
    fromFrames += task.kind == TaskKind::Frame ? 1 : 0;
    fromInput += task.kind == TaskKind::Input ? 1 : 0;
  }
  return (fromInput > 0 || run.periods < kLeastAnimation) && fromFrames < run.periods;
}

}  // namespace

std::optional<Time> lastEndIn(const Profile& profile, const Task& task, NameId name) {
  std::optional<Time> last;
  const SpanStore& spans = profile.spansOf(task);
  for (std::size_t depth = 0; depth < spans.depth(); ++depth) {
    bool reached = false;
    for (const Span& span : spans.rowFrom(depth, task.time.start)) {
      if (span.start() >= task.time.end) break;
      reached = true;
      if (span.name() == name) last = std::max(last.value_or(0), span.end());
    }
    if (!reached) break;
  }
  return last;
}

Points::Points(const Schedule& schedule)
    : schedule_(&schedule),
      profile_(&schedule.profile()),
      nextEvent_(profile_->events.firstIndex()),
      tasksEnd_(profile_->tasks.firstIndex()) {}

const Point* Points::find(std::string_view name) const {
  const auto found = std::ranges::find(points_, name, &Point::name);
  return found == points_.end() ? nullptr : &*found;
}

void Points::addEventsUntil(std::int32_t end) {
  for (Chain none; nextEvent_ < end; ++nextEvent_) onEvent(profile_->events[nextEvent_], none);
}

void Points::addTask(TaskId id) {
  const Task& task = profile_->tasks[id];
  addEventsUntil(task.firstEvent);
  tasksEnd_ = id + 1;
  noteFixes(task.fixes);

  const auto inherited = waits_.find((*schedule_)[id].causeEvent);
  Chain chain = inherited != waits_.end() ? inherited->second : chainStartingIn(id);
  bool first = true;
  for (const Step& step : profile_->stepsOf(task)) {
    for (; nextEvent_ < task.endEvent && profile_->events[nextEvent_].serial < step.serial; ++nextEvent_) {
      onEvent(profile_->events[nextEvent_], chain);
    }
    if (step.role == Role::Draw) {
      onDraw(step);
    } else {
      onMessage(step, std::exchange(first, false), chain);
    }
  }
  for (; nextEvent_ < task.endEvent; ++nextEvent_) onEvent(profile_->events[nextEvent_], chain);

  if (namesSeen_ != profile_->names.size()) {
    namesSeen_ = profile_->names.size();
    watchedFunctions_.clear();
    for (const std::string& text : profile_->watched) {
      const std::optional<NameId> name = profile_->names.find(text);
      if (name && profile_->names[*name].kind != NameKind::Port) watchedFunctions_.push_back(*name);
    }
  }
  for (const NameId name : watchedFunctions_) {
    if (const auto end = lastEndIn(*profile_, task, name)) {
      onWatched(profile_->text(name), chain, {*end, id});
    } else if (std::ranges::any_of(task.calls, [&](SiteCalls one) { return profile_->calledAt(one.site) == name; })) {
      ++points_[pointFor(PointOrigin::Watched, profile_->text(name))].unseen;
    }
  }
  if (task.kind == TaskKind::Frame) onFrame(id);
}

Points::Chain Points::chainStartingIn(TaskId id) const {
  const Task& task = profile_->tasks[id];
  if (task.kind == TaskKind::Frame) return {{task.time.start, id}, true, task.source, {}};
  return {{task.ready, id, true}, false, task.source, {}};
}

void Points::noteSource(std::size_t point, const Chain& chain) {
  const TaskId root = chain.begin.task;
  if (root == kNoTask) return;
  const TaskKind kind = profile_->tasks[root].kind;
  points_[point].source = chain.source;
  points_[point].fromTimer = kind == TaskKind::Interval || kind == TaskKind::Sleep;
  points_[point].fromUnpairedPort |= kind == TaskKind::Port && (*schedule_)[root].cause == kNoTask;
}

void Points::onMessage(const Step& step, bool firstInTask, Chain& chain) {
  const Task& task = profile_->tasks[step.task];
  Chain own = chainStartingIn(step.task);
  if (!firstInTask) own.begin = {step.time.start, step.task};

  // Start-up has no program yet when it begins: its first draw tells whether it has a view.
  std::int32_t program = step.program;
  for (const Step& other : profile_->stepsOf(task)) {
    if (step.role != Role::Init) break;
    if (other.role == Role::Draw && other.serial > step.serial && program == 0) program = other.program;
  }
  // A message that comes round again from the same source, as in polling or animation, starts a new chain.
  const std::pair link(step.name, task.kind == TaskKind::Http ? task.source : NameId::None);
  const bool continues = !chain.messages.empty() && chain.messages.size() < kMaxChainLength &&
                         std::ranges::find(chain.messages, link) == chain.messages.end();
  const auto await = [&](PointOrigin origin, const std::string& name, const Chain& from) {
    const std::size_t point = pointFor(origin, name);
    noteSource(point, from);
    const Visit visit{.begin = from.begin,
                      .end = {step.time.end, step.task},
                      .first = from.begin.task,
                      .last = step.task,
                      .inFrameLoop = from.inFrameLoop,
                      .message = step.serial,
                      .endsChain = continues};
    if (program == 0) {
      addVisit(point, visit);
    } else {
      unshown_.push_back({point, visit, {task.realm, program}});
    }
  };
  const std::string& name = profile_->text(step.name);
  // The first program of a script starts up from when that was asked for.
  const bool followsLoad = chain.messages.empty() && profile_->tasks[chain.begin.task].kind == TaskKind::Load;
  if (step.role == Role::Init && followsLoad) own = chain;
  await(step.role == Role::Init ? PointOrigin::StartUp : PointOrigin::Message, name, own);

  if (namesATest(name)) {
    chain = own;
    return;
  }
  if (continues) {
    await(PointOrigin::Chain, profile_->text(chain.messages.front().first) + " → " + name, chain);
  } else {
    chain = own;
  }
  chain.messages.push_back(link);
}

void Points::onDraw(const Step& step) {
  for (Unshown& unshown : unshown_) {
    if (unshown.program == std::pair(profile_->tasks[step.task].realm, step.program) &&
        unshown.visit.draw == Serial::None)
      unshown.visit.draw = step.serial;
  }
}

void Points::onEvent(const Event& event, Chain& chain) {
  const auto between = [&](const Event& from) {
    const TaskId first = from.task != kNoTask ? from.task : profile_->taskFrom(from.time);
    return Visit{.begin = momentOf(from),
                 .end = momentOf(event),
                 .first = first,
                 .last = event.task != kNoTask ? event.task : std::min(from.task, tasksEnd_ - 1),
                 .inFrameLoop = from.task != kNoTask && profile_->tasks[from.task].kind == TaskKind::Frame};
  };
  const std::string& name = profile_->text(event.name);
  if (event.task != kNoTask && event.beginsWait()) {
    waits_.emplace(event.serial, chain);
    if (waits_.size() > kMaxOpenWaits) waits_.erase(waits_.begin());
    if (event.kind == EventKind::PortOut && std::ranges::find(profile_->watched, name) != profile_->watched.end()) {
      onWatched(name, chain, momentOf(event));
    }
  } else if (event.kind == EventKind::PortIn && event.task != kNoTask) {
    if (std::ranges::find(profile_->watched, name) != profile_->watched.end()) onWatched(name, chain, momentOf(event));
  } else if (event.kind == EventKind::Resume && event.task != kNoTask) {
    const auto wait = waits_.find(event.ref);
    chain = wait != waits_.end() ? wait->second : chainStartingIn(event.task);
  } else if (event.kind == EventKind::Crash) {
    // No frame will show a message whose update threw.
    const Step* step = profile_->stepBefore(event);
    std::erase_if(unshown_, [&](const Unshown& one) { return step != nullptr && one.visit.message == step->serial; });
  } else if (event.kind == EventKind::FramesStop) {
    giveUpOnFrames();
  } else if (event.kind == EventKind::Freeze) {
    giveUpOnFrames();
    forgetWhatIsUnderWay();
    frozenAt_ = event.serial;
  } else if (event.kind == EventKind::End && event.ref < event.serial && event.ref > frozenAt_) {
    const Event* begin = profile_->findEvent(event.ref);
    if (begin != nullptr) onSection(name, between(*begin), chain);
  } else if (event.kind == EventKind::Progress) {
    const auto [last, isFirst] = lastProgress_.try_emplace(event.name, event);
    const std::size_t point = pointFor(PointOrigin::Progress, name);
    if (!isFirst) addVisit(point, between(std::exchange(last->second, event)));
  }
}

void Points::onSection(const std::string& name, Visit visit, const Chain& chain) {
  const std::size_t point = pointFor(PointOrigin::Section, name);
  const TaskId root = chain.begin.task;
  const bool unprompted = root > visit.begin.task && !chain.inFrameLoop && (*schedule_)[root].cause == kNoTask;
  if (unprompted) noteSource(point, chain);
  // If the section's end comes at a fixed time, a speed-up before its beginning would move only that, and make
  // the section look longer. So the beginning is fixed too.
  if (unprompted || visit.end.task == kNoTask) visit.begin.task = kNoTask;
  addVisit(point, visit);
}

void Points::onWatched(const std::string& name, const Chain& chain, Moment end) {
  const std::size_t point = pointFor(PointOrigin::Watched, name);
  noteSource(point, chain);
  addVisit(point, {.begin = chain.begin,
                   .end = end,
                   .first = chain.begin.task,
                   .last = end.task,
                   .inFrameLoop = chain.inFrameLoop});
}

void Points::onFrame(TaskId id) {
  const Task& frame = profile_->tasks[id];
  std::erase_if(unshown_, [&](const Unshown& unshown) {
    if (unshown.visit.draw == Serial::None || unshown.program.first != frame.realm) return false;
    Visit visit = unshown.visit;
    visit.shown = visit.last;
    visit.end = {frame.time.end, id};
    visit.last = id;
    addVisit(unshown.point, visit);
    return true;
  });

  const Timing& timing = (*schedule_)[id];
  const bool animates = frame.endStep > frame.firstStep;
  std::vector<TaskId>& run = frameRuns_[frame.realm];
  const bool follows = !run.empty() && run.back() == timing.firstRequester;
  if (!animates || !follows) closeFrameRun(frame.realm);
  if (animates) run.push_back(id);
  if (run.size() > kPeriodsPerVisit) {
    closeFrameRun(frame.realm);
    run.push_back(id);
  }
}

/// If no frame is coming to show a message, its visit ends where its update did.
void Points::giveUpOnFrames() {
  for (const Unshown& unshown : std::exchange(unshown_, {})) addVisit(unshown.point, unshown.visit);
  closeFrameRuns();
}

void Points::closeFrameRuns() {
  for (const auto& [realm, run] : frameRuns_) closeFrameRun(realm);
}

void Points::closeFrameRun(RealmId realm) {
  const std::vector<TaskId> run = std::exchange(frameRuns_[realm], {});
  if (run.size() < 2) return;
  const auto startOf = [&](TaskId frame) { return Moment{profile_->tasks[frame].time.start, frame}; };
  const Time interval = (*schedule_)[run.back()].frameInterval;
  Visit visit{.begin = startOf(run.front()),
              .end = startOf(run.back()),
              .first = run.front(),
              .last = run.back(),
              .shown = run[run.size() - 2],
              .inFrameLoop = true,
              .periods = static_cast<int>(run.size()) - 1};
  // However fast the code, n frames take n display intervals. The recording may be a little under that, since
  // its first frame can begin late in an interval.
  visit.floor = std::min(visit.periods * interval, visit.end.time - visit.begin.time);
  std::vector<Run> trace;
  visit.duration = Replay(*schedule_, visit).baseline(&trace).duration;

  Point& point = points_[pointFor(PointOrigin::Frames, "frames")];
  Time previousStart = visit.begin.time;
  Time busy = 0;
  std::size_t next = 0;
  for (const Run& one : trace) {
    if (next < run.size() && one.task == run[next]) {
      const Time period = one.time.start - std::exchange(previousStart, one.time.start);
      if (next++ > 0) {
        point.lengths.push_back(period);
        visit.missed += busy > interval || period > scaled(interval, kMissedPeriod) ? 1 : 0;
      }
      busy = 0;
    }
    if (profile_->tasks[one.task].realm == realm) busy += one.time.length();
  }
  point.missed += static_cast<std::size_t>(visit.missed);
  if (isPrompted(*profile_, visit)) point.prompted += static_cast<std::size_t>(visit.periods);
  point.totalLength += visit.duration;
  point.visits.push_back(visit);
}

/// Nothing that began before a fix was put in or taken out may end as a visit after it.
void Points::noteFixes(NameId fixes) {
  if (fixes == fixes_) return;
  forgetWhatIsUnderWay();
  fixes_ = fixes;
  if (labels_.contains(fixes)) return;
  // Each set of fixes is a name of its own, with the same text.
  const std::string& text = profile_->names[fixes].text;
  int number = 0;
  for (std::size_t i = 0; i <= indexOf(fixes); ++i)
    number += profile_->names[static_cast<NameId>(i)].text == text ? 1 : 0;
  labels_[fixes] = number > 1 ? text + " " + std::to_string(number) : text;
}

void Points::forgetWhatIsUnderWay() {
  closeFrameRuns();
  waits_.clear();
  lastProgress_.clear();
}

bool namesATest(std::string_view message) { return message.find(" › ") != std::string_view::npos; }

std::string fixesOf(const Profile& profile, NameId fixes) {
  const Name& name = profile.names[fixes];
  return name.origin.empty() ? name.text : name.origin;
}

std::string Points::withFixes(const std::string& name, NameId fixes) const {
  return fixes == NameId::None ? name : name + " (" + labelOf(fixes) + ")";
}

std::size_t Points::pointFor(PointOrigin origin, const std::string& plainName) {
  const std::string name = withFixes(plainName, fixes_);
  const auto [entry, isNew] = indices_.try_emplace({origin, name}, points_.size());
  if (isNew) {
    Point point;
    // A section may have the name of a Msg, and an empty name stands for no point, so such names get a number.
    point.name = name;
    for (int copy = 2; point.name.empty() || find(point.name) != nullptr; ++copy)
      point.name = name + " (" + std::to_string(copy) + ")";
    point.origin = origin;
    point.fixes = fixesOf(*profile_, fixes_);
    point.plainName = plainName;
    points_.push_back(std::move(point));
  }
  return entry->second;
}

void Points::addVisit(std::size_t point, Visit visit) {
  if (points_[point].thinning.next() > 0) {
    Replay replay(*schedule_, visit);
    visit.duration = replay.baseline().duration;
    points_[point].thinning.spend(replay.tasks().size());
  } else {
    // In a flood the thread is never idle, so all of the profiler's time during a visit has lengthened it.
    const Time ours =
        visit.last < visit.first ? 0 : (*schedule_)[visit.last].profilerTime - (*schedule_)[visit.first].profilerTime;
    visit.duration = std::max<Time>(0, visit.end.time - visit.begin.time - ours);
  }
  points_[point].lengths.push_back(visit.duration);
  points_[point].totalLength += visit.duration;
  points_[point].visits.push_back(visit);
}

}  // namespace impact
