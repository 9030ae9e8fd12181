/// What the timeline shows beside the flame chart, indexed by time.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/causal/schedule.hpp"

namespace impact {

/// A quantity over time.
class Series {
 public:
  struct Sample {
    Time time;
    double value;
  };

  void add(Time time, double value);

  /// For each of `count` equal columns across `view`, the largest value that falls in it.
  [[nodiscard]] std::vector<std::optional<double>> peaks(Interval view, std::size_t count) const;
  /// The latest sample at or before `time`.
  [[nodiscard]] const Sample* at(Time time) const;
  [[nodiscard]] std::span<const Sample> samples() const { return samples_; }

 private:
  static constexpr std::size_t kBlock = 64;

  std::vector<Sample> samples_;
  std::vector<double> blockPeaks_;
};

struct Counter {
  std::string name;
  Series series;
  /// Whether a value holds until the next, as a heap size does, or belongs to its moment alone.
  bool holds = true;
};

/// An Elm task, from its first wait to the end of its last turn on the thread.
struct AsyncTask {
  NameId name = NameId::None;
  Interval time;
  std::vector<Interval> active;
  /// The Msg that started it, and how its latest request ended.
  NameId sender = NameId::None;
  NameId outcome = NameId::None;
};

enum class Party : std::uint8_t { JavaScript, Elm, Server };

/// One thing sent between Elm and the world outside.
struct Transfer {
  Time time = 0;
  Party from = Party::Elm;
  Party to = Party::Elm;
  NameId name = NameId::None;
  TaskId task = kNoTask;
  /// The Msg that sent it, or that it became.
  NameId message = NameId::None;
  /// For a reply, when its request was sent.
  std::optional<Time> requested;
  /// For a request that is over, or the work of a back end, how long it took.
  Time length = 0;
  /// For an HTTP request and for its end: the status, or why there is none. A request that is under way has neither.
  NameId outcome = NameId::None;
  double bytes = 0;
  /// For the request, its event.
  Serial serial = Serial::None;
};

/// Whether a request's outcome is an error status, or none at all. One that the app cancels has not failed.
bool isFailure(std::string_view outcome);

struct FrameSlot {
  Interval time;
  /// Until the next frame of an animation. For a frame on its own, its length.
  Time period = 0;
  Time displayInterval = 0;
};

class Tracks {
 public:
  explicit Tracks(const Schedule& schedule);

  void addTask(TaskId id);
  void addEventsUntil(std::int32_t end);

  std::vector<FrameSlot> frames;
  /// The outermost message or start-up at each moment.
  std::vector<Span> messages;
  std::vector<Counter> counters;
  std::vector<AsyncTask> asyncTasks;
  /// With the requests that a merged back end handled, which go from the server to itself.
  std::vector<Transfer> traffic;
  /// False in a file of version 1, whose replies are not matched with their requests.
  bool knowsOutcomes = true;
  /// The arrows of an opened trace, by their ends.
  std::vector<Transfer> flows;
  /// Marks and measures, as indices into the profile's events, in time order.
  std::vector<std::int32_t> marks;
  /// The length of each task, or without tasks, of the outermost spans of the first thread.
  Series load;

 private:
  void addImports();
  void addFrame(TaskId id);
  void addTransfer(const Event& event, Party from, Party to, NameId message);
  void addWait(const Event& event);
  void addReply(const Event& event);
  [[nodiscard]] NameId messageNear(TaskId task, Serial serial, bool after) const;
  Series& counter(const std::string& name, bool holds);

  const Schedule* schedule_;
  const Profile* profile_;
  std::int32_t nextEvent_;
  std::map<std::string, std::size_t> counterIndices_;
  std::map<Serial, std::size_t> asyncByWait_;
  double messagesSinceFrame_ = 0;
  double patchesSinceFrame_ = 0;
  TaskId lastFrame_ = kNoTask;
};

/// The latest stretch of work that is worth looking at: what a timeline that follows the app shows.
Interval latestBurst(const Profile& profile);

}  // namespace impact
