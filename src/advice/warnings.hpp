#pragma once

#include <string>
#include <vector>

#include "analysis/totals/function_table.hpp"

namespace impact {

/// Everything that makes a profile's numbers less than they seem, each with what to do about it.
std::vector<std::string> warningsFor(const Profile& profile, const FunctionTable& functions);

}  // namespace impact
