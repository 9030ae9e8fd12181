#pragma once

#include "analysis/work/work_totals.hpp"

namespace impact {

/// What `play` prints for one build, and `check` for two. `limit` is the share by which an action's work may grow.
PlayResult playResultOf(const WorkTotals& totals, double limit);

}  // namespace impact
