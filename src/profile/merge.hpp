#pragma once

#include <optional>
#include <string>

#include "profile/profile.hpp"

namespace impact {

/// Adds the spans of `other` as more realms, with its marks, intervals and counters, named after `title`.
///
/// With an `offset`, `other` begins that long after `profile` does. Without one, the two are placed by
/// wall time, or if one does not know that, begin together. Returns why they cannot be merged, or nothing.
std::optional<std::string> merge(Profile& profile, Profile other, const std::string& title, std::optional<Time> offset);

}  // namespace impact
