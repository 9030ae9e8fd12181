/// The engine's half of `verify`: which steps to run again, and what the measured times amount to.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "analysis/causal/impact.hpp"

namespace impact {

/// Why an experiment cannot be run, in words for the user.
struct Refusal {
  std::string reason;
};

struct ExperimentPlan {
  NameId function = NameId::None;
  /// Updates and draws in which the function ran.
  std::vector<Serial> steps;
  /// In the recording of those steps: the time of the phases that can be run again, and the function's.
  Time rerunTime = 0;
  Time functionTime = 0;
};

/// All steps, run as they are and with the function made free, in milliseconds. Each round has code of its own.
struct Round {
  double control = 0;
  double treated = 0;
};

/// `kept` are the steps whose inputs the bridge still has. `impact` is on the total basis.
std::variant<ExperimentPlan, Refusal> planExperiment(const Schedule& schedule, const Point& point, Impact& impact,
                                                     NameId function, std::span<const Serial> kept);

Verification concludeExperiment(const Point& point, Impact& impact, const ExperimentPlan& plan, double speedup,
                                std::span<const Round> rounds);

}  // namespace impact
