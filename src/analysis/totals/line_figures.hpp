/// The time and the calls that stand beside the lines of an Elm file.
#pragma once

#include <map>

#include "analysis/causal/point_stats.hpp"
#include "analysis/totals/function_table.hpp"
#include "protocol/source.hpp"

namespace impact {

struct LineFigures {
  /// For a function, all that was recorded. For any other place, an estimate for one visit.
  std::optional<Time> time;
  std::optional<double> calls;
  bool isEstimate = true;
  NameId function = NameId::None;
};

/// The costs of a census that are of calls in one module, in the order of a `ListingRequest`.
std::vector<CallCost> costsIn(const Census* census, const std::string& module);

/// Where there is no source: a line for each function of the module that ran, and under it one for each costly call.
Listing listingOfNames(const Profile& profile, const FunctionTable& functions, const std::string& module,
                       std::span<const CallCost> costs);

/// By line. A lambda or a branch has the time of the calls in it, and the count of one that it always makes. Where
/// places share a line, the one with most of its time speaks. `stats` are those of the census's point.
std::map<std::int32_t, LineFigures> figuresOf(const Listing& listing, const Profile& profile,
                                              const FunctionTable& functions, std::span<const CallCost> costs,
                                              const PointStats& stats);

}  // namespace impact
