/// What a finding gains, and how far that can be trusted.
#pragma once

#include <string>

#include "profile/profile.hpp"

namespace impact {

/// "52 ms → 9.0 ms", or for a bound, "52 ms → 9.0 ms at best".
std::string outcomeOf(const StoredFinding& finding);
/// How far that can be trusted.
std::string certaintyOf(const StoredFinding& finding);

}  // namespace impact
