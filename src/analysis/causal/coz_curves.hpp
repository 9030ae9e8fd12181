/// The curves of a Coz file, which were measured by experiments rather than replayed.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.hpp"

namespace impact {

struct CozCurve {
  struct Point {
    double speedup;
    double gain;
  };

  NameId line = NameId::None;
  /// By rising speedup, from 0.
  std::vector<Point> points;
  /// The best mean gain from a speedup of 0 to any other.
  double score = 0;
};

struct CozPoint {
  NameId name = NameId::None;
  bool latency = false;
  double visits = 0;
  /// The latency or period with nothing sped up, in nanoseconds.
  double mean = 0;
  /// Best first. Those of too few points to trust come last.
  std::vector<CozCurve> curves;
  /// Why curves, or parts of them, are missing.
  std::vector<std::string> caveats;
};

std::vector<CozPoint> cozPoints(const Profile& profile);

}  // namespace impact
