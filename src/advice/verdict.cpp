#include "advice/verdict.hpp"

#include <fmt/format.h>

#include "advice/crash_wording.hpp"
#include "advice/curve_wording.hpp"
#include "advice/finding_wording.hpp"
#include "advice/outcome_wording.hpp"
#include "advice/ranking.hpp"
#include "base/markdown.hpp"
#include "base/sort.hpp"
#include "base/units.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

struct PartNames {
  const char* key;
  const char* title;
  /// The part that a report counts it in.
  std::optional<Part> within;
};

constexpr std::array<PartNames, kPartCount> kPartNames{{{"inputDelay", "input delay"},
                                                        {"update", "update"},
                                                        {"view", "view"},
                                                        {"diff", "diff"},
                                                        {"patch", "patch"},
                                                        {"layout", "style and layout"},
                                                        {"paint", "paint"},
                                                        {"render", "rendering"},
                                                        {"network", "network"},
                                                        {"timers", "timers"},
                                                        {"scripts", "the page's scripts"},
                                                        {"frame", "waiting for a frame"},
                                                        {"download", "download", Part::Network},
                                                        {"parse", "parse and compile", Part::Scripts},
                                                        {"port", "waiting for a port", Part::Scripts},
                                                        {"constants", "top-level constants", Part::Update},
                                                        {"flags", "flags", Part::Update},
                                                        {"init", "init", Part::Update},
                                                        {"untold", "time that cannot be told", Part::Frame}}};

/// What follows a part's title.
std::string detailOf(const Profile& profile, const Breakdown& breakdown, Part part) {
  const auto costliest = [&](const auto& named) {
    return named.empty() ? "" : " (" + profile.text(named.front().first) + ")";
  };
  if (part == Part::Scripts) return costliest(breakdown.scripts);
  if (part == Part::Constants) return costliest(breakdown.constants);
  if (part == Part::Parse || part == Part::Download) return " (" + formatBytes(breakdown.scriptBytes) + " of Elm)";
  return part == Part::Layout && breakdown.forcedLayout > breakdown[part] / 2 ? " that a script forces" : "";
}

std::string timeSentence(const Profile& profile, const Action& action, const Breakdown& breakdown) {
  std::array<Part, kPartCount> order{};
  for (std::size_t i = 0; i < kPartCount; ++i) order.at(i) = static_cast<Part>(i);
  sortStably(order, std::greater{}, [&](Part part) { return breakdown[part]; });
  const auto describe = [&](Part part) {
    return fmt::format("{} {}{}", formatShare(ratio(breakdown[part], action.mean())), titleOf(part),
                       detailOf(profile, breakdown, part));
  };
  const bool isLoop = action.visits.front().inFrameLoop;
  return fmt::format(
      "{} takes {}{}: {}{}.", isLoop ? "A frame" : action.name, formatTime(action.mean()),
      action.background ? " in the background" : "", describe(order[0]),
      ratio(breakdown[order[1]], action.mean()) >= limit::kNotableShare ? ", " + describe(order[1]) : "");
}

std::string placeOf(const StoredFinding& finding) {
  return finding.file.empty() ? "" : fmt::format(" at {}:{}", finding.file, finding.line);
}

}  // namespace

std::string_view keyOf(Part part) { return kPartNames.at(static_cast<std::size_t>(part)).key; }

std::string_view titleOf(Part part) { return kPartNames.at(static_cast<std::size_t>(part)).title; }

std::optional<Part> partAround(Part part) { return kPartNames.at(static_cast<std::size_t>(part)).within; }

Verdict verdictOn(Analysis& analysis, const Action& action, bool withCurves, Deadline& deadline) {
  const Profile& profile = analysis.profile();
  Verdict verdict{timeSentence(profile, action, analysis.breakdown(action))};
  const auto findings = rankedFindingsOf(profile, action);
  if (!findings.empty() && !isHidden(*findings.front()) && !endsCrash(*findings.front())) {
    const StoredFinding& finding = *(verdict.finding = findings.front());
    verdict.saved = scaled(action.mean(), finding.actionGain);
    verdict.sentences += fmt::format(" {}: a fix{} saves {}{}.", finding.title, placeOf(finding),
                                     finding.proven ? "" : "at most ", formatTime(verdict.saved));
  } else if (withCurves && action.mean() > limit::kInstant) {
    const Point& point = mainPointOf(action, analysis.points());
    const bool isShared = !action.visits.front().inFrameLoop && point.visits.size() > action.visits.size();
    const Impact& impact = analysis.impact({.point = point.name, .action = isShared ? action.name : ""}, deadline);
    const auto advice = adviceFor(profile, point, impact, kCurveSteps / 2);
    if (advice.empty()) return verdict;
    verdict.function = advice.front().target;
    verdict.sentences += " " + advice.front().sentence;
    // A wait may be beyond the author's reach, so the best of the app's own functions follows it.
    if (impact.find(verdict.function)->isWait && advice.size() > 1 && !advice[1].isDecoy) {
      verdict.function = advice[1].target;
      verdict.sentences += " " + advice[1].sentence;
    }
  }
  return verdict;
}

std::string promptFor(Analysis& analysis, const Action& action, Deadline& deadline) {
  const Verdict verdict = verdictOn(analysis, action, true, deadline);
  std::string prompt = "Make this Elm app faster without changing what it does. elm-impact measured it:\n\n";
  for (const Crash& crash : analysis.crashes())
    prompt += markdownWithCode(explanationOf(analysis.profile(), crash)) + "\n\n";
  prompt += markdownWithCode(verdict.sentences) + "\n\n";
  const Breakdown& breakdown = analysis.breakdown(action);
  for (std::size_t i = 0; i < kPartCount; ++i) {
    if (breakdown.parts.at(i) > 0)
      prompt += fmt::format("- {}: {}\n", titleOf(static_cast<Part>(i)), formatTime(breakdown.parts.at(i)));
  }
  if (const StoredFinding* finding = verdict.finding) {
    for (const std::string& paragraph :
         {fmt::format("The waste is in {}{}. {}", finding->function, placeOf(*finding), finding->evidence),
          "The fix: " + fixOf(*finding), fmt::format("Expected: {}. {}", outcomeOf(*finding), certaintyOf(*finding))})
      prompt += "\n" + markdownWithCode(paragraph) + "\n";
    if (!finding->patch.empty()) prompt += "\n" + markdownDiff(finding->patch);
  } else if (const Name& name = analysis.profile().names[verdict.function]; !name.source.empty()) {
    prompt += "\n" + markdownText(fmt::format("{} is at {}.", name.text, name.source)) + "\n";
  }
  return prompt +
         "\nCheck the change on a tape of this use of the app, which File > Save a tape writes. Compile the app before "
         "and after it, and run `elm-impact check TAPE BEFORE.js AFTER.js`. It must say that the builds behave the "
         "same, "
         "and that the action's work fell.\n";
}

}  // namespace impact
