#include "ui/widgets/finding_card.hpp"

#include <fmt/ranges.h>

#include "advice/finding_wording.hpp"
#include "advice/outcome_wording.hpp"
#include "advice/ranking.hpp"
#include "analysis/compare/diff.hpp"
#include "base/units.hpp"
#include "protocol/limits.hpp"
#include "ui/widgets/code_block.hpp"
#include "ui/widgets/curve_plot.hpp"

namespace impact::ui {
namespace {

constexpr float kCurveBeside = 540;
constexpr float kCurveWidth = 250;
constexpr float kCurveHeight = 150;

bool lists(const std::vector<std::string>& ids, const std::string& id) { return std::ranges::count(ids, id) > 0; }

void tryingNow(Context& context, const StoredFinding& finding) {
  const Actions& actions = context.analysis.actions(context.deadline);
  const Action* before = actions.find(finding.action);
  const std::vector<const Action*> all = actions.ranked();
  const std::string fixes = fmt::format("{}", fmt::join(context.host.tried, " "));
  const auto tried = std::ranges::find_if(all, [&](const Action* one) {
    return before != nullptr && one->plainName == before->plainName && one->fixes == fixes;
  });
  if (tried == all.end()) {
    context.painter.paragraph("The fix is in the running app. Use the app again, and feel the difference.",
                              context.theme().blue);
    return;
  }
  const Change change = changeBetween(*before, **tried, context.profile().conditions.clockResolution);
  const std::string margin =
      change.margin ? " (±" + formatMargin(static_cast<Time>(*change.margin), before->mean()) + ")" : "";
  const Theme& theme = context.theme();
  const ImU32 color = change.difference() < 0 ? theme.blue : theme.orange;
  context.painter.paragraph(
      fmt::format("With the fix in the running app: {} → {}{}, done {}.{}", formatTime(before->mean()),
                  formatTime((*tried)->mean()), margin, counted((*tried)->periods, "time"),
                  change.isNoise() ? " That is no clear change yet: do the same as before, a few times." : ""),
      change.isNoise() ? theme.text : color);
}

void buttons(Context& context, const StoredFinding& finding) {
  Painter& painter = context.painter;
  const bool live = context.host.file == nullptr;
  const bool tried = live && lists(context.host.tried, finding.id);
  const bool triable = tried || (live && lists(context.host.triable, finding.id));
  if (triable) {
    if (painter.button(tried ? "Undo" : "Try it", true))
      painter.send(tried ? Command(command::UndoFix{finding.id}) : command::TryFix{finding.id});
    painter.explain(tried ? "Take the fix out of the running app"
                          : "Put the fix into the running app. No file is changed.");
  }
  const char* copy = finding.patch.empty() ? "Copy the fix" : "Copy the patch";
  if (triable ? painter.flowButton(copy) : painter.button(copy))
    painter.send(command::Copy{finding.patch.empty() ? fixOf(finding) : finding.patch});
  if (!finding.recipe.holder.empty() && painter.flowButton("Show the source")) {
    context.view.choose(context.profile().names.find(finding.recipe.holder).value_or(NameId::None));
    context.view.panel = Panel::Source;
  }
  if (painter.flowButton("Show the curves")) {
    context.view.selection.point = finding.point;
    context.view.choose(context.profile().names.find(finding.function).value_or(NameId::None));
    context.view.panel = Panel::Impact;
  }
  if (!finding.file.empty()) context.place(fmt::format("{}:{}", finding.file, finding.line));
  if (tried) tryingNow(context, finding);
}

/// Of the functions that a finding names, the first that could gain what its fix does, or else the one that gains most.
const Curve* curveFor(Context& context, const StoredFinding& finding, double gain) {
  const Action* action = context.analysis.actions(context.deadline).find(finding.action);
  const Point* point = action != nullptr ? &mainPointOf(*action, context.analysis.points())
                                         : context.analysis.points().find(finding.point);
  if (point == nullptr || endsCrash(finding)) return nullptr;
  const Impact& impact = context.analysis.impact({.point = point->name}, context.deadline);
  const Curve* best = nullptr;
  for (const std::string& name : {finding.function, finding.recipe.callee, finding.recipe.holder}) {
    const Curve* curve = impact.find(context.profile().names.find(name).value_or(NameId::None));
    if (curve != nullptr &&
        (best == nullptr || (best->best() < limit::kNearlyAsMuch * gain && curve->best() > best->best())))
      best = curve;
  }
  // The browser's own work is no function's.
  const auto phase = std::ranges::find_if(
      impact.curves(), [&](const Curve& one) { return context.profile().names[one.target].kind == NameKind::Phase; });
  return phase != impact.curves().end() && (best == nullptr || 2 * best->best() < gain) ? &*phase : best;
}

void summary(Context& context, const StoredFinding& finding, bool open, float width) {
  Painter& painter = context.painter;
  const Theme& theme = context.theme();
  painter.pushFont(open ? Font::Large : Font::Regular);
  painter.paragraph(finding.title, 0, width);
  painter.paragraph(outcomeOf(finding), isHidden(finding) ? theme.muted : theme.blue, width);
  ImGui::PopFont();
  painter.pushFont(Font::Small);
  painter.paragraph(certaintyOf(finding) +
                        (finding.overlaps.empty() ? "" : " It overlaps a finding above: their gains do not add up."),
                    theme.muted, width);
  ImGui::PopFont();
  if (open) painter.paragraph(finding.evidence, theme.muted, width);
}

void opened(Context& context, const StoredFinding& finding) {
  Painter& painter = context.painter;
  const Theme& theme = context.theme();
  const double gain = finding.action.empty() ? finding.gain : finding.actionGain;
  const Curve* curve = curveFor(context, finding, gain);
  const float room = ImGui::GetContentRegionAvail().x;
  const float beside = curve != nullptr && room >= painter.px(kCurveBeside)
                           ? std::max(painter.px(kCurveWidth), std::floor(room / 3))
                           : 0;
  const auto plot = [&] {
    const std::array plotted{PlottedCurve::of(*curve, context.profile().text(curve->target), theme.blue)};
    drawCurvePlot(context, {ImGui::GetContentRegionAvail().x, painter.px(kCurveHeight)}, plotted, {}, context.view.step,
                  gain);
  };
  const float left = ImGui::GetCursorPosX();
  ImGui::BeginGroup();
  summary(context, finding, true, room - beside - painter.px(beside > 0 ? 12 : 0));
  ImGui::EndGroup();
  if (beside > 0) {
    ImGui::SameLine(left + room - beside);
    plot();
  }
  drawTextWithCode(painter, finding.fix);
  if (!finding.changes.empty()) painter.paragraph("This changes the app. " + finding.changes, theme.orange);
  buttons(context, finding);
  if (curve != nullptr && beside == 0) plot();
  painter.pushFont(Font::Small);
  if (curve != nullptr && curve->best() < gain) {
    painter.muted(fmt::format("A fix can gain more than the curve, since it also spares work outside {}.",
                              context.profile().text(curve->target)));
  }
  if (finding.patchState == PatchState::Waiting) painter.muted("Compiling the patch…");
  if (finding.patchState == PatchState::Compiled) painter.muted("This patch compiles.");
  if (!finding.patchNote.empty()) painter.muted(finding.patchNote);
  ImGui::PopFont();
  if (!finding.patch.empty()) drawPatch(painter, finding.patch);
}

}  // namespace

void drawFindingCard(Context& context, const StoredFinding& finding, bool open) {
  ImGui::PushID(finding.id.c_str());
  ImGui::PushStyleColor(ImGuiCol_ChildBg, context.theme().panel);
  ImGui::BeginChild("card", {0, 0}, ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_AutoResizeY,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleColor();
  if (open) {
    opened(context, finding);
  } else {
    summary(context, finding, false, 0);
    if (lists(context.host.tried, finding.id)) tryingNow(context, finding);
  }
  if (!open && ImGui::IsWindowHovered()) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left)) context.view.finding = finding.id;
  }
  ImGui::EndChild();
  ImGui::PopID();
}

}  // namespace impact::ui
