#pragma once

#include <array>
#include <string>
#include <vector>

#include "profile/names.hpp"

namespace impact {

/// For each name of two profiles, by its id, a text that is equal just where the two mean the same thing.
///
/// That is the bare name wherever it is unambiguous in both, so a function still matches after an edit has
/// moved it. Otherwise it gets its package or file, and only if that is not enough, its line.
std::array<std::vector<std::string>, 2> matchingKeys(const Names& before, const Names& after);

}  // namespace impact
