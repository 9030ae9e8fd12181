#pragma once

#include <deque>
#include <map>
#include <vector>

#include "analysis/causal/refresh_rate.hpp"
#include "profile/profile.hpp"

namespace impact {

/// Why a task started when it did, split into what a speed-up moves and what it leaves as recorded.
struct Timing {
  /// The task and moment that began the wait that this task ends, and how long the wait was.
  TaskId cause = kNoTask;
  Serial causeEvent = Serial::None;
  Time causeTime = 0;
  Time wait = 0;
  NameId waitName = NameId::None;

  /// From being ready until joining the queue. The thread is free meanwhile.
  Time delay = 0;
  /// When it joined the queue in the recording.
  Time release = 0;
  /// Time that the thread spent on unknown work just before it: the browser's, or other scripts'.
  Time lead = 0;
  /// The task before it in its realm.
  TaskId previous = kNoTask;
  /// The first of the tasks that kept the thread busy up to this one.
  TaskId busyStart = kNoTask;
  /// The first of its train: messages that a script sends one after another, or that have queued up for it. No clock
  /// tells when the later ones arrived, and each comes as soon as the one before it is done.
  TaskId trainStart = kNoTask;
  /// The length of all earlier tasks in its realm.
  Time workBefore = 0;
  /// All the time that probes and the profiler have held up tasks, until this one began.
  Time profilerTime = 0;

  bool requestsFrame = false;
  /// The frame that answered this task's request.
  TaskId nextFrame = kNoTask;
  /// For a frame: the one before it, and the first task that asked for this one. If a train asked, that is its last.
  TaskId previousFrame = kNoTask;
  TaskId firstRequester = kNoTask;
  Time frameInterval = 0;
  /// Whether it ran although another frame had in that display interval, as Chromium's do after input.
  bool outOfTurn = false;
};

/// The first display tick after a frame that began at `start`, on the grid through `tick`.
Time tickAfter(Time start, Time tick, Time interval);

/// The timing of each task, worked out in order.
class Schedule {
 public:
  explicit Schedule(const Profile& profile);

  /// Takes in the task `end()`.
  void addNext();

  [[nodiscard]] TaskId end() const { return timings_.endIndex(); }
  [[nodiscard]] const Timing& operator[](TaskId task) const { return timings_[task]; }
  [[nodiscard]] const Profile& profile() const { return *profile_; }

 private:
  struct Thread {
    TaskId lastTask = kNoTask;
    TaskId lastFrame = kNoTask;
    RefreshRate refresh;
    std::vector<TaskId> requesters;
  };

  [[nodiscard]] Serial pairPorts(const Task& task);
  void linkCause(Timing& timing, const Task& task, Serial cause) const;
  [[nodiscard]] bool continuesTrain(const Timing& timing, const Task& task) const;
  [[nodiscard]] Time linkFrame(Timing& timing, const Task& task, Thread& thread);
  [[nodiscard]] Time heldUpByProfiler(Time start, Time free) const;

  const Profile* profile_;
  Log<Timing> timings_;
  std::map<RealmId, Thread> threads_;
  /// For each declared pair of ports, the requests that have no reply yet.
  std::vector<std::deque<Serial>> unanswered_;
};

}  // namespace impact
