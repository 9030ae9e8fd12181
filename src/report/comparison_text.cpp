#include "report/comparison_text.hpp"

#include <fmt/format.h>

#include "advice/comparison_wording.hpp"
#include "report/terminal.hpp"

namespace impact {
namespace {

std::vector<std::string> cellsOf(const Profile& profile, const Change& change, const terminal::Lines& rest) {
  std::string relative = (change.relative() > 0 ? "+" : "") + terminal::percent(change.relative());
  if (change.before == 0) relative = "new";
  if (change.after == 0 && change.before > 0) relative = "gone";
  terminal::Lines cells{terminal::amount(profile, change.before), terminal::amount(profile, change.after), relative,
                        std::string(verdictOf(change))};
  terminal::append(cells, rest);
  return cells;
}

}  // namespace

std::string writeComparisonText(const Profile& profile, const Comparison& comparison, std::size_t top) {
  terminal::Lines lines{changeSentence(profile, comparison)};
  for (const Hindsight& hindsight : comparison.hindsight) lines.push_back(hindsightSentence(hindsight));
  const auto addTable = [&](const terminal::Rows& rows) {
    lines.emplace_back();
    terminal::append(lines, terminal::table(rows));
  };

  terminal::Rows points{{"Before", "After", "Change", "", "Visits", "Point"}};
  for (const PointChange& one : comparison.points)
    points.push_back(
        cellsOf(profile, one.change, {fmt::format("{} → {}", one.visitsBefore, one.visitsAfter), one.name}));
  if (points.size() > 1) addTable(points);

  const std::string scope = comparison.point.empty() ? "" : ", in one visit of " + comparison.point;
  terminal::Rows functions{{"Before", "After", "Change", "", "Function" + scope}};
  for (const FunctionChange& one : comparison.functions) {
    if (!one.total.isNoise() && functions.size() <= top) functions.push_back(cellsOf(profile, one.total, {one.name}));
  }
  if (functions.size() > 1) {
    addTable(functions);
  } else {
    terminal::append(lines, {"", "No function changed by more than noise."});
  }
  return terminal::joined(lines);
}

}  // namespace impact
