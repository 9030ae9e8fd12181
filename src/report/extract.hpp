#pragma once

#include "analysis/analysis.hpp"
#include "protocol/formats.hpp"

namespace impact {

/// How much of a recording, and of a point or else of all Msgs, lies in the time that is kept. Empty if all does.
std::string lossIn(Interval kept, const Analysis& analysis, const std::string& point);

/// A copy of the part of a profile that is to be written. If that is condensed, its warnings say what is left out.
Profile extractOf(const Analysis& analysis, const Extract& extract);

}  // namespace impact
