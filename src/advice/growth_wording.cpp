#include "advice/growth_wording.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "analysis/work/fit.hpp"
#include "base/units.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

double twoDigitsOf(double number) {
  const double unit = number > 0 ? std::pow(10, std::floor(std::log10(number)) - 1) : 1;
  return std::round(number / unit) * unit;
}

std::string itemsAt(const Growth& growth, double scale) {
  return formatRoughly(scale * (growth.places.empty() ? 1 : growth.places.front().items));
}

std::string overflowSentence(const Growth& growth, double scale) {
  if (growth.recursion.empty()) return {};
  return fmt::format(
      "{} goes a call deeper for each item, and {} the stack at about {} to {} items, depending on the browser and its "
      "JIT.",
      growth.recursion, scale >= growth.overflowScale ? "overflows" : "would later overflow",
      itemsAt(growth, growth.overflowScale), itemsAt(growth, limit::kDeeperStacks * growth.overflowScale));
}

std::string lawSentence(const Growth& growth, Order order) {
  std::vector<std::string> places;
  places.reserve(growth.places.size());
  for (const auto& [name, items] : growth.places)
    places.push_back(fmt::format("`{}` ({} today)", name, counted(items, "item")));
  if (places.empty())
    return "That is all that can be told: data that is written in the code, or that came bit by bit, is not seen.";
  if (order == Order::Constant) return fmt::format("Its work hardly grows with {}.", fmt::join(places, " and "));
  return fmt::format("Its work grows as {} with {}.", titleOf(order), fmt::join(places, " and "));
}

std::string thresholdSentence(const Growth& growth, double layoutMs) {
  using std::string_view_literals::operator""sv;
  std::vector<std::string> parts;
  for (const auto& [time, name] : {std::pair(limit::kLongFrame, "a frame"sv), std::pair(limit::kNoticed, "100 ms"sv)}) {
    const std::optional<double> scale = scaleAtMs(growth, toMs(time), layoutMs);
    if (scale)
      parts.push_back(*scale <= 1 ? fmt::format("{} already", name)
                                  : fmt::format("{} at about {} items", name, itemsAt(growth, *scale)));
  }
  return parts.empty() || growth.places.empty()
             ? ""
             : fmt::format("It takes longer than {}.", fmt::join(parts, ", and than "));
}

std::string layoutSentence(const Growth& growth, const Outlook& outlook, std::optional<double> layoutMs) {
  const double nodes = valueAt(growth.nodes, 1);
  if (outlook.nodeFactor < 1 + limit::kLeadingShare) return {};
  const std::string sizes = fmt::format("The page would have about {} nodes, where it has {}.",
                                        formatRoughly(nodes * outlook.nodeFactor), formatRoughly(nodes));
  if (!layoutMs) return sizes + " Layout and painting grow with those, and come on top.";
  return fmt::format("{} Extended by that count alone, layout and painting would add about {}.", sizes,
                     formatRoughMs(*layoutMs * outlook.nodeFactor));
}

}  // namespace

std::string_view titleOf(Order order) {
  return std::array{"constant", "log n", "n", "n log n", "n²", "n³", "worse than n³"}.at(
      static_cast<std::size_t>(order));
}

std::string verdictAt(const Growth& growth, double scale) {
  const Outlook outlook = outlookOf(growth, scale);
  if (outlook.overflows) return "overflows";
  return growth.obstacle.empty() || growth.work.order == Order::Worse ? std::string(titleOf(outlook.order)) : "–";
}

std::string formatRoughly(double count) { return formatCount(std::llround(std::min(twoDigitsOf(count), 1e18))); }

std::string formatRoughMs(double ms) {
  const double rough = twoDigitsOf(ms);
  return rough >= 1000 ? formatNumber(rough / 1000) + " s" : formatTime(fromMs(rough));
}

GrowthWords wordsAt(const Growth& growth, double scale, std::optional<double> layoutMs) {
  GrowthWords words{.overflow = overflowSentence(growth, scale)};
  if (!growth.obstacle.empty()) {
    words.headline = fmt::format("No estimate for {}. {}", growth.action, growth.obstacle);
    return words;
  }
  const Outlook outlook = outlookOf(growth, scale);
  const std::string_view crash =
      scale >= limit::kDeeperStacks * growth.overflowScale ? "would crash. Otherwise it " : "may crash. Otherwise it ";
  words.headline = fmt::format("{}, {} {}would take about {} of script ({} to {}).",
                               scale > 1 ? fmt::format("At {}× the data", formatNumber(scale)) : "Today", growth.action,
                               outlook.overflows ? crash : "", formatRoughMs(outlook.ms),
                               formatRoughMs(outlook.leastMs), formatRoughMs(outlook.mostMs));
  if (growth.places.empty())
    words.headline = growth.action + " does not grow with any list in the flags, replies or port values.";
  words.law = lawSentence(growth, outlook.order);
  words.thresholds = thresholdSentence(growth, layoutMs.value_or(0));
  words.layout = layoutSentence(growth, outlook, layoutMs);
  return words;
}

std::string outlookFor(const Growth& growth, const std::string& function) {
  constexpr double kScale = 10;
  const auto own = std::ranges::find(growth.functions, function, &FunctionGrowth::name);
  if (own == growth.functions.end() || own->work.order < Order::Quadratic)
    return overflowSentence(growth, growth.overflowScale);
  return fmt::format("It gains little today, but {} grows as {}: at 10× the data it would be {} of the work of {}.",
                     function, titleOf(own->work.order),
                     formatShare(valueAt(own->work, kScale) / valueAt(growth.work, kScale)), growth.action);
}

}  // namespace impact
