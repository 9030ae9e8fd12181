/// Each writer appends to `out`, which its caller may empty at any pause. The profile must not change meanwhile.
#pragma once

#include <string>

#include "analysis/analysis.hpp"
#include "analysis/work.hpp"

namespace impact {

Work writeNative(Analysis& analysis, std::string& out);
Work writeTrace(Analysis& analysis, std::string& out);
Work writeSpeedscope(Analysis& analysis, std::string& out);
Work writeCollapsed(Analysis& analysis, std::string& out);
Work writeCoz(Analysis& analysis, std::string& out);

}  // namespace impact
