/// Finds the law by which an exact count grows with the size of the data.
#pragma once

#include <span>

#include "protocol/results.hpp"

namespace impact {

/// `scale` is the size as a share of today's.
struct Sample {
  double scale = 1;
  double value = 0;
};

struct Fitted {
  Fit fit;
  /// The usual distance of a sample from it, as a share.
  double error = 0;
};

/// The simplest law that the samples allow. It goes through the first, which is the largest, and may leave out the
/// smallest: a page of 50 rows grows up to 50 items and no further. `items` is today's size.
Fitted fitOf(std::span<const Sample> largestFirst, double items);

double valueAt(const Fit& fit, double scale);

/// The sum has the higher order of the two.
void addTo(Fit& sum, const Fit& more);

}  // namespace impact
