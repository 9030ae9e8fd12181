#include "analysis/work/fit.hpp"

#include <algorithm>
#include <cmath>

namespace impact {
namespace {

enum Term : std::uint8_t { One, Log, Linear, LinearLog, Square, Cube, TermCount };

std::array<double, TermCount> termsAt(double x) { return {1, std::log(x), x, x * std::log(x), x * x, x * x * x}; }

struct Law {
  Order order;
  /// The leading one is last.
  std::vector<Term> terms;
  /// How many times closer it must come than a simpler law. A longer prefix of a list holds the shorter ones, so chance
  /// bends the samples smoothly, and one more term always fits them somewhat better.
  double lead;
};

/// Counts are whole numbers, and sizes are rounded.
constexpr double kExact = 3e-4;
/// Where a simpler law is this close already, only a nearly perfect fit shows that the rest is no chance.
constexpr double kClose = 0.02;
constexpr double kLeadIfClose = 8;
/// How many times closer a fit must come that leaves out the smallest sizes.
constexpr double kLeadOfTail = 6;
/// Between the two largest sizes, a cubic law rises with no higher power than this.
constexpr double kSteepest = 3.3;

/// Least squares by Gauss-Jordan elimination. A count's variance goes with its size, and the weights follow that.
Fitted solve(const Law& law, std::span<const Sample> samples, double top) {
  const std::size_t count = law.terms.size();
  const auto weightOf = [&](const Sample& sample) { return 1 / (std::max(sample.value, top / 20) * top); };
  std::vector<std::vector<double>> rows(count, std::vector<double>(count + 1));
  for (const Sample& sample : samples) {
    const auto terms = termsAt(sample.scale);
    for (std::size_t i = 0; i < count; ++i) {
      const double weighted = weightOf(sample) * terms.at(law.terms[i]);
      for (std::size_t j = 0; j < count; ++j) rows[i][j] += weighted * terms.at(law.terms[j]);
      rows[i][count] += weighted * sample.value;
    }
  }
  for (std::size_t pivot = 0; pivot < count; ++pivot) {
    for (std::size_t i = 0; i < count; ++i) {
      const double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
      for (std::size_t j = 0; j <= count; ++j) rows[i][j] -= factor * rows[pivot][j];
    }
  }
  Fitted fitted{{law.order, std::vector<double>(TermCount)}};
  for (std::size_t i = 0; i < count; ++i) fitted.fit.terms[law.terms[i]] = rows[i][count] / rows[i][i];
  for (const Sample& sample : samples)
    fitted.error += weightOf(sample) * std::pow(valueAt(fitted.fit, sample.scale) - sample.value, 2);
  fitted.error = std::sqrt(fitted.error / static_cast<double>(samples.size() - count));
  return fitted;
}

/// With large terms that cancel, any law can pass for another over a few sizes.
bool isPlausible(const Law& law, const Fit& fit, double items, double top) {
  constexpr double kFewestSorted = 4;
  const std::vector<double>& terms = fit.terms;
  if (!(terms[law.terms.back()] > 0)) return false;
  const double logOfSizes = std::log(std::max(items, 2 * kFewestSorted) / kFewestSorted);
  if (law.order == Order::Log) return terms[Log] * logOfSizes <= terms[One];
  if (law.order == Order::NLogN) return terms[LinearLog] * logOfSizes <= terms[Linear];
  return law.order <= Order::Linear || std::min(terms[Linear], terms[Square]) > -top / 2;
}

Fitted simplestFor(std::span<const Sample> samples, double items, double top) {
  const std::array<Law, 6> laws{{{Order::Constant, {One}, 1},
                                 {Order::Linear, {One, Linear}, 2},
                                 {Order::Log, {One, Log}, 1.5},
                                 {Order::NLogN, {One, Linear, LinearLog}, 1.6},
                                 {Order::Quadratic, {One, Linear, Square}, 3.5},
                                 {Order::Cubic, {One, Linear, Square, Cube}, 5}}};
  Fitted best = solve(laws.front(), samples, top);
  for (const Law& law : std::span(laws).subspan(1)) {
    if (best.error < kExact || samples.size() < law.terms.size() + 2) break;
    const Fitted next = solve(law, samples, top);
    const bool isBold = law.order >= Order::Quadratic || best.fit.order == Order::Constant;
    const double lead = isBold && best.error < kClose ? kLeadIfClose : law.lead;
    if (isPlausible(law, next.fit, items, top) && next.error * lead < best.error) best = next;
  }
  return best;
}

}  // namespace

Fitted fitOf(std::span<const Sample> largestFirst, double items) {
  constexpr std::size_t kFewestSamples = 3;
  const double top = std::ranges::max(largestFirst, {}, &Sample::value).value;
  const Sample& today = largestFirst.front();
  if (top <= 0 || largestFirst.size() < kFewestSamples) return {{Order::Constant, {today.value}}, top > 0 ? 1.0 : 0};
  Fitted best = simplestFor(largestFirst, items, top);
  for (std::size_t count = largestFirst.size() - 1; count >= kFewestSamples && best.error > kExact; --count) {
    const Fitted tail = simplestFor(largestFirst.first(count), items, top);
    const bool isBold = tail.fit.order >= Order::Quadratic && tail.fit.order > best.fit.order;
    if (tail.error * kLeadOfTail < best.error && (!isBold || tail.error < kExact)) best = tail;
  }
  const Sample& next = largestFirst[1];
  // Two equal counts at the top of a steady line are a page that has only just filled.
  if (today.value == next.value && largestFirst.size() >= 2 + kFewestSamples) {
    const Fitted below = simplestFor(largestFirst.subspan(2), items, top);
    if (below.error < kClose && valueAt(below.fit, today.scale) > today.value)
      return {{Order::Constant, {today.value}}};
  }
  if (best.error > kExact && today.value == top && next.value > 0 &&
      std::log(today.value / next.value) > kSteepest * std::log(today.scale / next.scale) &&
      largestFirst[2].value < next.value * std::pow(largestFirst[2].scale / next.scale, kSteepest))
    return {{Order::Worse, {0, 0, 0, 0, 0, today.value}}, 1};
  const double fitted = valueAt(best.fit, today.scale);
  for (double& term : best.fit.terms) term *= fitted > 0 ? today.value / fitted : 0;
  return best;
}

double valueAt(const Fit& fit, double scale) {
  const auto terms = termsAt(scale);
  double value = 0;
  for (std::size_t i = 0; i < std::min(fit.terms.size(), terms.size()); ++i) value += fit.terms[i] * terms.at(i);
  return value;
}

void addTo(Fit& sum, const Fit& more) {
  sum.order = std::max(sum.order, more.order);
  sum.terms.resize(std::max(sum.terms.size(), more.terms.size()));
  for (std::size_t i = 0; i < more.terms.size(); ++i) sum.terms[i] += more.terms[i];
}

}  // namespace impact
