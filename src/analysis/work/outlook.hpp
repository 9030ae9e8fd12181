/// What an action's fitted growth means at some size.
#pragma once

#include <optional>

#include "protocol/results.hpp"

namespace impact {

struct Outlook {
  double work = 0;
  /// Of script, with its range.
  double ms = 0;
  double leastMs = 0;
  double mostMs = 0;
  /// How many times today's nodes the page has.
  double nodeFactor = 1;
  /// That of the fastest-growing function with a notable share.
  Order order = Order::Constant;
  /// The most work first.
  std::vector<const FunctionGrowth*> functions;
  bool overflows = false;
};

Outlook outlookOf(const Growth& growth, double scale);

/// At which the script, with `layoutMs` today for the page's nodes, first takes this long. It is 1 if it does already,
/// and nothing if it does not within `limit::kMaxScale`.
std::optional<double> scaleAtMs(const Growth& growth, double ms, double layoutMs = 0);

/// The functions whose work grows as n² or faster and will matter, and a recursion that a `case` would mend in time.
std::vector<std::string> risingIn(const Growth& growth);

/// The first of some actions in which this function is one of those.
const Growth* risingWith(const std::vector<Growth>& growths, const std::string& function);

const Growth* growthOf(const std::vector<Growth>& growths, const std::string& action);

/// Those that overflow first, then the slowest at that size, and last those without figures.
std::vector<const Growth*> rankedAt(const std::vector<Growth>& growths, double scale);

}  // namespace impact
