#pragma once

#include "analysis/totals/crashes.hpp"

namespace impact {

/// Where it threw and how often, and for a stack overflow why the recursion is no loop.
std::string explanationOf(const Profile& profile, const Crash& crash);

}  // namespace impact
