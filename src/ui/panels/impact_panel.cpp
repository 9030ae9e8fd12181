#include "ui/panels/impact_panel.hpp"

#include <fmt/format.h>

#include "advice/curve_wording.hpp"
#include "base/units.hpp"
#include "ui/widgets/table.hpp"
#include "ui/widgets/visit_timelines.hpp"

namespace impact::ui {
namespace {

constexpr std::array kListings{"Functions", "Modules", "Phases", "Waits"};
constexpr float kLeastPlotHeight = 170;
constexpr float kLeastSideBySide = 470;
constexpr double kSameGain = 0.01;

std::string summaryOf(const Point& point, const PointStats& stats) {
  const std::string times = fmt::format("mean {} · p95 {}", formatTime(stats.mean), formatTime(stats.p95));
  if (point.origin != PointOrigin::Frames) {
    return fmt::format("{} · {} · {}", point.name, counted(static_cast<std::int64_t>(stats.count), "time"), times);
  }
  return fmt::format("frames · {:.0f} fps · {} miss the budget · {}", ratio(kSecond, stats.mean),
                     formatShare(stats.missedShare()), times);
}

Interval rangeOrEmpty(Interval range) { return range == kAllTime ? Interval{} : range; }

std::size_t stepOf(const Context& context) { return static_cast<std::size_t>(context.view.step); }

/// An experiment is about one function's total time, for one point and range.
bool isAbout(const Verification& experiment, const Impact& impact, const std::string& function) {
  const ImpactQuery& query = impact.query();
  return query.basis == Basis::Total && experiment.point == query.point && experiment.function == function &&
         Interval{fromMs(experiment.startMs), fromMs(experiment.endMs)} == rangeOrEmpty(query.range);
}

std::vector<Verification> proofsOf(const Impact& impact, const std::string& function) {
  std::vector<Verification> proofs = impact.profile().verifications;
  std::erase_if(proofs, [&](const Verification& proof) { return !isAbout(proof, impact, function); });
  return proofs;
}

}  // namespace

void ImpactPanel::draw(Context& context) {
  Painter& painter = context.painter;
  const Point* point = context.point();
  if (const std::string& chosen = context.view.selection.point; point == nullptr && !chosen.empty()) {
    painter.empty(chosen + " has not happened yet", "Do it again in the app, or choose another Msg above.");
    return;
  }
  if (point == nullptr && context.host.file != nullptr) {
    painter.empty("No curves in this file",
                  "Curves need tasks and their causes, which only elm-impact's own files hold, or Coz's experiments. "
                  "See the Flame graph and Functions panels.");
    return;
  }
  if (point == nullptr) {
    painter.empty("Use the app",
                  "Type, click or scroll in it. After one message, this panel tells you what to make faster, and what "
                  "you would gain.");
    return;
  }
  const Interval range = context.view.selection.range;
  Impact& impact = context.analysis.impact({point->name, context.view.basis, range, {}}, context.deadline);
  std::vector<std::string> caveats = caveatsFor(context.profile(), *point, impact);
  if (impact.visits() == 0) {
    painter.empty("No curves for " + point->name + " yet", caveats.front());
    return;
  }
  const PointStats& stats = context.analysis.stats(*point, range, context.deadline);
  const std::vector<const Curve*> curves = listed(context, impact);
  const Subject subject = subjectOf(context, *point, impact, curves);

  sentences(context, *point, impact, subject);
  // Until both have caught up with the recording, the summary would be of other visits than the sentences are.
  painter.muted(context.deadline.cutShort() ? point->name + " · analysing…" : summaryOf(*point, stats));
  if (subject.curve != nullptr && subject.curve->reordersFrom.value_or(kCurveSteps + 1) <= stepOf(context)) {
    caveats.push_back(reorderingCaveat(*subject.curve));
  }
  painter.pushFont(Font::Small);
  for (const std::string& caveat : caveats) painter.paragraph(caveat, context.theme().orange);
  ImGui::PopFont();
  controls(context, *point, subject);
  verification(context, subject);

  const auto& colors = context.theme().series;
  std::vector<PlottedCurve> plotted;
  if (subject.curve != nullptr) plotted.push_back(PlottedCurve::of(*subject.curve, subject.name, colors.front()));
  for (const Curve* curve : curves) {
    if (plotted.size() == colors.size()) break;
    // A chain of callers has one curve many times over, and only the last drawn would show.
    const auto hides = [&](const PlottedCurve& other) {
      return std::abs(other.nearest(1).value.gain - curve->best()) < kSameGain &&
             std::abs(other.nearest(0.5).value.gain - curve->gainAt(0.5)) < kSameGain;
    };
    if (std::ranges::none_of(plotted, hides))
      plotted.push_back(PlottedCurve::of(*curve, context.profile().text(curve->target), colors.at(plotted.size())));
  }
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const bool stacked = room.x < painter.px(kLeastSideBySide);
  const float height = std::max(painter.px(kLeastPlotHeight), stacked ? 0 : room.y - painter.px(kVisitTimelinesHeight));
  drawCurvePlot(context, {stacked ? room.x : std::floor(room.x * 0.48F), height}, plotted,
                proofsOf(*subject.impact, subject.name), context.view.step);
  if (!stacked) ImGui::SameLine();
  ranking(context, curves, plotted, {ImGui::GetContentRegionAvail().x, height});
  drawVisitTimelines(context, *subject.impact, point->visits[stats.typical],
                     subject.curve != nullptr ? subject.curve->target : NameId::None, speedupAt(stepOf(context)),
                     colors.front());
}

std::vector<const Curve*> ImpactPanel::listed(const Context& context, const Impact& impact) {
  const auto listingOf = [](const Name& name) {
    if (name.isFunction()) return Ranked::Functions;
    if (name.kind == NameKind::Module) return Ranked::Modules;
    return name.kind == NameKind::Phase ? Ranked::Phases : Ranked::Waits;
  };
  std::vector<const Curve*> curves;
  for (const Curve& curve : impact.curves()) {
    if (listingOf(context.profile().names[curve.target]) == context.view.ranked) curves.push_back(&curve);
  }
  return curves;
}

ImpactPanel::Subject ImpactPanel::subjectOf(Context& context, const Point& point, Impact& impact,
                                            std::span<const Curve* const> curves) {
  const Profile& profile = context.profile();
  if (!context.view.together.empty()) {
    ImpactQuery query = impact.query();
    query.group = context.view.together;
    query.group.push_back(context.view.target);
    Impact& together = context.analysis.impact(query, context.deadline);
    const std::string rest = context.view.together.size() == 1 ? profile.text(context.view.together.front())
                                                               : fmt::format("{} others", context.view.together.size());
    return {&together, together.find(kGroup), profile.text(context.view.target) + " and " + rest};
  }
  const Curve* curve = impact.find(context.view.target);
  if (curve == nullptr) {
    const std::vector<Advice> advice = adviceFor(profile, point, impact, stepOf(context));
    if (!advice.empty()) curve = impact.find(advice.front().target);
  }
  if (curve == nullptr && !curves.empty()) curve = curves.front();
  return {&impact, curve, curve != nullptr ? profile.text(curve->target) : ""};
}

void ImpactPanel::sentences(Context& context, const Point& point, const Impact& impact, const Subject& subject) {
  Painter& painter = context.painter;
  const Profile& profile = context.profile();
  std::vector<Advice> advice = adviceFor(profile, point, impact, stepOf(context));
  if (subject.curve != nullptr) {
    const auto own = std::ranges::find(advice, subject.curve->target, &Advice::target);
    if (own == advice.end()) {
      advice.insert(advice.begin(),
                    {subject.curve->target, predictionSentence(profile, point, *subject.impact, *subject.curve,
                                                               subject.name, stepOf(context))});
    } else {
      std::rotate(advice.begin(), own, own + 1);
    }
  }
  if (context.view.target != NameId::None && impact.find(context.view.target) == nullptr) {
    painter.paragraph(whyNoCurve(profile, point, context.view.target), context.theme().muted);
  }
  for (const Advice& one : advice) {
    painter.pushFont(&one == advice.data() ? Font::Large : Font::Regular);
    painter.paragraph(one.sentence, one.isDecoy ? context.theme().orange : 0);
    ImGui::PopFont();
    if (&one == advice.data() || !ImGui::IsItemHovered()) continue;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) context.view.choose(one.target);
  }
}

void ImpactPanel::controls(Context& context, const Point& point, const Subject& subject) {
  Painter& painter = context.painter;
  painter.slider("(speed-up slider)", context.view.step, kCurveSteps, painter.px(130));
  ImGui::SameLine();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::Dummy({painter.px(124), ImGui::GetFrameHeight()});
  painter.label({at, ImGui::GetItemRectMax()},
                formatShare(speedupAt(stepOf(context))) + ": " + formatSpeedup(speedupAt(stepOf(context))),
                context.theme().text);
  bool selfOnly = context.view.basis == Basis::Self;
  if (painter.toggle("Self time only", selfOnly)) context.view.basis = selfOnly ? Basis::Self : Basis::Total;
  painter.explain("Speed up only the function's own code, not what it calls");

  if (context.host.verifying >= 0) {
    if (painter.flowButton("Cancel")) painter.send(command::CancelVerify{});
    return;
  }
  if (context.host.file != nullptr) return;
  const bool possible = subject.curve != nullptr && subject.curve->target != kGroup && !selfOnly &&
                        context.view.step > 0 && context.profile().names[subject.curve->target].isFunction();
  ImGui::BeginDisabled(!possible);
  const Interval range = rangeOrEmpty(context.view.selection.range);
  if (painter.flowButton("Verify", possible))
    painter.send(
        command::Verify{point.name, subject.name, speedupAt(stepOf(context)), toMs(range.start), toMs(range.end)});
  ImGui::EndDisabled();
  painter.explain(possible
                      ? "Run the recorded messages again, off to the side, and time them with and without the function"
                      : "An experiment needs one function, its total time, and a speed-up above 0");
}

void ImpactPanel::verification(Context& context, const Subject& subject) {
  Painter& painter = context.painter;
  if (context.host.verifying >= 0) {
    ImGui::ProgressBar(static_cast<float>(context.host.verifying), {-1, painter.px(4)}, "");
    painter.muted("Running the experiment… " + formatShare(context.host.verifying));
    return;
  }
  const HostState& host = context.host;
  if (!host.refusal.empty() && isAbout(host.experiment, *subject.impact, subject.name)) {
    painter.paragraph("Not verified. " + host.refusal, context.theme().orange);
    return;
  }
  const std::vector<Verification> proofs = proofsOf(*subject.impact, subject.name);
  if (proofs.empty()) return;
  const Verification& proof = proofs.back();
  painter.paragraph(fmt::format("Measured by running without it: {} gains {} ({} to {}). Predicted: {}.",
                                formatSpeedup(proof.speedup), formatShare(proof.measured), formatShare(proof.low),
                                formatShare(proof.high), formatShare(proof.predicted)),
                    context.theme().blue);
}

void ImpactPanel::ranking(Context& context, std::span<const Curve* const> curves, std::span<const PlottedCurve> plotted,
                          ImVec2 size) {
  Painter& painter = context.painter;
  ImGui::BeginChild("ranking", size);
  painter.pushFont(Font::Small);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, painter.px(5));
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, painter.px(3));
  for (std::size_t i = 0; i < kListings.size(); ++i) {
    const bool active = static_cast<Ranked>(i) == context.view.ranked;
    if (i == 0 ? painter.button(kListings.at(i), active) : painter.flowButton(kListings.at(i), active))
      context.view.ranked = static_cast<Ranked>(i);
  }
  const bool copy = painter.flowButton("Copy");
  painter.explain("Copy this table as Markdown");
  ImGui::PopStyleVar(2);

  const auto nameOf = [&](std::size_t row) { return context.profile().text(curves[row]->target); };
  const auto at = [&](std::size_t row) { return curves[row]->points.at(stepOf(context)); };
  const auto drawName = [&](std::size_t row, Box cell) {
    drawKey(painter, cell, plotted, curves[row]->target, nameOf(row));
  };
  const auto gainText = [&](std::size_t row) {
    const CurvePoint point = at(row);
    return formatShare(point.gain) + (point.margin ? fmt::format(" ±{:.1f}", *point.margin * 100) : "");
  };
  const auto isMember = [&](NameId name) {
    return name == context.view.target || std::ranges::count(context.view.together, name) > 0;
  };
  const Table table{.id = "curves",
                    .rows = curves.size(),
                    .columns = {{.title = "Best first",
                                 .text = nameOf,
                                 .draw = drawName,
                                 .help = "Shift-click to speed up several together"},
                                {.title = "Gain",
                                 .width = 74,
                                 .text = gainText,
                                 .number = [&](std::size_t row) { return at(row).gain; },
                                 .help = "At the slider's speed-up, with its 95% interval"}},
                    .sortedBy = 1,
                    .isSelected = [&](std::size_t row) { return isMember(curves[row]->target); }};
  if (curves.empty()) {
    painter.paragraph(
        context.view.ranked == Ranked::Waits ? "No request, sleep or port was waited for." : "None has a curve here.",
        context.theme().muted);
  } else if (const auto click = table.draw(painter, 0, copy)) {
    const NameId clicked = curves[click->row]->target;
    if (!context.host.shiftHeld || context.view.target == NameId::None) {
      context.view.choose(clicked);
    } else if (std::erase(context.view.together, clicked) == 0 && clicked != context.view.target) {
      context.view.together.push_back(clicked);
    }
  }
  ImGui::PopFont();
  ImGui::EndChild();
}

}  // namespace impact::ui
