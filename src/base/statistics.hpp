#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/time.hpp"

namespace impact {

inline constexpr double kNormal95 = 1.96;

/// Student's t for a two-sided 95% interval.
double student95(std::size_t degreesOfFreedom);

/// By nearest rank: the smallest value that at least `share` of the values do not exceed.
Time percentile(std::vector<Time> values, double share);

/// The sums that estimate Σpart / Σwhole from pairs, and its variance.
struct RatioSums {
  double part = 0;
  double partSquared = 0;
  double partTimesWhole = 0;

  void add(double onePart, double oneWhole) {
    part += onePart;
    partSquared += onePart * onePart;
    partTimesWhole += onePart * oneWhole;
  }
  /// Adds other pairs, with each part multiplied by `factor`.
  void addScaled(const RatioSums& other, double factor) {
    part += other.part * factor;
    partSquared += other.partSquared * factor * factor;
    partTimesWhole += other.partTimesWhole * factor;
  }
};

/// The wholes are summed apart, since many ratios share them. A pair whose part is 0 need only be added here.
struct WholeSums {
  std::size_t count = 0;
  double whole = 0;
  double wholeSquared = 0;

  void add(double oneWhole) {
    ++count;
    whole += oneWhole;
    wholeSquared += oneWhole * oneWhole;
  }
};

double ratioOf(const RatioSums& parts, const WholeSums& wholes);

/// Half the width of the ratio's 95% interval. There is none for fewer than two pairs.
std::optional<double> ratioMargin(const RatioSums& parts, const WholeSums& wholes);

struct Histogram {
  Interval range;
  std::vector<int> counts;
};

/// Equal bins from 0 to the largest value.
Histogram histogramOf(std::span<const Time> values, std::size_t bins);

}  // namespace impact
