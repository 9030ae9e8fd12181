#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/causal/schedule.hpp"
#include "analysis/causal/thinning.hpp"
#include "analysis/causal/visit.hpp"

namespace impact {

enum class PointOrigin : std::uint8_t { Message, Chain, StartUp, Frames, Section, Progress, Watched };

/// Something whose latency or throughput the user cares about.
struct Point {
  std::string name;
  PointOrigin origin = PointOrigin::Message;
  /// The event type, port or wait that began its latest visit.
  NameId source = NameId::None;
  /// Whether any visit came of a port message whose cause is unknown.
  bool fromUnpairedPort = false;
  /// Whether its latest visit came of a timer, and not of anything that a person did.
  bool fromTimer = false;
  /// The fixes that were being tried in its visits, as `fixesOf` gives them, and its name without those.
  std::string fixes;
  std::string plainName;
  std::vector<Visit> visits;
  /// Each latency, or each single period.
  std::vector<Time> lengths;
  Time totalLength = 0;
  /// For frames: the periods in which the display had to show the previous frame again.
  std::size_t missed = 0;
  /// For frames: the periods that only followed each other because a person's events did, as in a drag.
  std::size_t prompted = 0;
  /// For a watched function: the tasks that called it, in which it was too short to be seen.
  std::size_t unseen = 0;
  Thinning thinning;

  [[nodiscard]] bool isThroughput() const { return origin == PointOrigin::Frames || origin == PointOrigin::Progress; }
  [[nodiscard]] Time mean() const { return lengths.empty() ? 0 : totalLength / std::ssize(lengths); }
};

/// A Msg that runs a test is named by the test's labels. It stands alone, whatever the runner did before it.
bool namesATest(std::string_view message);

/// The ids of the fixes in `Task::fixes`, with spaces between them. Format version 2 has only a label for each set.
std::string fixesOf(const Profile& profile, NameId fixes);

/// The end of the last span of `name` in a task.
std::optional<Time> lastEndIn(const Profile& profile, const Task& task, NameId name);

/// Finds the progress points and their visits, one task at a time.
class Points {
 public:
  explicit Points(const Schedule& schedule);

  /// Takes in the schedule's newest task.
  void addTask(TaskId id);
  /// Takes in the events that came outside any task, up to the index `end`.
  void addEventsUntil(std::int32_t end);

  /// In order of their first visits.
  [[nodiscard]] const std::vector<Point>& all() const { return points_; }
  [[nodiscard]] const Point* find(std::string_view name) const;
  /// "with fix", "with fix 2"… for the fixes of a task that has been taken in. Empty for none.
  [[nodiscard]] const std::string& labelOf(NameId fixes) const { return labels_.at(fixes); }
  /// "Typed (with fix)": visits with a fix in force are a point of their own.
  [[nodiscard]] std::string withFixes(const std::string& name, NameId fixes) const;

 private:
  /// The messages that led to something, and where the first of them began.
  struct Chain {
    Moment begin;
    bool inFrameLoop = false;
    NameId source = NameId::None;
    /// Each with the wait or the event that brought it.
    std::vector<std::pair<NameId, NameId>> messages;
  };

  /// A visit that waits for the frame that will show it.
  struct Unshown {
    std::size_t point;
    Visit visit;
    std::pair<RealmId, std::int32_t> program;
  };

  std::size_t pointFor(PointOrigin origin, const std::string& name);
  void addVisit(std::size_t point, Visit visit);

  [[nodiscard]] Chain chainStartingIn(TaskId id) const;
  void noteSource(std::size_t point, const Chain& chain);
  void onMessage(const Step& step, bool firstInTask, Chain& chain);
  void onDraw(const Step& step);
  void onEvent(const Event& event, Chain& chain);
  void onSection(const std::string& name, Visit visit, const Chain& chain);
  void onFrame(TaskId id);
  void onWatched(const std::string& name, const Chain& chain, Moment end);
  void noteFixes(NameId fixes);
  void giveUpOnFrames();
  void forgetWhatIsUnderWay();
  void closeFrameRun(RealmId realm);
  void closeFrameRuns();

  const Schedule* schedule_;
  const Profile* profile_;
  std::vector<Point> points_;
  std::map<std::pair<PointOrigin, std::string>, std::size_t> indices_;
  std::vector<NameId> watchedFunctions_;
  std::size_t namesSeen_ = 0;

  std::int32_t nextEvent_;
  TaskId tasksEnd_;
  NameId fixes_ = NameId::None;
  std::map<NameId, std::string> labels_{{NameId::None, ""}};
  std::vector<Unshown> unshown_;
  /// A section that began before this is not a visit.
  Serial frozenAt_ = Serial::None;
  /// The chain behind each wait that may still end.
  std::map<Serial, Chain> waits_;
  std::map<NameId, Event> lastProgress_;
  /// Consecutive frames of an animation that are not yet a visit.
  std::map<RealmId, std::vector<TaskId>> frameRuns_;
};

}  // namespace impact
