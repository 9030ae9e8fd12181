#include "report/growth_report.hpp"

#include <fmt/format.h>

#include <ranges>

#include "advice/growth_wording.hpp"
#include "advice/work_wording.hpp"
#include "analysis/work/fit.hpp"
#include "base/units.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

constexpr std::size_t kGrowthRows = 25;
constexpr std::size_t kGrowthsDetailed = 3;
constexpr std::size_t kGrowingFunctionsShown = 4;

/// Both axes are logarithmic, so that the measured sizes have room and a power is a straight line.
terminal::Lines plotOf(const Growth& growth, double scale) {
  constexpr int kColumns = 56;
  constexpr int kRows = 8;
  const double smallest = growth.measured.back().scale;
  const double least = std::max(1.0, std::ranges::min(growth.measured, {}, &MeasuredWork::work).work);
  const double most = std::max(2 * least, valueAt(growth.work, scale));
  const auto cellOf = [](double value, double from, double to, int cells) {
    return static_cast<std::size_t>(std::clamp<long>(
        std::lround(std::log(std::max(value, from) / from) / std::log(to / from) * (cells - 1)), 0, cells - 1));
  };
  terminal::Lines grid(kRows, std::string(kColumns, ' '));
  const auto mark = [&](double size, double work, char sign) {
    grid[kRows - 1 - cellOf(work, least, most, kRows)][cellOf(size, smallest, scale, kColumns)] = sign;
  };
  for (int column = 0; column < kColumns; ++column) {
    const double size = smallest * std::pow(scale / smallest, static_cast<double>(column) / (kColumns - 1));
    mark(size, valueAt(growth.work, size), '.');
  }
  for (const auto& [size, work] : growth.measured) mark(size, work, 'o');
  for (std::size_t row = 0; row < grid.size(); ++row) {
    grid[row].erase(grid[row].find_last_not_of(' ') + 1);
    grid[row] = fmt::format("{:>15} |{}",
                            row == 0 ? formatRoughly(most) : (row == kRows - 1 ? formatRoughly(least) : ""), grid[row]);
  }
  const double items = growth.places.front().items;
  grid.push_back(fmt::format("{:>15}  {:<8}{:^36}{:>12}", "work", formatRoughly(smallest * items),
                             "o measured   . fitted", formatRoughly(scale * items) + " items"));
  return grid;
}

void writeOutlook(JsonText& json, const Growth& growth, double scale) {
  const Outlook outlook = outlookOf(growth, scale);
  const double items = growth.places.empty() ? double{NAN} : growth.places.front().items;
  const auto figure = [&](std::string_view key, double value) {
    json.number(key, growth.obstacle.empty() ? value : NAN);
  };
  figure("work", outlook.work);
  figure("ms", outlook.ms);
  figure("leastMs", outlook.leastMs);
  figure("mostMs", outlook.mostMs);
  figure("nodes", outlook.nodeFactor * valueAt(growth.nodes, 1));
  figure("itemsAtFrame", items * scaleAtMs(growth, toMs(limit::kLongFrame)).value_or(NAN));
  figure("itemsAt100Ms", items * scaleAtMs(growth, toMs(limit::kNoticed)).value_or(NAN));
  const auto textOrNull = [&](std::string_view key, std::string_view text) {
    if (text.empty()) json.null(key);
    if (!text.empty()) json.text(key, text);
  };
  textOrNull("growth", growth.obstacle.empty() ? titleOf(outlook.order) : "");
  textOrNull("function", outlook.functions.empty() ? growth.recursion : outlook.functions.front()->name);
  textOrNull("overflows", outlook.overflows ? growth.recursion : "");
  textOrNull("fix", growth.fix);
  if (!growth.recursion.empty()) {
    const auto recursion = json.object("recursion");
    json.text("function", growth.recursion);
    json.number("leastItems", std::round(items * growth.overflowScale));
    json.number("mostItems", std::round(items * growth.overflowScale * limit::kDeeperStacks));
  }
  {
    const auto list = json.array("growsWith");
    for (const DataPlace& place : growth.places) {
      const auto object = json.object();
      json.text("place", place.name);
      json.number("items", place.items);
    }
  }
  {
    const auto list = json.array("measured");
    for (const MeasuredWork& one : growth.measured) {
      const auto object = json.object();
      json.number("scale", one.scale);
      json.number("work", one.work);
    }
  }
  const auto list = json.array("functions");
  for (const FunctionGrowth* function : outlook.functions) {
    const auto object = json.object();
    json.text("name", function->name);
    json.text("growth", titleOf(function->work.order));
    figure("work", valueAt(function->work, scale));
  }
}

}  // namespace

terminal::Rows growthRows(const WorkTotals& totals) {
  const bool isPair = totals.growths.size() > 1;
  const std::string at = fmt::format(" at {}×", formatNumber(totals.scale));
  terminal::Rows rows{{"Grows as", "Work" + at, "Script" + at, "Action"}};
  if (isPair) rows = {{"Grew as", "Grows as", "Before" + at, "After" + at, "Change", "Action"}};
  const auto orderOf = [&](const Growth* growth) { return growth != nullptr ? verdictAt(*growth, totals.scale) : "–"; };
  for (const Growth* growth : rankedAt(totals.growths.back().all, totals.scale) | std::views::take(kGrowthRows)) {
    const Outlook outlook = outlookOf(*growth, totals.scale);
    const auto ifKnown = [](bool isKnown, const std::string& text) { return isKnown ? text : "–"; };
    if (!isPair) {
      const bool isKnown = growth->obstacle.empty();
      rows.push_back({orderOf(growth), ifKnown(isKnown, formatRoughly(outlook.work)),
                      ifKnown(isKnown, formatRoughMs(outlook.ms)), growth->action});
      continue;
    }
    const std::optional<BeforeAndAfter> work = totals.workAtScale(growth->action);
    const BeforeAndAfter both = work.value_or(BeforeAndAfter{});
    rows.push_back({orderOf(growthOf(totals.growths.front().all, growth->action)), orderOf(growth),
                    ifKnown(work.has_value(), formatRoughly(both.before)),
                    ifKnown(work.has_value(), formatRoughly(both.after)), ifKnown(work.has_value(), formatChange(both)),
                    growth->action});
  }
  return rows;
}

terminal::Lines growthDetails(const WorkTotals& totals) {
  terminal::Lines lines;
  std::size_t detailed = 0;
  for (const Growth* growth : rankedAt(totals.growths.back().all, totals.scale) | std::views::take(kGrowthRows)) {
    const bool hasFigures = growth->obstacle.empty();
    const bool isNews = !hasFigures || (!growth->places.empty() && ++detailed <= kGrowthsDetailed);
    if (!isNews && growth->recursion.empty() && growth->fix.empty()) continue;
    const GrowthWords words = wordsAt(*growth, totals.scale);
    lines.emplace_back();
    for (const std::string& sentence :
         {words.headline, words.overflow, words.law, words.thresholds, words.layout, growth->fix}) {
      if (!sentence.empty()) lines.push_back(sentence);
    }
    if (!hasFigures || growth->places.empty()) continue;
    const Outlook outlook = outlookOf(*growth, totals.scale);
    terminal::Rows rows{{"Today", "Then", "Grows as", "Function"}};
    for (const FunctionGrowth* function : outlook.functions | std::views::take(kGrowingFunctionsShown)) {
      rows.push_back({formatShare(valueAt(function->work, 1) / valueAt(growth->work, 1)),
                      formatShare(valueAt(function->work, totals.scale) / outlook.work),
                      std::string(titleOf(function->work.order)), function->name});
    }
    terminal::append(lines, terminal::table(rows));
    terminal::append(lines, plotOf(*growth, totals.scale));
  }
  return lines;
}

void writeAtScale(JsonText& json, const WorkTotals& totals, const ActionWork& action) {
  std::vector<const Growth*> sides;
  for (const Growths& growths : totals.growths) {
    const Growth* growth = growthOf(growths.all, action.name);
    if (growth == nullptr) return;
    if (!growth->obstacle.empty() && (sides.empty() || sides.front()->obstacle.empty()))
      json.text("noEstimate", growth->obstacle);
    sides.push_back(growth);
  }
  if (std::ranges::none_of(sides, [](const Growth* one) { return one->obstacle.empty() || !one->recursion.empty(); }))
    return;
  const auto atScale = json.object("atScale");
  if (sides.size() == 1) {
    writeOutlook(json, *sides.front(), totals.scale);
    return;
  }
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const auto object = json.object(side == 0 ? "before" : "after");
    writeOutlook(json, *sides[side], totals.scale);
  }
}

}  // namespace impact
