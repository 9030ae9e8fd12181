/// The engine's half of `verify`: which steps to run again, and what the measured times amount to.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "analysis/causal/impact.hpp"
#include "protocol/evidence.hpp"

namespace impact {

/// Why an experiment cannot be run, in words for the user.
struct Refusal {
  std::string reason;
};

struct ExperimentPlan {
  NameId function = NameId::None;
  /// Updates and draws of each class in which the function ran.
  std::vector<Serial> steps;
};

/// `kept` are the steps whose inputs the bridge still has. `impact` is on the total basis.
std::variant<ExperimentPlan, Refusal> planExperiment(const Schedule& schedule, const Point& point, Impact& impact,
                                                     NameId function, std::span<const Serial> kept);

/// `pairs` are the steps as they are and with the function's calls skipped. What is measured rests on those and on the
/// recorded steps' lengths alone, and not on the profile's share of the function, which gives the prediction.
Verification concludeExperiment(const Schedule& schedule, const Point& point, Impact& impact, NameId function,
                                double speedup, std::span<const TimedPair> pairs);

}  // namespace impact
