#pragma once

#include "protocol/evidence.hpp"

namespace impact {

/// The best inputs for a call: values that mostly stay the same, through which all that it depends on must pass.
///
/// It prefers those that stay the same most often, then variables and fields to values that must be worked out, then
/// few to many. If that takes more than `graph.most`, it gives the fewest.
Cut cutOf(const Dependencies& graph);

}  // namespace impact
