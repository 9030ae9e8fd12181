#pragma once

#include <optional>
#include <string>

#include "analysis/points.hpp"

namespace impact {

/// The part of a profile that figures are asked about.
struct Selection {
  Interval range = kAllTime;
  /// If not empty, only the tasks that handled and showed this point's visits.
  std::string point;

  bool operator==(const Selection&) const = default;
};

/// Hands out the selected tasks in order, each once, and goes on when there are more.
class TaskCursor {
 public:
  /// `point` is the selection's point, if it has had a visit.
  std::optional<TaskId> next(const Schedule& schedule, const Selection& selection, const Point* point);

 private:
  void queueTasksOf(const Schedule& schedule, const Visit& visit);

  TaskId next_ = 0;
  std::size_t nextVisit_ = 0;
  /// The current visit's remaining tasks, last first.
  std::vector<TaskId> queued_;
  std::vector<bool> taken_;
};

}  // namespace impact
