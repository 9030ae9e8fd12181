#pragma once

#include "analysis/totals/function_table.hpp"

namespace impact {

struct CountedCallers {
  /// By falling count.
  std::vector<std::pair<NameId, std::int64_t>> callers;
  /// The point of whose latest visit the counts are. It is empty if they are of all that `functions` holds.
  std::string point;
};

/// Who calls a function, and how often. A recording tells that only of `(==)`. For the rest it takes the census
/// with the most calls of it, among those of `points` if there are any.
CountedCallers countCallers(const Profile& profile, const FunctionTable& functions, NameId function,
                            std::span<const std::string> points);

}  // namespace impact
