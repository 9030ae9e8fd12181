#include "advice/spoken.hpp"

#include <fmt/format.h>

#include "advice/crash_wording.hpp"
#include "advice/finding_wording.hpp"
#include "advice/growth_wording.hpp"
#include "advice/outcome_wording.hpp"
#include "advice/ranking.hpp"
#include "advice/verdict.hpp"
#include "base/units.hpp"

namespace impact {

Spoken spokenOf(Analysis& analysis, Deadline& deadline) {
  constexpr std::size_t kSpokenActions = 5;
  constexpr double kSpokenScale = 10;
  Spoken spoken;
  for (const Crash& crash : analysis.crashes()) spoken.verdicts.push_back(explanationOf(analysis.profile(), crash));
  const std::vector<const Action*> actions = analysis.actions(deadline).ranked();
  for (const Action* action : actions | std::views::take(kSpokenActions))
    spoken.verdicts.push_back(verdictOn(analysis, *action, action == actions.front(), deadline).sentences);
  for (const Growth* growth : rankedAt(analysis.profile().growths, kSpokenScale) | std::views::take(kSpokenActions)) {
    const GrowthWords words = wordsAt(*growth, kSpokenScale);
    spoken.verdicts.push_back(fmt::format("{} {} {}", words.headline, words.overflow, words.law));
  }
  for (const StoredFinding* one : rankedFindings(analysis.profile())) {
    const std::string place = one->file.empty() ? "" : fmt::format(" It is at {}:{}.", one->file, one->line);
    spoken.findings.push_back({one->id,
                               one->title,
                               {outcomeOf(*one) + ". " + certaintyOf(*one), one->evidence, fixOf(*one) + place},
                               one->patch});
  }
  return spoken;
}

std::string aboutFunction(Analysis& analysis, const std::string& function, Deadline& deadline) {
  const Profile& profile = analysis.profile();
  const NameId name = profile.names.find(function).value_or(NameId::None);
  const FunctionTotals totals = name == NameId::None ? FunctionTotals{} : analysis.functions({}, deadline)[name];
  std::string text = function + "\n";
  text += totals.callsAreKnown() ? counted(totals.calls, "call") : "No call is in the recording";
  if (totals.total > 0) text += ", " + formatTime(totals.total) + " in all";
  if (const std::string& source = profile.names[name].source; !source.empty()) text += " · " + source;
  for (const StoredFinding* one : rankedFindings(profile, {})) {
    if (one->function == function || one->recipe.holder == function) text += "\n" + one->title + ": " + outcomeOf(*one);
  }
  return text;
}

}  // namespace impact
