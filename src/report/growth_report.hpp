/// What `play --scale` and `check --scale` add to what they print.
#pragma once

#include "analysis/work/work_totals.hpp"
#include "base/json_text.hpp"
#include "report/terminal.hpp"

namespace impact {

/// A row for each action, with one build's estimate or with both.
terminal::Rows growthRows(const WorkTotals& totals);

/// Of the last build's worst actions: the sentences, the functions, and a plot of work against size.
terminal::Lines growthDetails(const WorkTotals& totals);

/// The field `atScale` of an action, or else `noEstimate`.
void writeAtScale(JsonText& json, const WorkTotals& totals, const ActionWork& action);

}  // namespace impact
