#pragma once

#include "profile/profile.hpp"

namespace impact {

/// A time that moves with its task in a replay. Without a task it stays as recorded.
struct Moment {
  Time time = 0;
  TaskId task = kNoTask;
  /// The moment that the task became ready, rather than one inside it.
  bool atReady = false;
};

/// One passage through a progress point: a latency from end to end, or a run of periods.
struct Visit {
  Moment begin;
  Moment end;
  /// The tasks that can affect it, before looking back for a queue. There are none if `last < first`.
  TaskId first = 0;
  TaskId last = kNoTask;
  /// If it ends with a frame: the task whose result that frame has to show.
  TaskId shown = kNoTask;
  /// Whether it begins with a frame of a loop, which waits for no queue.
  bool inFrameLoop = false;

  /// For a Msg: the steps that handled and drew it.
  Serial message = Serial::None;
  Serial draw = Serial::None;
  /// Whether that Msg also ends a visit of a chain, which began earlier.
  bool endsChain = false;

  int periods = 1;
  /// For frames: how many of the periods missed the budget.
  int missed = 0;
  /// No speed-up makes it shorter than this.
  Time floor = 0;
  /// Its length without the profiler's own time.
  Time duration = 0;

  /// A range that is drawn around a message's work leaves out its event, which came before anything ran.
  [[nodiscard]] bool isIn(Interval range) const {
    return range.contains(begin.time) || (message != Serial::None && range.contains((begin.time + end.time) / 2));
  }
};

}  // namespace impact
