/// The time and the calls that stand beside the lines of an Elm file.
#pragma once

#include <map>

#include "analysis/causal/points.hpp"
#include "analysis/totals/function_table.hpp"
#include "protocol/source.hpp"

namespace impact {

struct LineFigures {
  /// For a function, all that was recorded. For any other line, an estimate of its own part of that.
  std::optional<Time> time;
  /// For a function, all that were recorded. For any other line, those in one step.
  std::optional<double> calls;
  bool isEstimate = true;
  NameId function = NameId::None;
};

/// The calls in one module, in the order of a `ListingRequest`. Each definition has those of the inspected point in
/// which it took most time, among `only` if that has any.
std::vector<CallCost> costsIn(const Profile& profile, const Points& points, const std::string& module,
                              std::span<const std::string> only = {});

/// Where there is no source: a line for each function of the module that ran, and under it one for each costly call.
Listing listingOfNames(const Profile& profile, const FunctionTable& functions, const std::string& module,
                       std::span<const CallCost> costs);

/// By line. A line has the time of its calls without the other calls inside them, so the lines of a definition add up
/// to no more than it took. A lambda or a branch has the count of a call that it always makes.
std::map<std::int32_t, LineFigures> figuresOf(const Listing& listing, const Profile& profile,
                                              const FunctionTable& functions, std::span<const CallCost> costs);

}  // namespace impact
