#pragma once

#include "analysis/analysis.hpp"
#include "protocol/formats.hpp"

namespace impact {

/// A copy of the part of a profile that is to be written. If that is condensed, its warnings say what is left out.
Profile extractOf(const Analysis& analysis, const Extract& extract);

}  // namespace impact
