#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "analysis/causal/gestures.hpp"
#include "analysis/causal/points.hpp"
#include "base/deadline.hpp"

namespace impact {

/// What a person did and waited for: one kind of click, key, drag or navigation, the start-up, an animation or a test.
struct Action {
  struct Later {
    Time total = 0;
    std::int64_t count = 0;
  };

  /// "click → Opened"
  std::string name;
  /// As those of a point.
  std::string fixes;
  std::string plainName;
  /// Whether a timer began it, so that nobody waited.
  bool background = false;
  /// For each time that it was done, the visit that ended last. It reaches from the event to the last frame.
  std::vector<Visit> visits;
  Time total = 0;
  std::int64_t periods = 0;
  /// Indices into `Points::all()`: the Msgs and chains that begin with its event.
  std::vector<std::size_t> points;
  /// The Msgs that those chains end with, by name: how long each took in this action, from its arrival to its frame.
  std::map<std::string, Later> later;
  /// What it is ranked by: the time that people waited.
  double urgency = 0;

  [[nodiscard]] Time mean() const { return periods > 0 ? total / periods : 0; }
};

/// A later Msg that is much slower in other actions is left out, since its figures would be theirs.
std::vector<const Point*> pointsOf(const Action& action, const Points& points);

/// The point whose curves say most about an action: the one that lasts longest.
const Point& mainPointOf(const Action& action, const Points& points);

/// Groups the visits of points by what caused them.
class Actions {
 public:
  explicit Actions(const Schedule& schedule) : schedule_(&schedule), nextTask_(schedule.profile().tasks.firstIndex()) {}

  /// Takes in the visits that are new.
  void update(const Points& points, Deadline& deadline);

  /// The longest waited for first, but tests before their runner, and background last.
  [[nodiscard]] std::vector<const Action*> ranked() const;
  [[nodiscard]] const Action* find(std::string_view name) const;
  /// The action that a visit of any point is part of, if any.
  [[nodiscard]] const Action* holding(const Visit& visit) const;
  /// Those of a point's visits that are part of an action. With no name, all of them.
  [[nodiscard]] std::vector<Visit> visitsIn(std::string_view action, const Point& point) const;

 private:
  /// One doing of an action, as indices into `actions_` and its visits.
  struct Doing {
    std::size_t action;
    std::size_t visit;
  };

  void followInput(TaskId id);
  void add(const Points& points, std::size_t index, const Visit& visit);
  [[nodiscard]] bool isUnattended(const Visit& visit) const;
  [[nodiscard]] std::string nameOf(TaskId root) const;
  std::size_t actionNamed(const Points& points, const std::string& plainName, NameId fixes);

  const Schedule* schedule_;
  /// A caller may hold one while another call takes in more.
  std::deque<Action> actions_;
  std::map<std::string, std::size_t, std::less<>> indices_;
  /// By the first task of each.
  std::map<TaskId, Doing> doings_;
  std::vector<std::size_t> nextVisits_;
  /// By the serials of their messages, and for frames by their fixes.
  std::map<Serial, std::size_t> ofMessages_;
  std::map<NameId, std::size_t> ofFrames_;

  TaskId nextTask_;
  TaskId lastInput_ = kNoTask;
  Pointer pointer_;
  /// The later events of one gesture, such as `input` after `keydown`, with the first of it that sent a Msg.
  std::map<TaskId, TaskId> sameGesture_;
  /// For the first event of such a gesture, the one that it is named after.
  std::map<TaskId, TaskId> namesakes_;
  /// The moves with a button held, in order.
  std::vector<TaskId> drags_;
};

}  // namespace impact
