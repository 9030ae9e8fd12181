#pragma once

#include "analysis/compare/diff.hpp"

namespace impact {

/// What `diff` prints, with at most `top` functions. `profile` is the second one.
std::string writeComparisonText(const Profile& profile, const Comparison& comparison, std::size_t top);

}  // namespace impact
