#include "analysis/causal/schedule.hpp"

#include <utility>

namespace impact {
namespace {

/// Clocks are coarse, so a frame that seems to begin up to this long before a display tick is taken to begin on it.
constexpr Time kTickSlack = kMillisecond;
/// If a task begins within this time of the end of other work, it is taken to have queued behind that work.
constexpr Time kBackToBack = kMillisecond;
/// A train outlasts a pause, such as the garbage collector's, of up to this long and a quarter of its time so far.
constexpr Time kLongestStop = 20 * kMillisecond;
constexpr Time kRunForStop = 4;
constexpr Time kIgnoredIntervals = 2;
constexpr std::size_t kMaxUnanswered = 1024;

}  // namespace

Time tickAfter(Time start, Time tick, Time interval) {
  const double ticks = std::floor(ratio(start + kTickSlack - tick, interval));
  return tick + ((static_cast<Time>(ticks) + 1) * interval);
}

Schedule::Schedule(const Profile& profile)
    : profile_(&profile), timings_(profile.tasks.firstIndex()), unanswered_(profile.portPairs.size()) {}

void Schedule::addNext() {
  const TaskId id = end();
  const Task& task = profile_->tasks[id];
  Thread& thread = threads_[task.realm];
  Timing timing{.previous = std::exchange(thread.lastTask, id)};
  const Serial request = pairPorts(task);
  linkCause(timing, task, request != Serial::None ? request : task.cause);
  const Time ideal = task.kind == TaskKind::Frame ? linkFrame(timing, task, thread) : task.ready;

  // The recorded start is the later of being ready and the thread being free, plus a residual.
  const bool first = timing.previous == kNoTask;
  const Time free = first ? 0 : profile_->tasks[timing.previous].wallEnd;
  timing.trainStart = !first && continuesTrain(timing, task) ? timings_[timing.previous].trainStart : id;
  if (!first) timing.workBefore = timings_[timing.previous].workBefore + profile_->tasks[timing.previous].time.length();
  // Between tasks that follow each other this closely, the thread was never idle.
  const bool backToBack = timing.trainStart != id || (!first && task.time.start - free <= kBackToBack);
  const Time ready = std::min(ideal, backToBack ? free : task.time.start);
  // The profiler also held it up if it ran while the task was ready, with the browser's own work in between.
  const Time heldUp = task.realm != RealmId::Main
                          ? 0
                          : std::max(heldUpByProfiler(task.time.start, free),
                                     profile_->ownTimeIn({std::max(ready, free), task.time.start}));
  const Time residual = std::max<Time>(0, task.time.start - std::max(ready, free) - heldUp);
  if (!timings_.empty()) {
    const Task& before = profile_->tasks[id - 1];
    timing.profilerTime = timings_[id - 1].profilerTime + (before.wallEnd - before.time.end) + heldUp;
  }
  if (!first && ready <= free) {
    timing.busyStart = timings_[timing.previous].busyStart;
    timing.lead = residual;
    // Had this task been in the queue before the busy period began, the idle thread would have run it.
    timing.release = std::max(ready, timings_[timing.busyStart].release);
  } else {
    timing.busyStart = id;
    timing.release = ready + residual;
  }
  timing.delay = timing.release - ideal;

  timing.requestsFrame = std::ranges::any_of(profile_->eventsOf(task),
                                             [](const Event& event) { return event.kind == EventKind::FrameRequest; });
  if (timing.requestsFrame) thread.requesters.push_back(id);
  timings_.push(timing);
}

/// Matches replies to requests on declared pairs. Returns the request that `task` began by answering.
Serial Schedule::pairPorts(const Task& task) {
  Serial cause = Serial::None;
  bool first = task.kind == TaskKind::Port;
  for (const Event& event : profile_->eventsOf(task)) {
    for (std::size_t i = 0; i < unanswered_.size(); ++i) {
      const PortPair& pair = profile_->portPairs[i];
      std::deque<Serial>& requests = unanswered_[i];
      if (event.kind == EventKind::PortOut && profile_->text(event.name) == pair.request) {
        if (requests.size() == kMaxUnanswered) requests.pop_front();
        requests.push_back(event.serial);
      } else if (event.kind == EventKind::PortIn && profile_->text(event.name) == pair.reply) {
        // Replies that went unrecorded have answered the oldest requests.
        const auto missed = std::clamp<std::ptrdiff_t>(static_cast<std::int32_t>(event.ref), 0, std::ssize(requests));
        requests.erase(requests.begin(), requests.begin() + missed);
        if (requests.empty()) continue;
        if (first) cause = requests.front();
        requests.pop_front();
      }
    }
    first = false;
  }
  return cause;
}

void Schedule::linkCause(Timing& timing, const Task& task, Serial cause) const {
  const Event* event = profile_->findEvent(cause);
  if (event == nullptr || !timings_.holds(event->task) || task.kind == TaskKind::Frame) return;
  timing.cause = event->task;
  timing.causeEvent = cause;
  timing.causeTime = event->time;
  timing.wait = std::max<Time>(0, task.ready - std::max(fromMs(event->value), event->time));
  timing.waitName = task.source;
}

/// A person's event has a time stamp that tells when it arrived, so it is in no train.
bool Schedule::continuesTrain(const Timing& timing, const Task& task) const {
  const Task& before = profile_->tasks[timing.previous];
  const bool isSent = task.kind == TaskKind::Port || task.kind == TaskKind::Input;
  if (!isSent || task.kind != before.kind || timing.cause != kNoTask || task.ready < task.time.start) return false;
  const Timing& earlier = timings_[timing.previous];
  // Two pauses in a row mean that the messages come by a clock.
  const Time soFar =
      earlier.lead > kBackToBack ? 0 : before.time.start - profile_->tasks[earlier.trainStart].time.start;
  const Interval gap{before.wallEnd, task.time.start};
  return gap.length() - profile_->ownTimeIn(gap) <= std::clamp(soFar / kRunForStop, kBackToBack, kLongestStop);
}

/// Returns when the frame could have run: once asked for, and not twice in one display interval.
Time Schedule::linkFrame(Timing& timing, const Task& task, Thread& thread) {
  const TaskId id = end();
  timing.previousFrame = std::exchange(thread.lastFrame, id);
  if (timing.previousFrame != kNoTask) {
    const Time tick = profile_->tasks[timing.previousFrame].ready;
    const bool askedInTime = !thread.requesters.empty() && thread.requesters.front() == timing.previousFrame;
    thread.refresh.addGap(task.ready - tick, askedInTime ? profile_->tasks[timing.previous].wallEnd - tick : kMaxTime);
  }
  timing.frameInterval = thread.refresh.interval();
  if (thread.requesters.empty()) return task.time.start;

  // A browser sometimes ignores a request for a frame although the thread is idle. Requests from before such
  // a gap are dropped, so that the frame counts as the answer to the later ones.
  const auto ignored =
      std::ranges::adjacent_find(thread.requesters | std::views::reverse, [&](TaskId later, TaskId earlier) {
        return timings_[timings_[later].busyStart].release - profile_->tasks[earlier].wallEnd >
               kIgnoredIntervals * timing.frameInterval;
      });
  if (ignored != thread.requesters.rend())
    thread.requesters.erase(thread.requesters.begin(), std::prev(ignored.base()));
  for (const TaskId requester : thread.requesters) {
    timings_[requester].nextFrame = id;
    if (timings_[requester].trainStart <= thread.requesters.front()) timing.firstRequester = requester;
  }
  thread.requesters.clear();
  const Time requested = profile_->tasks[timing.firstRequester].wallEnd;
  if (timing.previousFrame == kNoTask) return requested;
  const Task& previous = profile_->tasks[timing.previousFrame];
  const Time tick = tickAfter(previous.time.start, previous.ready, timing.frameInterval);
  timing.outOfTurn = task.time.start < tick - 2 * kTickSlack;
  return timing.outOfTurn ? requested : std::max(requested, tick);
}

/// How long the profiler's own work had held the thread when a task began at `start`, since the one before ended at
/// `free`.
Time Schedule::heldUpByProfiler(Time start, Time free) const {
  const Log<Interval>& own = profile_->ownTime;
  Time held = 0;
  Time reached = start;
  for (auto i = own.partitionPoint([&](const Interval& one) { return one.end <= start; }) - 1;
       own.holds(i) && own[i].start >= free && reached - own[i].end <= kBackToBack; --i) {
    held += own[i].length();
    reached = own[i].start;
  }
  return held;
}

}  // namespace impact
