/// Everything that a finding says.
#pragma once

#include "advice/suspect.hpp"

namespace impact {

std::string_view kindOf(const Suspect& suspect);
/// Made of names alone, so the next recording of the same code gives the same.
std::string idOf(const Suspect& suspect);

/// Fills in the title, the evidence, the fix and what that changes.
void word(StoredFinding& finding, const Suspect& suspect, const Located& located, double threadShare);

/// The fix, with what it changes in the app's behaviour.
std::string fixOf(const StoredFinding& finding);

/// "52 ms → 9.0 ms", or for a bound, "52 ms → 9.0 ms at best".
std::string outcomeOf(const StoredFinding& finding);
/// How far that can be trusted.
std::string certaintyOf(const StoredFinding& finding);

/// Why a point has no steps to inspect.
std::string obstacleFor(const Profile& profile, const Point& point);

}  // namespace impact
