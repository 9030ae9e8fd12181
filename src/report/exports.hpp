#pragma once

#include "analysis/analysis.hpp"
#include "protocol/formats.hpp"

namespace impact {

/// Works out whatever results the format holds, and appends the file to `out`, which the caller may empty at any pause.
/// The profile must not change meanwhile.
Work exportAs(DataFormat format, Analysis& analysis, std::string& out);

}  // namespace impact
