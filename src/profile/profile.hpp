#pragma once

#include <deque>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "profile/log.hpp"
#include "profile/names.hpp"
#include "profile/realm.hpp"
#include "profile/sites.hpp"
#include "protocol/results.hpp"

namespace impact {

/// A task's place in the profile. Those of one realm are in the order in which they ran, and a cause is before its
/// effect.
using TaskId = std::int32_t;
inline constexpr TaskId kNoTask = -1;

/// Steps and events share one rising count, which orders them where the clock is too coarse to.
enum class Serial : std::int32_t { None = 0 };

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
  RealmId realm = RealmId::Main;
  /// Names the fixes that were being tried in the app, if any.
  NameId fixes = NameId::None;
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
  std::vector<SiteCalls> calls;
  std::vector<SiteTime> siteTimes;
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
  /// How many of the task's `calls` were made before it began. In a file of version 1 it is always 0.
  std::int32_t callsBefore = 0;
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

  /// Whether a task can have it for its cause. Its `value` is then the wall time.
  [[nodiscard]] bool beginsWait() const {
    return kind == EventKind::Wait || kind == EventKind::PortOut || kind == EventKind::Post;
  }
  [[nodiscard]] bool refersToEvent() const { return kind != EventKind::PortIn && kind != EventKind::Post; }
  [[nodiscard]] bool hasLength() const {
    return kind == EventKind::Measure || kind == EventKind::Script || kind == EventKind::Async ||
           kind == EventKind::Flow;
  }
  [[nodiscard]] Interval extent() const { return {time, time + (hasLength() ? fromMs(value) : 0)}; }
};

/// The user's word that each value sent to one port is answered, in order, on another.
struct PortPair {
  std::string request;
  std::string reply;
  bool operator==(const PortPair&) const = default;
};

enum class Capture : std::uint8_t { Polled, Sampled, Imported };
inline std::string_view nameOf(Capture capture) {
  return std::array{"polled", "sampled", "imported"}.at(static_cast<std::size_t>(capture));
}

/// The pooled experiments of a Coz file for one line, point and speedup.
struct CozExperiment {
  NameId line = NameId::None;
  NameId point = NameId::None;
  bool latency = false;
  double speedup = 0;
  std::int64_t experiments = 0;
  /// Sums over the experiments: nanoseconds, visits or arrivals, and the visits that were under way.
  double duration = 0;
  double visits = 0;
  double underWay = 0;
  /// Whether a duration was below zero, which makes the sum worthless.
  bool wrapped = false;
};

/// How the recording was made: what a reader needs to judge its numbers.
struct Conditions {
  Capture capture = Capture::Polled;
  Time clockResolution = 100 * kMicrosecond;
  /// The share of the steps of `(==)` that compared boxed `Char`s.
  double charShare = 0;
  /// If spans are weighed in counts and not in time, the length that stands for one. Otherwise 0.
  Time perCount = 0;
  /// Time 0 in nanoseconds since 1970, or 0 if that is not known.
  std::int64_t epoch = 0;
  /// Trouble that the bridge has met, or repairs made to a file, in words for the user.
  std::vector<std::string> problems;
};

/// Everything that has been recorded and is still held.
struct Profile {
  Names names;
  std::vector<Site> sites;
  /// The first is always there, though it is empty in another profiler's file. Imported ones come last.
  std::deque<Realm> realms{{.name = "Main thread"}};
  Log<Task> tasks;
  Log<Step> steps;
  Log<Event> events;
  /// The profiler's own turns on the thread.
  Log<Interval> ownTime;
  std::vector<CozExperiment> cozExperiments;
  std::vector<Verification> verifications;
  std::vector<StoredFinding> findings;
  std::vector<Inspection> inspections;
  std::vector<ProjectPlace> projects;
  std::vector<Census> censuses;
  std::vector<Growth> growths;
  std::vector<RunResult> runs;
  std::vector<Gap> gaps;
  /// One, if it is known.
  std::vector<MachinePace> paces;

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

  /// The longest that a task began before the end of one that is listed before it. With one realm it is 0.
  Time overlap = 0;
  Time latestEnd = 0;

  TaskId addTask(Task task);
  void addEvent(Event event);

  /// Forgets the tasks and events that begin before `time`.
  void dropBefore(Time time);
  /// The same, for those from `time` on.
  void dropFrom(Time time);
  /// Forgets everything but the names, sites and realms. Returns the profile as it was, without copying its records.
  Profile clear(Time now);
  /// Undoes `clear`, given its result. Nothing may have been evicted since.
  void restore(Profile cleared);
  /// The records are its logs and spans, which are all that grows without bound.
  void swapRecords(Profile& other);
  [[nodiscard]] Profile withoutRecords();
  /// Drops the oldest data until `bytes()` is within `budget`.
  void fitInto(std::size_t budget);

  /// The reasons of its `gaps`, and then the `problems` of its conditions.
  [[nodiscard]] std::vector<std::string> faults() const;
  [[nodiscard]] std::size_t bytes() const;
  /// Any page has events, such as marks and long scripts, even one that runs no Elm.
  [[nodiscard]] bool hasWork() const { return !tasks.empty() || hasImports() || !cozExperiments.empty(); }
  [[nodiscard]] bool isEmpty() const { return !hasWork() && events.empty(); }
  [[nodiscard]] bool hasImports() const { return realms.back().isImported(); }
  [[nodiscard]] const SpanStore& spansOf(const Task& task) const { return realms[indexOf(task.realm)].spans; }
  /// The function that entering a site is a call of. A lambda has none.
  [[nodiscard]] NameId calledAt(SiteId id) const {
    const Site& site = sites[indexOf(id)];
    return site.kind == SiteKind::Lambda ? NameId::None : site.function;
  }
  /// Whether a function is only counted, so that it has no time and no curve of its own.
  [[nodiscard]] bool isBrief(NameId function) const;
  [[nodiscard]] auto stepsOf(const Task& task) const { return steps.slice(task.firstStep, task.endStep); }
  [[nodiscard]] auto eventsOf(const Task& task) const { return events.slice(task.firstEvent, task.endEvent); }
  [[nodiscard]] Serial lastSerial() const {
    return std::max(events.empty() ? Serial::None : events.back().serial,
                    steps.empty() ? Serial::None : steps.back().serial);
  }
  [[nodiscard]] const Step* findStep(Serial serial) const;
  [[nodiscard]] const Event* findEvent(Serial serial) const;
  /// The latest step of an event's task that began before it, if any.
  [[nodiscard]] const Step* stepBefore(const Event& event) const;
  /// How much of some time the profiler's own work took.
  [[nodiscard]] Time ownTimeIn(Interval time) const;
  /// The first task that ends at or after `time`.
  [[nodiscard]] TaskId taskFrom(Time time) const;
  /// A length in the profile's unit: milliseconds, or counts.
  [[nodiscard]] double amount(Time time) const {
    return ratio(time, conditions.perCount > 0 ? conditions.perCount : kMillisecond);
  }
  /// As people see it: see `Names::label`.
  [[nodiscard]] const std::string& text(NameId name) const { return names.label(name); }
};

/// A time, or in a profile that is weighed in counts, "1,234" or "0.25".
std::string formatAmount(const Profile& profile, Time time);

}  // namespace impact
