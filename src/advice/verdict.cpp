#include "advice/verdict.hpp"

#include <fmt/format.h>

#include "advice/curve_wording.hpp"
#include "advice/finding_wording.hpp"
#include "advice/inquiry.hpp"
#include "base/markdown.hpp"
#include "base/units.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

constexpr std::array<std::pair<const char*, const char*>, kPartCount> kPartNames{{{"inputDelay", "input delay"},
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
                                                                                  {"frame", "waiting for a frame"}}};

std::string timeSentence(const Profile& profile, const Action& action, const Breakdown& breakdown) {
  std::array<Part, kPartCount> order{};
  for (std::size_t i = 0; i < kPartCount; ++i) order.at(i) = static_cast<Part>(i);
  std::ranges::partial_sort(order, order.begin() + 2, std::greater{}, [&](Part part) { return breakdown[part]; });
  const auto describe = [&](Part part) {
    const bool named = part == Part::Scripts && !breakdown.scripts.empty();
    const bool forced = part == Part::Layout && breakdown.forcedLayout > breakdown[part] / 2;
    return fmt::format("{} {}{}", formatShare(ratio(breakdown[part], action.mean())), titleOf(part),
                       named ? " (" + profile.text(breakdown.scripts.front().first) + ")"
                             : std::string(forced ? " that a script forces" : ""));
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

std::string_view keyOf(Part part) { return kPartNames.at(static_cast<std::size_t>(part)).first; }

std::string_view titleOf(Part part) { return kPartNames.at(static_cast<std::size_t>(part)).second; }

Verdict verdictOn(Analysis& analysis, const Action& action, bool withCurves, Deadline& deadline) {
  const Profile& profile = analysis.profile();
  Verdict verdict{timeSentence(profile, action, analysis.breakdown(action))};
  const std::vector<const Point*> points = pointsOf(action, analysis.points());
  const auto saved = [](const StoredFinding* one) { return one != nullptr ? one->gain * one->beforeMs : 0; };
  for (const Point* point : points) {
    const auto findings = rankedFindingsAt(profile, point->name);
    if (!findings.empty() && saved(findings.front()) > saved(verdict.finding)) verdict.finding = findings.front();
  }
  if (const StoredFinding* finding = verdict.finding) {
    verdict.sentences += fmt::format(" {}: a fix{} saves {}{}.", finding->title, placeOf(*finding),
                                     finding->proven ? "" : "at most ", formatTime(fromMs(saved(finding))));
  } else if (withCurves && action.mean() > limit::kInstant) {
    const Point& longest = **std::ranges::max_element(points, {}, &Point::mean);
    const auto advice =
        adviceFor(profile, longest, analysis.impact({.point = longest.name}, deadline), kCurveSteps / 2);
    if (advice.empty()) return verdict;
    verdict.function = advice.front().target;
    verdict.sentences += " " + advice.front().sentence;
  }
  return verdict;
}

std::string promptFor(Analysis& analysis, const Action& action, Deadline& deadline) {
  const Verdict verdict = verdictOn(analysis, action, true, deadline);
  std::string prompt = "Make this Elm app faster without changing what it does. elm-impact measured it:\n\n" +
                       markdownWithCode(verdict.sentences) + "\n\n";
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
  return prompt + "\nTo check the change, run `elm-impact record` before and after it, and then `elm-impact diff`.\n";
}

}  // namespace impact
