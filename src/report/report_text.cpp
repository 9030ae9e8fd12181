#include "report/report_text.hpp"

#include <fmt/ranges.h>

#include "advice/aim.hpp"
#include "advice/crash_wording.hpp"
#include "advice/curve_wording.hpp"
#include "advice/finding_wording.hpp"
#include "advice/outcome_wording.hpp"
#include "advice/ranking.hpp"
#include "advice/reasons.hpp"
#include "advice/verdict.hpp"
#include "advice/warnings.hpp"
#include "analysis/causal/coz_curves.hpp"
#include "base/markdown.hpp"
#include "base/units.hpp"
#include "report/terminal.hpp"

namespace impact {
namespace {

using terminal::append;
using terminal::Lines;
using terminal::percent;
using terminal::Rows;
using Findings = std::vector<const StoredFinding*>;

/// The short report fits on a screen.
constexpr std::size_t kMaxLines = 60;
constexpr std::size_t kShownActions = 5;
constexpr std::size_t kShownOfEach = 3;
constexpr std::size_t kShownFunctions = 10;
constexpr std::size_t kShownCurves = 5;
constexpr double kShownShare = 0.02;
constexpr std::array kShownSpeedups{0.25, 0.5, 1.0};

template <typename Item>
std::vector<Item> firstOf(std::vector<Item> items, std::size_t count) {
  items.resize(std::min(items.size(), count));
  return items;
}

void appendSection(Lines& lines, const Lines& body) {
  append(lines, body);
  if (!body.empty()) lines.emplace_back();
}

std::string siteOf(const StoredFinding& finding) { return fmt::format("{}:{}", finding.file, finding.line); }

Lines linesOf(const StoredFinding& finding, const Findings& all) {
  const auto numberOf = [&](const std::string& id) {
    return std::ranges::find(all, id, &StoredFinding::id) - all.begin() + 1;
  };
  std::vector<std::ptrdiff_t> others;
  for (const std::string& id : finding.overlaps) {
    if (numberOf(id) <= std::ssize(all)) others.push_back(numberOf(id));
  }
  const std::string overlap = fmt::format(" It overlaps {}{}: their gains do not add up.", fmt::join(others, " and "),
                                          others.empty() ? "another" : "");
  Lines lines{
      fmt::format("{}. {} ({}{})", numberOf(finding.id), finding.title, finding.kind,
                  finding.file.empty() ? "" : ", " + siteOf(finding)),
      fmt::format("   {}. {}{}", outcomeOf(finding), certaintyOf(finding), finding.overlaps.empty() ? "" : overlap),
      "   " + finding.evidence, "   " + fixOf(finding)};
  if (!finding.patch.empty()) lines.push_back("   For the patch: elm-impact fix FILE --id " + finding.id);
  if (!finding.patchNote.empty()) lines.push_back("   " + finding.patchNote);
  return lines;
}

class ReportWriter {
 public:
  ReportWriter(Analysis& analysis, const ReportOptions& options)
      : analysis_(&analysis),
        profile_(&analysis.profile()),
        options_(&options),
        points_(options.points.value_or(Lines{})),
        actions_(analysis.actions(never_).ranked()),
        findings_(rankedFindings(*profile_, points_)) {}

  std::string summary() {
    Lines head;
    appendSection(head, firstOf(crashLines(), kShownOfEach));
    if (!actions_.empty()) {
      const Verdict verdict = verdictOn(*analysis_, *actions_.front(), true, never_);
      head.push_back(verdict.sentences);
      if (const Name& name = profile_->names[verdict.function]; name.isFunction() && !name.source.empty())
        head.push_back(fmt::format("{} is at {}.", profile_->text(verdict.function), name.source));
      head.emplace_back();
    }
    append(head, findingLines(leadingFindings()));
    appendSection(head, verificationLines());
    appendSection(head, searchNotes(leadingFindings(), kShownOfEach));
    if (!actions_.empty()) {
      Rows rows{{"Mean", "Visits", "Action"}};
      for (const Action* action : firstOf(actions_, kShownActions)) {
        rows.push_back({amount(action->mean()), std::to_string(action->periods),
                        action->name + (action->background ? " (background)" : "")});
      }
      append(head, {actions_.front()->name + ": " + partsText(*actions_.front()), ""});
      appendSection(head, terminal::table(rows));
    }
    appendSection(head, lazyLines());
    append(head, functionLines(kShownFunctions));
    // A Coz file has points, and nothing else.
    if (actions_.empty()) append(head, pointLines(kShownCurves));

    Lines tail{""};
    for (const std::string& warning : firstOf(warnings(), kShownOfEach)) tail.push_back("Warning: " + warning);
    tail.emplace_back("--full gives every action, finding, function, point and warning.");
    return terminal::joined(firstOf(head, kMaxLines - tail.size())) + terminal::joined(tail);
  }

  std::string full() {
    Lines verdicts;
    for (const Action* action : actions_)
      verdicts.push_back(verdictOn(*analysis_, *action, verdicts.size() < kShownActions, never_).sentences);
    Lines lines;
    appendSection(lines, crashLines());
    appendSection(lines, verdicts);
    append(lines, findingLines(findings_));
    appendSection(lines, searchNotes(findings_, SIZE_MAX));
    append(lines, functionLines(options_->top));
    append(lines, pointLines(std::min(options_->top, kShownCurves)));
    if (!warnings().empty()) lines.emplace_back();
    for (const std::string& warning : warnings()) lines.push_back("Warning: " + warning);
    return terminal::joined(lines);
  }

  std::string markdown() {
    std::string text = "## elm-impact\n";
    const auto paragraph = [&](const std::string& start, const std::string& sentence) {
      text += "\n" + start + markdownWithCode(sentence) + "\n";
    };
    for (const std::string& crash : crashLines()) paragraph("", crash);
    if (!actions_.empty()) {
      paragraph("", verdictOn(*analysis_, *actions_.front(), true, never_).sentences);
      Rows rows{{"Action", "Mean", "Visits", "Where it goes"}};
      for (const Action* action : firstOf(actions_, kShownActions))
        rows.push_back({action->name, amount(action->mean()), std::to_string(action->periods), partsText(*action)});
      text += "\n" + markdownTable(rows, 1, 3);
    }
    for (const StoredFinding* one : leadingFindings()) {
      paragraph("### ", one->title);
      paragraph("", fmt::format("{}{}. {} {} {}", one->file.empty() ? "" : siteOf(*one) + ". ", outcomeOf(*one),
                                certaintyOf(*one), one->evidence, fixOf(*one)));
      if (!one->patch.empty()) text += "\n" + markdownDiff(one->patch);
      if (!one->patchNote.empty()) paragraph("", one->patchNote);
    }
    Rows rows{{"Function", "Self", "Total"}};
    for (const NameId id : firstOf(functionNames(), kShownFunctions))
      rows.push_back({profile_->names[id].text, amount(functions()[id].self), amount(functions()[id].total)});
    text += "\n" + markdownTable(rows, 1, 3);
    for (const std::string& warning : warnings()) paragraph("> ", warning);
    return text;
  }

 private:
  [[nodiscard]] std::string amount(Time time) const { return terminal::amount(*profile_, static_cast<double>(time)); }
  const FunctionTable& functions() { return analysis_->functions({}, never_); }
  Lines warnings() { return warningsFor(*profile_, functions()); }
  [[nodiscard]] bool wants(const std::string& point) const {
    return points_.empty() || std::ranges::count(points_, point) > 0;
  }

  Lines crashLines() {
    Lines lines;
    for (const Crash& crash : analysis_->crashes()) lines.push_back(explanationOf(*profile_, crash));
    return lines;
  }

  /// The first few, with the one that the verdict names among them.
  Findings leadingFindings() {
    Findings leading = firstOf(findings_, kShownOfEach);
    const StoredFinding* named =
        actions_.empty() ? nullptr : verdictOn(*analysis_, *actions_.front(), false, never_).finding;
    if (named == nullptr || leading.empty()) return leading;
    // Its figures must be those of that action, where another gains more from it.
    const auto same = std::ranges::find(leading, named->id, &StoredFinding::id);
    (same != leading.end() ? *same : leading.back()) = named;
    return leading;
  }

  std::vector<NameId> functionNames() {
    std::vector<NameId> names = functions().names();
    std::erase_if(names, [&](NameId id) { return !profile_->names[id].isFunction(); });
    return names;
  }

  std::string partsText(const Action& action) {
    Lines parts;
    for (std::size_t i = 0; i < kPartCount; ++i) {
      const Time time = analysis_->breakdown(action).parts.at(i);
      const auto part = static_cast<Part>(i);
      if (time > 0 && ratio(time, action.mean()) >= kShownShare)
        parts.push_back(fmt::format("{} {}", partAround(part) || part == Part::InputDelay ? titleOf(part) : keyOf(part),
                                    amount(time)));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  [[nodiscard]] Lines findingLines(const Findings& findings) const {
    Lines lines;
    for (const StoredFinding* finding : findings) appendSection(lines, linesOf(*finding, findings));
    return lines;
  }

  [[nodiscard]] Lines searchNotes(const Findings& findings, std::size_t mostObstacles) const {
    Lines obstacles;
    bool hasLooked = false;
    for (const Inspection& one : profile_->inspections) {
      if (!wants(one.point)) continue;
      hasLooked |= one.obstacle.empty();
      if (!one.obstacle.empty()) obstacles.push_back(one.point + " was not inspected. " + one.obstacle);
    }
    Lines notes(findings.empty() && hasLooked ? 1 : 0, "No wasted work was found.");
    append(notes, passedOverLines(*profile_, points_));
    append(notes, firstOf(obstacles, mostObstacles));
    if (findings.empty() && points_.empty()) {
      Deadline never = Deadline::never();
      const std::string others = notInspectedIn(*analysis_, analysis_->actions(never));
      if (!others.empty()) notes.push_back(others);
    }
    return notes;
  }

  [[nodiscard]] Lines verificationLines() const {
    Lines lines;
    const std::span all(profile_->verifications);
    for (const Verification& one : all.last(std::min(all.size(), kShownOfEach))) {
      lines.push_back(fmt::format("Verified: {} {} quicker gains {} {} ({} to {}; predicted {}).", one.function,
                                  percent(one.speedup), one.point, percent(one.measured), percent(one.low),
                                  percent(one.high), percent(one.predicted)));
    }
    return lines;
  }

  Lines lazyLines() {
    Lines lines;
    for (const LazyTally& one : functions().lazy()) {
      if (one.misses == 0) continue;
      lines.push_back(fmt::format("Lazy {} missed {} of {} times, for {}.", profile_->names[one.function].text,
                                  one.misses, one.hits + one.misses, amount(one.missTime)));
    }
    return firstOf(lines, kShownOfEach);
  }

  Lines functionLines(std::size_t top) {
    const std::vector<NameId> names = functionNames();
    const Capture capture = profile_->conditions.capture;
    Lines lines{fmt::format("Capture: {}. {} functions, in a total of {}.", nameOf(capture), names.size(),
                            amount(functions().busy()))};
    Rows rows{{"Self", "Total", "Calls", "Function"}};
    for (const NameId id : firstOf(names, top)) {
      const FunctionTotals totals = functions()[id];
      const std::string& source = profile_->names[id].source;
      const std::string placed = fmt::format("{} ({})", profile_->text(id), source);
      const bool fits = !source.empty() && capture != Capture::Imported && placed.size() <= terminal::kMaxNameWidth;
      rows.push_back({totals.isTimed() ? amount(totals.self) : "–", totals.isTimed() ? amount(totals.total) : "–",
                      totals.callsAreKnown() ? formatCount(totals.calls) : "–", fits ? placed : profile_->text(id)});
    }
    if (rows.size() == 1) return lines;
    lines.emplace_back();
    append(lines, terminal::table(rows));
    return lines;
  }

  static void appendPoint(Lines& lines, const std::string& heading, const Lines& sentences, Rows gains) {
    append(lines, {"", heading});
    for (const std::string& sentence : sentences) lines.push_back("  " + sentence);
    if (gains.empty()) return;
    gains.insert(gains.begin(), {"1.33× faster", "2× faster", "free", "Gain if this were"});
    append(lines, terminal::table(gains));
  }

  [[nodiscard]] Rows gainsOf(const Impact& impact, std::size_t top) const {
    Rows rows;
    for (const Curve& curve : impact.curves()) {
      if (!profile_->names[curve.target].isFunction() || rows.size() == top) continue;
      auto& row = rows.emplace_back();
      for (const double speedup : kShownSpeedups) {
        const CurvePoint& at = curve.points.at(static_cast<std::size_t>(speedup * kCurveSteps));
        row.push_back(percent(at.gain) + (at.margin ? fmt::format(" ±{:.1f}", 100 * (at.gain - at.low())) : ""));
      }
      row.push_back(profile_->text(curve.target));
    }
    return rows;
  }

  [[nodiscard]] Rows gainsOf(const CozPoint& point, std::size_t top) const {
    Rows rows;
    for (const CozCurve& curve : point.curves | std::views::take(top)) {
      auto& row = rows.emplace_back(kShownSpeedups.size(), "–");
      for (const auto& [speedup, gain] : curve.points) {
        for (std::size_t i = 0; i < kShownSpeedups.size(); ++i) {
          if (speedup == kShownSpeedups.at(i)) row[i] = percent(gain);
        }
      }
      row.push_back(profile_->text(curve.line));
    }
    return rows;
  }

  Lines pointLines(std::size_t top) {
    Lines lines;
    const auto headingOf = [&](const std::string& name, bool isLatency, std::int64_t visits, Time mean) {
      return fmt::format("{}: {}, {}, mean {}", name, isLatency ? "latency" : "throughput", counted(visits, "visit"),
                         amount(mean));
    };
    for (const Point& point : analysis_->points().all()) {
      if (!wants(point.name)) continue;
      const PointStats stats = analysis_->stats(point, kAllTime, never_);
      const Impact& impact = analysis_->impact({point.name, options_->basis, kAllTime}, never_);
      Lines sentences;
      for (const Advice& advice : adviceFor(*profile_, point, impact, kCurveSteps / 2))
        sentences.push_back(advice.sentence);
      append(sentences, caveatsFor(*profile_, point, impact));
      const auto visits = static_cast<std::int64_t>(stats.count) + (point.origin == PointOrigin::Progress ? 1 : 0);
      appendPoint(lines,
                  headingOf(point.name, !point.isThroughput(), visits, stats.mean) + ", p95 " + amount(stats.p95),
                  sentences, gainsOf(impact, top));
      analysis_->trim();
    }
    for (const CozPoint& point : cozPoints(*profile_)) {
      if (!wants(profile_->text(point.name))) continue;
      appendPoint(
          lines,
          headingOf(profile_->text(point.name), point.latency, std::llround(point.visits), std::llround(point.mean)),
          point.caveats, gainsOf(point, top));
    }
    return lines;
  }

  Deadline never_ = Deadline::never();
  Analysis* analysis_;
  const Profile* profile_;
  const ReportOptions* options_;
  Lines points_;
  std::vector<const Action*> actions_;
  Findings findings_;
};

}  // namespace

std::string writeReportText(Analysis& analysis, const ReportOptions& options, ReportStyle style) {
  Deadline never = Deadline::never();
  analysis.update(never);
  ReportWriter writer(analysis, options);
  if (style == ReportStyle::Markdown) return writer.markdown();
  return style == ReportStyle::Full ? writer.full() : writer.summary();
}

std::string writePatchText(const StoredFinding& finding) {
  Lines comments{fmt::format("# {}: {}. {}.", finding.id, finding.title, outcomeOf(finding))};
  if (finding.patch.empty()) comments.push_back("# There is no patch for this. " + fixOf(finding));
  if (!finding.patch.empty() && !finding.changes.empty())
    comments.push_back("# This changes the app. " + finding.changes);
  if (!finding.patchNote.empty()) comments.push_back("# " + finding.patchNote);
  return terminal::joined(comments) + finding.patch + "\n";
}

}  // namespace impact
