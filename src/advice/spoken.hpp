/// What the overlay says, as plain text.
#pragma once

#include "analysis/analysis.hpp"
#include "protocol/overlay.hpp"

namespace impact {

Spoken spokenOf(Analysis& analysis, Deadline& deadline);

/// A line with a function's cost, and one for each of its findings.
std::string aboutFunction(Analysis& analysis, const std::string& function, Deadline& deadline);

}  // namespace impact
