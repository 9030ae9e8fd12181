#pragma once

#include <string>
#include <vector>

#include "profile/log.hpp"
#include "profile/names.hpp"
#include "profile/span_store.hpp"
#include "profile/time.hpp"

namespace impact {

/// A task's place in the order in which tasks ran.
using TaskId = std::int32_t;
inline constexpr TaskId kNoTask = -1;

/// Steps and events share one rising count, which orders them where the clock is too coarse to.
enum class Serial : std::int32_t { None = 0 };

struct CallCount {
  NameId name = NameId::None;
  std::uint32_t calls = 0;
};

struct LazyArgument {
  /// Misses in which this argument was a different object.
  std::int64_t changed = 0;
  /// Those of them in which its value was the same.
  std::int64_t equalAnyway = 0;
};

struct LazyTally {
  NameId function = NameId::None;
  std::int64_t hits = 0;
  std::int64_t misses = 0;
  std::int64_t functionChanged = 0;
  Time missTime = 0;
  std::vector<LazyArgument> arguments;
};

/// One uninterrupted turn of the app on the thread.
struct Task {
  /// Without the probes' cost, as are all times inside it.
  Interval time;
  /// When the thread really became free.
  Time wallEnd = 0;
  /// When it could have started. For a frame, its display tick.
  Time ready = 0;
  TaskKind kind = TaskKind::Other;
  /// The event type, port or wait that it came from.
  NameId source = NameId::None;
  /// The event that began the wait that it ends.
  Serial cause = Serial::None;
  std::int32_t samples = 0;
  std::int32_t spans = 0;
  std::int32_t firstStep = 0;
  std::int32_t endStep = 0;
  std::int32_t firstEvent = 0;
  std::int32_t endEvent = 0;
  std::vector<CallCount> calls;
  std::vector<LazyTally> lazy;
};

/// A program's start-up, a message or a draw.
struct Step {
  Interval time;
  Serial serial = Serial::None;
  Role role = Role::Message;
  NameId name = NameId::None;
  /// 0 for a program without a view.
  std::int32_t program = 0;
  TaskId task = kNoTask;
};

struct Event {
  Time time = 0;
  Serial serial = Serial::None;
  EventKind kind = EventKind::Mark;
  NameId name = NameId::None;
  Serial ref = Serial::None;
  double value = 0;
  TaskId task = kNoTask;
  /// A mark's metadata, as JSON.
  std::string text;
};

/// The user's word that each value sent to one port is answered, in order, on another.
struct PortPair {
  std::string request;
  std::string reply;
  bool operator==(const PortPair&) const = default;
};

enum class Capture : std::uint8_t { Polled, Sampled };

/// How the recording was made: what a reader needs to judge its numbers.
struct Conditions {
  Capture capture = Capture::Polled;
  Time clockResolution = 100 * kMicrosecond;
  /// The share of the steps of `(==)` that compared boxed `Char`s.
  double charShare = 0;
  /// Trouble that the bridge has met, in words for the user.
  std::vector<std::string> problems;
};

/// Everything that has been recorded and is still held.
struct Profile {
  Names names;
  SpanStore spans;
  Log<Task> tasks;
  Log<Step> steps;
  Log<Event> events;
  /// The profiler's own turns on the thread.
  Log<Interval> ownTime;

  Conditions conditions;
  std::vector<PortPair> portPairs;
  /// Functions and ports that the user has made progress points.
  std::vector<std::string> watched;

  /// The time that is covered.
  Interval window;
  /// Records that did not fit in the ring or could not be read.
  std::int64_t dropped = 0;
  /// Whether old data has gone to keep within the memory budget.
  bool evicted = false;
  /// Changes whenever anything but an append does, which outdates what has been derived so far.
  std::uint32_t generation = 0;
  /// What the tasks and events own outside their logs.
  std::size_t ownedBytes = 0;

  TaskId addTask(Task task);
  void addEvent(Event event);

  /// Forgets the tasks and events before `time`, which no task may straddle.
  void dropBefore(Time time);
  /// Forgets everything but the names.
  void clear(Time now);
  /// Drops the oldest data until `bytes()` is within `budget`.
  void fitInto(std::size_t budget);

  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] auto stepsOf(const Task& task) const { return steps.slice(task.firstStep, task.endStep); }
  [[nodiscard]] auto eventsOf(const Task& task) const { return events.slice(task.firstEvent, task.endEvent); }
  [[nodiscard]] const Step* findStep(Serial serial) const;
  [[nodiscard]] const Event* findEvent(Serial serial) const;
  /// The first task that ends at or after `time`.
  [[nodiscard]] TaskId taskFrom(Time time) const;
  [[nodiscard]] const std::string& text(NameId name) const { return names[name].text; }
};

}  // namespace impact
