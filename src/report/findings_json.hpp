#pragma once

#include "analysis/causal/actions.hpp"
#include "base/json_text.hpp"

namespace impact {

/// Writes the `findings` and `inspections` of the JavaScript API into an object. With a `point`, only its own.
void writeFindings(JsonText& json, const Profile& profile, std::span<const std::string> points = {},
                   const Action* action = nullptr);

}  // namespace impact
