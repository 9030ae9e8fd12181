/// How far the recorded time of a function may be from its true time.
#pragma once

#include "analysis/causal/costs.hpp"

namespace impact {

struct Doubt {
  /// Of errors that are independent from task to task, and so average out.
  double variance = 0;
  /// An error that is the same in every task, and so adds up.
  double bias = 0;
};

Doubt doubtOf(const Profile& profile, const Task& task, const TaskCosts::Entry& entry);

}  // namespace impact
