#include "base/statistics.hpp"

#include <array>

namespace impact {

double student95(std::size_t degreesOfFreedom) {
  static constexpr std::array kSmall{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
  if (degreesOfFreedom <= kSmall.size()) return kSmall.at(std::max<std::size_t>(degreesOfFreedom, 1) - 1);
  // The first terms of the Cornish-Fisher expansion: within 0.003 from here on.
  const auto n = static_cast<double>(degreesOfFreedom);
  return kNormal95 + (2.372 / n) + (2.823 / (n * n));
}

Time percentile(std::vector<Time> values, double share) {
  if (values.empty()) return 0;
  const auto rank = static_cast<std::ptrdiff_t>(std::ceil((share * static_cast<double>(values.size())) - 1e-9));
  const auto at = values.begin() + std::max<std::ptrdiff_t>(rank - 1, 0);
  std::ranges::nth_element(values, at);
  return *at;
}

double ratioOf(const RatioSums& parts, const WholeSums& wholes) {
  return wholes.whole > 0 ? parts.part / wholes.whole : 0;
}

std::optional<double> ratioMargin(const RatioSums& parts, const WholeSums& wholes) {
  if (wholes.count < 2 || wholes.whole <= 0) return std::nullopt;
  const double estimate = ratioOf(parts, wholes);
  const double residuals =
      parts.partSquared - (2 * estimate * parts.partTimesWhole) + (estimate * estimate * wholes.wholeSquared);
  const auto n = static_cast<double>(wholes.count);
  return student95(wholes.count - 1) * std::sqrt(std::max(residuals, 0.0) * n / (n - 1)) / wholes.whole;
}

Histogram histogramOf(std::span<const Time> values, std::size_t bins) {
  Histogram histogram{{0, values.empty() ? 0 : std::ranges::max(values)}, std::vector<int>(bins)};
  for (const Time value : values) {
    const auto bin = static_cast<std::size_t>(ratio(value, histogram.range.end) * static_cast<double>(bins));
    ++histogram.counts[std::min(bin, bins - 1)];
  }
  return histogram;
}

}  // namespace impact
