#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "analysis/analysis.hpp"

namespace impact {

struct ReportOptions {
  /// By default, all of them.
  std::optional<std::vector<std::string>> points;
  /// How many functions, and how many modules, each point lists.
  std::size_t top = 20;
  Basis basis = Basis::Total;
  /// Names to speed up as one.
  std::vector<std::string> together;
};

struct ReportError {
  std::string message;
};

/// Does the report's analysis until the deadline, so that `writeReport` has nothing left to wait for.
void prepareReport(Analysis& analysis, const ReportOptions& options, Deadline& deadline);

/// The `Report` of the JavaScript API, as JSON.
std::variant<std::string, ReportError> writeReport(Analysis& analysis, const ReportOptions& options);

}  // namespace impact
