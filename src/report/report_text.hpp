/// What `report` and `fix` print: the answer first, for a terminal, a pull request or a coding agent.
#pragma once

#include "protocol/formats.hpp"
#include "report/report_json.hpp"

namespace impact {

/// With `options.points`, only those points' findings are given.
std::string writeReportText(Analysis& analysis, const ReportOptions& options, ReportStyle style);

/// A finding's patch under a comment that says what it is, or a comment on why there is none.
std::string writePatchText(const StoredFinding& finding);

}  // namespace impact
