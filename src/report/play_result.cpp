#include "report/play_result.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "advice/work_wording.hpp"
#include "base/json_text.hpp"
#include "base/markdown.hpp"
#include "base/sort.hpp"
#include "base/units.hpp"
#include "base/words.hpp"
#include "report/growth_report.hpp"
#include "report/terminal.hpp"

namespace impact {
namespace {

constexpr std::size_t kMaxActionRows = 25;
constexpr std::size_t kActionsBrokenDown = 3;
constexpr std::size_t kFunctionsShown = 5;
/// A smaller change is in the table, but not broken down.
constexpr double kLeastChangeBrokenDown = 0.005;

bool isCheck(const WorkTotals& totals) { return totals.builds.size() > 1; }
std::string workText(double work) { return formatCount(std::llround(work)); }
std::string msText(double ms) { return formatTime(fromMs(ms)); }

std::string playDifference(const WorkTotals& totals, Values values) {
  const std::string parting = partingSentence(totals, values);
  const std::string loss = lossSentence(totals, values);
  return parting + (parting.empty() || loss.empty() ? "" : " ") + loss;
}

std::string playHeadline(const WorkTotals& totals, Values values) {
  const std::string inputs = counted(static_cast<std::int64_t>(totals.inputs), "input");
  if (!totals.isSame()) return playDifference(totals, values);
  return isCheck(totals) ? fmt::format("The two builds behave the same, over {}.", inputs)
                         : fmt::format("Played {}.", inputs);
}

/// The actions with most work, and any other that is past the limit.
terminal::Rows actionRows(const WorkTotals& totals, double limit) {
  terminal::Rows rows{{"Visits", "Work", "Time", "Action"}};
  if (isCheck(totals))
    rows = {{"Visits", "Work before", "Work after", "Change", "Time before", "Time after", "Action"}};
  for (const auto& [name, visits, work, ms, functions] : totals.actions) {
    if (rows.size() > kMaxActionRows && !work.growsPast(limit)) continue;
    if (!isCheck(totals)) {
      rows.push_back({formatCount(visits), workText(work.before), msText(ms.before), name});
      continue;
    }
    rows.push_back({formatCount(visits), workText(work.before), workText(work.after), formatChange(work),
                    msText(ms.before), msText(ms.after), name});
  }
  return rows;
}

/// With two builds, those that grew past the limit, and then those that changed most in all.
std::vector<const ActionWork*> brokenDown(const WorkTotals& totals, double limit) {
  std::vector<const ActionWork*> chosen;
  for (const ActionWork& one : totals.actions) {
    const bool hasChanged = std::abs(one.work.difference()) > kLeastChangeBrokenDown * one.work.before;
    if (!isCheck(totals) || hasChanged || one.work.growsPast(limit)) chosen.push_back(&one);
  }
  sortStably(chosen, {}, [&](const ActionWork* one) {
    return std::pair(!one->work.growsPast(limit), -std::abs(one->work.difference()) * static_cast<double>(one->visits));
  });
  chosen.resize(std::min(chosen.size(), kActionsBrokenDown));
  return chosen;
}

terminal::Rows functionRows(const WorkTotals& totals, const ActionWork& action) {
  terminal::Rows rows{{"Work", "Share", "Function"}};
  if (isCheck(totals)) rows = {{"Work before", "Work after", "Change", "Function"}};
  for (const auto& [name, work] : action.functions | std::views::take(kFunctionsShown)) {
    if (!isCheck(totals)) {
      rows.push_back({workText(work.before), formatShare(work.before / action.work.before), name});
    } else if (work.difference() != 0) {
      rows.push_back({workText(work.before), workText(work.after), formatChange(work), name});
    }
  }
  return rows;
}

std::vector<std::string> notesOf(const WorkTotals& totals) {
  const std::size_t unlisted = totals.actions.size() - std::min(totals.actions.size(), kMaxActionRows);
  std::vector<std::string> notes{
      "Figures are for one visit. Work is exact. Time is that of playing, without layout, and varies from run to run."};
  if (!totals.growths.empty())
    notes.emplace_back(
        "Figures for more data are estimates: the tape was played on less, and each function's work was fitted and "
        "extended.");
  if (unlisted > 0) notes.emplace_back("Actions with less work are left out. `--json` has them all.");
  return notes;
}

std::string playText(const WorkTotals& totals, double limit) {
  terminal::Lines lines{playHeadline(totals, Values::Shown)};
  if (totals.actions.empty()) return terminal::joined(lines);
  lines.emplace_back();
  terminal::append(lines, terminal::table(actionRows(totals, limit)));
  if (totals.growths.empty()) {
    for (const ActionWork* action : brokenDown(totals, limit)) {
      terminal::append(lines, {"", action->name});
      terminal::append(lines, terminal::table(functionRows(totals, *action)));
    }
  } else {
    lines.emplace_back();
    terminal::append(lines, terminal::table(growthRows(totals)));
    terminal::append(lines, growthDetails(totals));
  }
  lines.emplace_back();
  terminal::append(lines, notesOf(totals));
  return terminal::joined(lines);
}

/// A name is the last column in a terminal, and the first here.
std::string nameFirst(terminal::Rows rows) {
  for (auto& row : rows) std::ranges::rotate(row, std::prev(row.end()));
  return markdownTable(rows, 1, rows.front().size());
}

std::string playMarkdown(const WorkTotals& totals, double limit, std::span<const std::string> grown) {
  std::vector<std::string> blocks{"**" + markdownWithCode(playHeadline(totals, Values::Withheld)) + "**\n"};
  if (!grown.empty()) {
    blocks.push_back(markdownText(fmt::format("Work grew by more than {}% in: {}.", formatNumber(100 * limit),
                                              fmt::join(grown, ", "))) +
                     "\n");
  }
  if (!totals.actions.empty()) blocks.push_back(nameFirst(actionRows(totals, limit)));
  if (!totals.growths.empty()) blocks.push_back(nameFirst(growthRows(totals)));
  for (const ActionWork* action : brokenDown(totals, limit)) {
    blocks.push_back("**" + markdownText(action->name) + "**\n");
    blocks.push_back(nameFirst(functionRows(totals, *action)));
  }
  for (const auto& sentences : {warningsOn(totals), notesOf(totals)}) {
    for (const std::string& sentence : sentences) blocks.push_back(markdownWithCode(sentence) + "\n");
  }
  return fmt::format("{}", fmt::join(blocks, "\n"));
}

void writeVerdict(JsonText& json, const WorkTotals& totals, std::span<const std::string> grown) {
  json.flag("same", totals.isSame());
  if (totals.isSame()) json.null("difference");
  if (!totals.isSame()) json.text("difference", playDifference(totals, Values::Shown));
  json.flag("plays", !totals.isLost());
  json.texts("grown", grown);
  if (totals.parting.difference == Difference::None) {
    json.null("parting");
    return;
  }
  const auto parting = json.object("parting");
  json.number("input", totals.partedAt.number);
  json.text("action", totals.partedAt.action);
  json.text("kind", wordOf(totals.parting.difference));
  json.text("where", totals.parting.where);
  json.text("before", totals.parting.before);
  json.text("after", totals.parting.after);
}

/// Without a scale, that of `play` has no times, so it is the same in every run.
std::string playJson(const WorkTotals& totals, std::span<const std::string> grown) {
  JsonText json;
  const auto figure = [&](std::string_view key, const BeforeAndAfter& both) {
    if (!isCheck(totals)) {
      json.number(key, both.before);
      return;
    }
    const auto object = json.object(key);
    json.number("before", both.before);
    json.number("after", both.after);
  };
  {
    const auto root = json.object();
    if (isCheck(totals)) writeVerdict(json, totals, grown);
    json.number("inputs", totals.inputs);
    json.texts("warnings", warningsOn(totals));
    const auto actions = json.array("actions");
    for (const ActionWork& action : totals.actions) {
      const auto object = json.object();
      json.text("name", action.name);
      json.number("visits", action.visits);
      figure("work", action.work);
      if (isCheck(totals)) figure("ms", action.ms);
      writeAtScale(json, totals, action);
      const auto functions = json.array("functions");
      for (const auto& [name, work] : action.functions) {
        const auto function = json.object();
        json.text("name", name);
        figure("work", work);
      }
    }
  }
  return json.result() + "\n";
}

}  // namespace

PlayResult playResultOf(const WorkTotals& totals, double limit) {
  std::vector<std::string> grown;
  for (const ActionWork& action : totals.actions) {
    if (totals.growsPast(action, limit)) grown.push_back(action.name);
  }
  const FixWorth worth = worthOfFix(totals);
  return {.json = playJson(totals, grown),
          .text = playText(totals, limit),
          .markdown = playMarkdown(totals, limit, grown),
          .warnings = warningsOn(totals),
          .loss = lossSentence(totals, Values::Shown),
          .difference = partingSentence(totals, Values::Shown),
          .grown = grown,
          .gain = gainSentence(worth),
          .drawback = drawbackSentence(worth)};
}

}  // namespace impact
