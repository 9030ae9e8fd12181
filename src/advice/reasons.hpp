/// Why a candidate is no finding, and why a finding has no patch.
#pragma once

#include "advice/suspect.hpp"

namespace impact {

std::string reasonFor(const Suspect& suspect, Obstacle obstacle, Difference difference);

/// A sentence for each of the costliest candidates that were passed over, in these points or else in all. Those that
/// would gain little are told only where nothing was found.
std::vector<std::string> passedOverLines(const Profile& profile, std::span<const std::string> points = {});

/// Empty if there was no trouble.
std::string noteOn(PatchTrouble trouble);

}  // namespace impact
