/// What the curves mean, in plain sentences.
#pragma once

#include <string>
#include <vector>

#include "analysis/causal/impact.hpp"

namespace impact {

struct Advice {
  NameId target = NameId::None;
  std::string sentence;
  /// The target is hot, but making it faster would gain little or nothing.
  bool isDecoy = false;
};

/// "Make `what` 2× faster and typing takes 31 ms instead of 44 (±2)."
std::string predictionSentence(const Profile& profile, const Point& point, const Impact& impact, const Curve& curve,
                               std::string_view what, std::size_t step);

/// The few things most worth doing at a curve's `step`, then one that only looks worth doing.
std::vector<Advice> adviceFor(const Profile& profile, const Point& point, const Impact& impact, std::size_t step);

/// What is missing from a point's data, or was assumed about it.
std::vector<std::string> caveatsFor(const Profile& profile, const Point& point, const Impact& impact);

std::string whyNoCurve(const Profile& profile, const Point& point, NameId target);

/// Why the curve may be wrong from some speedup on, or nothing.
std::string reorderingCaveat(const Curve& curve);

}  // namespace impact
