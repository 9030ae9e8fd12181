/// The equations of the virtual clock. `speedup` is s = 1 − 1/f for a function made f times faster.
#pragma once

#include <limits>

#include "base/time.hpp"

namespace impact {

/// t_virtual = t_actual / f.
inline Time virtualTime(Time actual, double speedup) { return actual - scaled(actual, speedup); }

/// T_virtual: a stretch of the program's time, of which `inFunction` passes on the faster clock.
inline Time virtualElapsed(Time elapsed, Time inFunction, double speedup) {
  return std::max<Time>(0, elapsed - inFunction + virtualTime(inFunction, speedup));
}

/// S_i, from the time between two progress points, actual and virtual.
inline double apparentSpeedup(double actualPeriod, double virtualPeriod) {
  if (virtualPeriod > 0) return actualPeriod / virtualPeriod;
  return actualPeriod > 0 ? std::numeric_limits<double>::infinity() : 1;
}

/// The share of the latency, or of the period, that goes away.
inline double gainOf(double apparent) { return 1 - (1 / apparent); }

/// I_ij. It counts the function's share twice, once here and once in S_i, so nothing is ranked by it.
inline double impactScore(double apparent, Time inFunction, Time program) {
  return (apparent - 1) * ratio(inFunction, program);
}

}  // namespace impact
