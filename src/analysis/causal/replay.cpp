#include "analysis/causal/replay.hpp"

#include <functional>
#include <utility>

#include "analysis/causal/virtual_clock.hpp"

#include "base/sort.hpp"

namespace impact {
namespace {

/// How far back a replay looks for the start of the busy period.
constexpr TaskId kMaxLookBack = 128;
constexpr TaskId kLookBackAroundCauses = 24;
constexpr TaskId kSampledTasks = 64;
constexpr std::size_t kMaxRunsPerTask = 4;

}  // namespace

std::vector<TaskId> sampleOfTasks(TaskId first, TaskId end, TaskId count) {
  // Fibonacci hashing, so that the sample cannot fall in step with messages that take turns.
  constexpr std::uint32_t kGolden = 2'654'435'769;
  constexpr unsigned kLowBits = 16;
  const TaskId stride = std::max<TaskId>(1, (end - first) / count);
  std::vector<TaskId> sample;
  for (TaskId from = first; from < end; from += stride) {
    const auto scattered = static_cast<std::uint32_t>(std::uint64_t{kGolden} * static_cast<std::uint32_t>(end - from));
    sample.push_back(from + (static_cast<TaskId>(scattered >> kLowBits) % std::min(stride, end - from)));
  }
  return sample;
}

Replay::Replay(const Schedule& schedule, const Visit& visit) : schedule_(&schedule), visit_(visit) {
  chooseTasks();
  link();
}

void Replay::chooseTasks() {
  if (visit_.last < visit_.first) return;
  const auto addBusyPeriod = [&](TaskId until, TaskId lookBack) {
    for (TaskId task = std::max((*schedule_)[until].busyStart, until - lookBack); task <= until; ++task) {
      tasks_.push_back(task);
    }
  };
  // Earlier tasks matter only to one that queued behind them. A port's message counts as ready when it starts.
  const Task& first = schedule_->profile().tasks[visit_.first];
  const bool waitsForNone = visit_.inFrameLoop || first.ready == first.time.start;
  addBusyPeriod(visit_.first, waitsForNone ? 0 : kMaxLookBack);
  if (visit_.last - visit_.first <= kMaxTasks) {
    for (TaskId task = visit_.first + 1; task <= visit_.last; ++task) tasks_.push_back(task);
    return;
  }
  addBusyPeriod(visit_.last, kLookBackAroundCauses);
  for (TaskId task = visit_.shown != kNoTask ? visit_.shown : visit_.last;
       task > visit_.first && std::ssize(tasks_) < kMaxTasks; task = (*schedule_)[task].cause) {
    addBusyPeriod(task, kLookBackAroundCauses);
  }
  if (const TaskId asker = (*schedule_)[visit_.last].firstRequester; asker > visit_.first) addBusyPeriod(asker, 0);
  sortStably(tasks_);
  const std::vector<TaskId> ends = tasks_;
  for (const TaskId task : sampleOfTasks(visit_.first + 1, visit_.last, kSampledTasks)) {
    const auto next = std::ranges::upper_bound(ends, task);
    if ((*schedule_)[*next].busyStart <= task) tasks_.push_back(task);
  }
  sortStably(tasks_);
  tasks_.erase(std::ranges::unique(tasks_).begin(), tasks_.end());
}

void Replay::link() {
  const Profile& profile = schedule_->profile();
  nodes_.resize(tasks_.size());
  for (const TaskId id : tasks_) cuts_.push_back({id, profile.tasks[id].time.end});
  for (std::size_t i = 0; i < tasks_.size(); ++i) {
    Node& node = nodes_[i];
    node.task = &profile.tasks[tasks_[i]];
    node.timing = &(*schedule_)[tasks_[i]];
    const auto isItsOwn = [&](const Thread& one) {
      return nodes_[static_cast<std::size_t>(one.first)].task->realm == node.task->realm;
    };
    node.thread = static_cast<std::size_t>(std::ranges::find_if(threads_, isItsOwn) - threads_.begin());
    if (node.thread == threads_.size()) threads_.push_back({.first = static_cast<int>(i)});
    node.hasMessage =
        std::ranges::any_of(profile.stepsOf(*node.task), [](const Step& step) { return step.role == Role::Message; });
    if (const TaskId frame = node.timing->nextFrame; localIndex(frame) != kNone)
      node.nextFrame = (*schedule_)[frame].firstRequester <= tasks_[i] ? localIndex(frame) : kNone;
    const int cause = localIndex(node.timing->cause);
    node.caused = cause != kNone || localIndex(node.timing->firstRequester) != kNone;
    if (const int earlier = std::exchange(threads_[node.thread].last, static_cast<int>(i)); earlier != kNone)
      linkOnThread(earlier, static_cast<int>(i));
    if (cause == kNone) continue;
    node.causeCut = addCut({node.timing->causeTime, node.timing->cause});
    node.nextSibling = std::exchange(nodes_[static_cast<std::size_t>(cause)].firstEffect, static_cast<int>(i));
  }
  beginCut_ = addCut(visit_.begin);
  endCut_ = addCut(visit_.end);
}

void Replay::linkOnThread(int earlier, int later) {
  Node& before = nodes_[static_cast<std::size_t>(earlier)];
  Node& node = nodes_[static_cast<std::size_t>(later)];
  const TaskId beforeId = tasks_[static_cast<std::size_t>(earlier)];
  const Timing& timing = *node.timing;
  if (timing.busyStart > beforeId) return;
  // It follows the earlier task if both are of one train, or if its own cause is among the tasks that are left out.
  if (timing.trainStart <= beforeId || (!node.caused && timing.cause > visit_.first)) {
    before.follower = later;
    node.caused = true;
  }
  if (timing.previous == beforeId) return;
  const Time length = before.task->time.length();
  const Time ours = timing.profilerTime - before.timing->profilerTime;
  before.skippedWork = timing.workBefore - before.timing->workBefore - length;
  before.skipped = std::max(before.skippedWork, node.task->time.start - timing.lead - before.task->time.end - ours);
  if (before.skipped == 0) return;
  sampledWork_ += length;
  skippedWork_ += before.skippedWork;
}

double Replay::sampledShare(const Exposure& exposure) const {
  Time inTarget = 0;
  for (std::size_t i = 0; sampledWork_ > 0 && i < nodes_.size(); ++i)
    inTarget += nodes_[i].skipped > 0 ? exposure.timeBefore[i] : 0;
  return ratio(inTarget, sampledWork_);
}

int Replay::localIndex(TaskId task) const {
  const auto found = std::ranges::lower_bound(tasks_, task);
  return found != tasks_.end() && *found == task ? static_cast<int>(found - tasks_.begin()) : kNone;
}

int Replay::addCut(const Moment& moment) {
  if (moment.atReady || localIndex(moment.task) == kNone) return kNone;
  cuts_.push_back({moment.task, moment.time});
  return static_cast<int>(cuts_.size()) - 1;
}

Outcome Replay::baseline(std::vector<Run>* trace) { return run({std::vector<Time>(cuts_.size()), {}}, 0, trace); }

Outcome Replay::run(const Exposure& exposure, double speedup, std::vector<Run>* trace) {
  reset();
  Outcome outcome{.visit = {visit_.begin.time, visit_.end.time}};
  const int shown = localIndex(visit_.shown);
  bool begun = localIndex(visit_.begin.task) == kNone;
  bool ended = endCut_ == kNone;
  Time reached = 0;
  const double share = sampledShare(exposure);

  for (std::size_t runs = 0; !(begun && ended) && runs < kMaxRunsPerTask * nodes_.size(); ++runs) {
    const int index = takeNext();
    if (index == kNone) break;
    Node& node = nodes_[static_cast<std::size_t>(index)];
    const TaskId id = tasks_[static_cast<std::size_t>(index)];
    Thread& thread = threads_[node.thread];
    const Time start = thread.now + node.timing->lead;
    const auto at = [&](int cut) { return timeAt(cut, node, start, exposure, speedup); };
    reached = std::max(reached, thread.now = at(index));
    if (trace != nullptr) trace->push_back({id, {start, thread.now}, node.ready});

    if (node.hasMessage) outcome.reordered |= std::exchange(thread.lastMessage, index) >= index;
    if (node.task->kind == TaskKind::Frame) {
      outcome.reordered |= node.ran;
      thread.lastFrame = node.task;
      thread.lastFrameStart = start;
    }
    if (!begun && id == visit_.begin.task) {
      outcome.visit.start = visit_.begin.atReady ? node.ready : at(beginCut_);
      begun = true;
    }
    if (!node.ran) releaseEffects(node, start, exposure, speedup);
    const bool isFirstRun = !std::exchange(node.ran, true);
    node.queued = false;
    if (!ended && id == visit_.end.task && (shown == kNone || nodes_[static_cast<std::size_t>(shown)].ran)) {
      outcome.visit.end = at(endCut_);
      ended = true;
      // If an earlier message has still not run when the visit ends, the speed-up has let a later one overtake it.
      outcome.reordered |= std::any_of(nodes_.begin(), nodes_.begin() + index, [&](const Node& other) {
        return other.thread == node.thread && other.hasMessage && !other.ran;
      });
    }
    if (node.nextFrame != kNone && !nodes_[static_cast<std::size_t>(node.nextFrame)].queued) {
      Node& frame = nodes_[static_cast<std::size_t>(node.nextFrame)];
      frame.ready = thread.now;
      enqueue(node.nextFrame, frameRelease(frame));
    }
    if (!isFirstRun) continue;
    if (node.skipped > 0) thread.now += virtualElapsed(node.skipped, scaled(node.skippedWork, share), speedup);
    if (node.follower != kNone)
      enqueue(node.follower, nodes_[static_cast<std::size_t>(node.follower)].ready = thread.now);
  }
  if (!ended) outcome.visit.end = reached;
  outcome.duration = std::max({outcome.visit.length(), visit_.floor, Time{0}});
  return outcome;
}

void Replay::reset() {
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    Node& node = nodes_[i];
    node.ran = node.queued = false;
    node.ready = node.task->ready;
    Time release = node.timing->release;
    if (Thread& thread = threads_[node.thread]; std::cmp_equal(thread.first, i)) {
      // If a thread's first task had to queue behind tasks that this replay leaves out, it keeps its recorded start.
      const bool queued = node.timing->busyStart != tasks_[i];
      if (queued) release = node.task->time.start - node.timing->lead;
      thread.waiting.clear();
      thread.runnable.clear();
      thread.now = queued || !node.caused ? release : 0;
      thread.lastFrame = nullptr;
      thread.lastMessage = kNone;
    }
    if (!node.caused) enqueue(static_cast<int>(i), release);
  }
}

void Replay::enqueue(int node, Time release) {
  nodes_[static_cast<std::size_t>(node)].queued = true;
  std::vector<Waiting>& waiting = threads_[nodes_[static_cast<std::size_t>(node)].thread].waiting;
  waiting.push_back({release, node});
  std::ranges::push_heap(waiting, std::greater{});
}

/// When a frame that has been asked for can run: at once if none has in this display interval, else at the next tick.
Time Replay::frameRelease(const Node& frame) const {
  const Timing& timing = *frame.timing;
  if (timing.outOfTurn && !frame.ran) return frame.ready + timing.delay;
  Time earliest = frame.ready;
  if (const Thread& thread = threads_[frame.thread]; thread.lastFrame != nullptr) {
    earliest = std::max(earliest, tickAfter(thread.lastFrameStart, thread.lastFrame->ready, timing.frameInterval));
  }
  if (timing.previousFrame != kNoTask && localIndex(timing.previousFrame) == kNone) {
    const Task& previous = schedule_->profile().tasks[timing.previousFrame];
    if (previous.time.start <= frame.ready) {
      earliest = std::max(earliest, tickAfter(previous.time.start, previous.ready, timing.frameInterval));
    }
  }
  // A speed-up can make a frame run twice. The recorded delay was that of one run, so only the first gets it.
  return earliest + (frame.ran ? 0 : timing.delay);
}

/// Returns the task that can start next on any thread, and moves that thread on to then.
int Replay::takeNext() {
  for (;;) {
    Thread& thread = *std::ranges::min_element(threads_, {}, &Thread::nextStart);
    if (thread.nextStart() == INT64_MAX) return kNone;
    thread.now = thread.nextStart();
    for (; !thread.waiting.empty() && thread.waiting.front().release <= thread.now; thread.waiting.pop_back()) {
      thread.runnable.push_back(thread.waiting.front().node);
      std::ranges::push_heap(thread.runnable, std::greater{});
      std::ranges::pop_heap(thread.waiting, std::greater{});
    }
    std::ranges::pop_heap(thread.runnable, std::greater{});
    const int next = thread.runnable.back();
    thread.runnable.pop_back();

    // A frame's release is worked out again here, since another frame may have used up the display interval meanwhile.
    const Node& node = nodes_[static_cast<std::size_t>(next)];
    const Time release =
        node.task->kind == TaskKind::Frame && (node.caused || node.ran) ? frameRelease(node) : thread.now;
    if (release <= thread.now) return next;
    enqueue(next, release);
  }
}

Time Replay::timeAt(int cut, const Node& node, Time start, const Exposure& exposure, double speedup) const {
  const auto at = static_cast<std::size_t>(cut);
  return start + virtualElapsed(cuts_[at].time - node.task->time.start, exposure.timeBefore[at], speedup);
}

void Replay::releaseEffects(const Node& node, Time start, const Exposure& exposure, double speedup) {
  for (int index = node.firstEffect; index != kNone;) {
    Node& effect = nodes_[static_cast<std::size_t>(index)];
    const Timing& timing = *effect.timing;
    const bool shortened = std::ranges::find(exposure.waits, timing.waitName) != exposure.waits.end();
    effect.ready = timeAt(effect.causeCut, node, start, exposure, speedup) +
                   (shortened ? virtualTime(timing.wait, speedup) : timing.wait);
    enqueue(index, effect.ready + timing.delay);
    index = effect.nextSibling;
  }
}

}  // namespace impact
