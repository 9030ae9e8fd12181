/// What more data would do to an action, in sentences.
#pragma once

#include "analysis/work/outlook.hpp"

namespace impact {

/// "constant", "n log n", "n²".
std::string_view titleOf(Order order);

/// For a table: its order, "overflows", or a dash if it has no estimate.
std::string verdictAt(const Growth& growth, double scale);

/// With two digits, as an estimate has: "1,200".
std::string formatRoughly(double count);
std::string formatRoughMs(double ms);

struct GrowthWords {
  /// What it would take, or why that cannot be said.
  std::string headline;
  /// Each is empty if there is nothing to tell.
  std::string overflow;
  std::string law;
  std::string thresholds;
  std::string layout;
};

/// `layoutMs` is what the browser takes to render the action today, where that has been recorded.
GrowthWords wordsAt(const Growth& growth, double scale, std::optional<double> layoutMs = {});

/// Why a finding in a function that `risingIn` names is given, though it gains little today.
std::string outlookFor(const Growth& growth, const std::string& function);

}  // namespace impact
