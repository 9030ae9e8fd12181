#pragma once

#include "analysis/compare/diff.hpp"

namespace impact {

/// The `Comparison` of the JavaScript API, as JSON. `profile` is the second of the two.
/// `failAbove` is the share by which a point must be slower to be listed under `regressions`.
std::string writeComparison(const Profile& profile, const Comparison& comparison, double failAbove);

}  // namespace impact
