#pragma once

#include "analysis/causal/points.hpp"

namespace impact {

/// How much a point deserves a first look. Only the order of the results has a meaning.
double urgencyOf(const Point& point);
const Point* mostUrgentPoint(const Points& points);

}  // namespace impact
