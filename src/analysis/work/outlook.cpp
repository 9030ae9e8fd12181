#include "analysis/work/outlook.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/work/fit.hpp"
#include "base/sort.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

/// A function is worth a fix now if it leads at this many times the data.
constexpr double kFarAhead = 100;
/// So many times a fit's error is lost with each factor of ten that it is extended by.
constexpr double kErrorPerDecade = 5;

/// More work goes at today's pace for about this long, and then the JIT has compiled it.
constexpr double kWarmUpMs = 1.5;

double scriptMsAt(const Growth& growth, double scale) {
  const double today = std::max(1.0, valueAt(growth.work, 1));
  const double more = std::max(0.0, valueAt(growth.work, scale) - today);
  const double warm = growth.msPerWork * more;
  return growth.ms + std::clamp(growth.ms * more / today, warm, warm + kWarmUpMs);
}

double nodeFactorAt(const Growth& growth, double scale) {
  return std::max(1.0, valueAt(growth.nodes, scale) / std::max(1.0, valueAt(growth.nodes, 1)));
}

}  // namespace

Outlook outlookOf(const Growth& growth, double scale) {
  const double spread = limit::kTimeSpread * std::pow(1 + (kErrorPerDecade * growth.doubt), std::log10(scale));
  const double ms = scriptMsAt(growth, scale);
  Outlook outlook{valueAt(growth.work, scale), ms, ms / spread, ms * spread, nodeFactorAt(growth, scale)};
  outlook.overflows = !growth.recursion.empty() && scale >= growth.overflowScale;
  for (const FunctionGrowth& function : growth.functions) {
    outlook.functions.push_back(&function);
    if (valueAt(function.work, scale) >= limit::kLeadingShare * outlook.work)
      outlook.order = std::max(outlook.order, function.work.order);
  }
  // Many small functions can grow together, none of them with a notable share.
  if (outlook.order == Order::Constant && outlook.work > (1 + limit::kLeadingShare) * valueAt(growth.work, 1))
    outlook.order = std::min(growth.work.order, Order::Linear);
  sortStably(outlook.functions, {}, [&](const FunctionGrowth* one) { return -valueAt(one->work, scale); });
  return outlook;
}

std::optional<double> scaleAtMs(const Growth& growth, double ms, double layoutMs) {
  // Finer than the two digits that are told.
  constexpr double kStepFactor = 1.01;
  double scale = 1;
  while (scale <= limit::kMaxScale) {
    if (scriptMsAt(growth, scale) + (layoutMs * nodeFactorAt(growth, scale)) >= ms) return scale;
    scale *= kStepFactor;
  }
  return std::nullopt;
}

std::vector<std::string> risingIn(const Growth& growth) {
  std::vector<std::string> names;
  if (!growth.through.empty() && growth.overflowScale <= kFarAhead) names.push_back(growth.recursion);
  for (const auto& [name, work] : growth.functions) {
    if (work.order >= Order::Quadratic &&
        valueAt(work, kFarAhead) >= limit::kLeadingShare * valueAt(growth.work, kFarAhead))
      names.push_back(name);
  }
  return names;
}

const Growth* risingWith(const std::vector<Growth>& growths, const std::string& function) {
  const auto found =
      std::ranges::find_if(growths, [&](const Growth& one) { return std::ranges::count(risingIn(one), function) > 0; });
  return found == growths.end() ? nullptr : &*found;
}

const Growth* growthOf(const std::vector<Growth>& growths, const std::string& action) {
  const auto found = std::ranges::find(growths, action, &Growth::action);
  return found == growths.end() ? nullptr : &*found;
}

std::vector<const Growth*> rankedAt(const std::vector<Growth>& growths, double scale) {
  std::vector<const Growth*> ranked;
  ranked.reserve(growths.size());
  for (const Growth& growth : growths) ranked.push_back(&growth);
  // By work, which unlike time gives one order in every run.
  sortStably(ranked, {}, [&](const Growth* one) {
    const bool isDire = one->work.order == Order::Worse || (!one->recursion.empty() && scale >= one->overflowScale);
    return std::pair(!isDire, one->obstacle.empty() ? -valueAt(one->work, scale) : 1);
  });
  return ranked;
}

}  // namespace impact
