#pragma once

#include "analysis/analysis.hpp"
#include "base/json_text.hpp"

namespace impact {

/// The report's `actions`, `requests`, `censuses` and `verifications`.
void writeActions(JsonText& json, Analysis& analysis);

}  // namespace impact
