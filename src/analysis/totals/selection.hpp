#pragma once

#include <optional>
#include <span>
#include <string>

#include "analysis/causal/points.hpp"

namespace impact {

/// The part of a profile that figures are asked about.
struct Selection {
  Interval range = kAllTime;
  /// If not empty, only the tasks that handled and showed this point's visits.
  std::string point;

  bool operator==(const Selection&) const = default;
};

/// For a Msg, its own task and the frames that drew it. For anything longer, all that ran meanwhile. Last first.
std::vector<TaskId> tasksOf(const Profile& profile, const Visit& visit);

/// A point's name, and for one that is longer than a Msg, those of the Msgs that its latest visits handled.
std::vector<std::string> pointsWithin(const Profile& profile, const Points& points, const std::string& name);

/// Whether something that happened at a time, in handling a Msg, belongs to a visit of a point.
bool isPartOf(const Profile& profile, const Point& point, Time time, NameId message);

/// Whether one of a visit's tasks called a function.
bool isCalledIn(const Profile& profile, const Visit& visit, const std::string& function);
bool isCalledIn(const Profile& profile, TaskId task, const std::string& function);

struct TaskPart {
  TaskId task;
  Interval time;
};

/// Of those tasks, just the time that is the visit's own and not its neighbours'. First first.
std::vector<TaskPart> partsOf(const Profile& profile, const Visit& visit);

/// What a selection takes of a task: a stretch of its time, and the calls that were counted in that.
struct Share {
  Interval time;
  std::span<const SiteCalls> calls;
  /// What is only known for a task as a whole goes with its first share.
  bool isFirst = true;
};

/// A task without the steps of Msgs other than `message`. With no `message`, all of it.
std::vector<Share> sharesOf(const Profile& profile, const Task& task, NameId message);

/// Hands out the selected time of the imported realms, in stretches that are quick to walk.
class ImportCursor {
 public:
  struct Stretch {
    const SpanStore* spans;
    Interval time;
  };

  std::optional<Stretch> next(const Profile& profile, Interval range);

 private:
  std::size_t realm_ = 0;
  Time reached_ = 0;
};

/// Hands out the selected tasks in order, each once, and goes on when there are more.
class TaskCursor {
 public:
  /// `point` is the selection's point, if it has had a visit.
  std::optional<TaskId> next(const Schedule& schedule, const Selection& selection, const Point* point);
  /// If the selected point is one Msg, that Msg.
  [[nodiscard]] NameId message() const { return message_; }

 private:
  NameId message_ = NameId::None;
  TaskId next_ = 0;
  std::size_t nextVisit_ = 0;
  /// The current visit's remaining tasks, last first.
  std::vector<TaskId> queued_;
  std::vector<bool> taken_;
};

}  // namespace impact
