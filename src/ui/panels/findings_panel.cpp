#include "ui/panels/findings_panel.hpp"

#include <fmt/ranges.h>

#include "advice/aim.hpp"
#include "advice/crash_wording.hpp"
#include "advice/finding_wording.hpp"
#include "advice/ranking.hpp"
#include "advice/reasons.hpp"
#include "advice/verdict.hpp"
#include "analysis/compare/diff.hpp"
#include "base/units.hpp"
#include "ui/widgets/action_list.hpp"
#include "ui/widgets/code_block.hpp"

namespace impact::ui {
namespace {

bool lists(const std::vector<std::string>& ids, const std::string& id) { return std::ranges::count(ids, id) > 0; }

/// Before and after, as two bars on one scale.
void outcomeBars(Painter& painter, double gain) {
  const Box box = Painter::canvas("outcome", {ImGui::GetContentRegionAvail().x, painter.px(6)});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float left = box.width() * static_cast<float>(std::clamp(1 - gain, 0.01, 1.0));
  list.AddRectFilled(box.min, box.max, withAlpha(painter.theme->orange, 0.55F), painter.px(3));
  list.AddRectFilled(box.min, {box.min.x + left, box.max.y}, painter.theme->blue, painter.px(3));
}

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
      fmt::format("With the fix in the running app: {} → {}{}, over {}.{}", formatTime(before->mean()),
                  formatTime((*tried)->mean()), margin, counted((*tried)->periods, "visit"),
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
  if (const std::string place = fmt::format("{}:{}", finding.file, finding.line); !finding.file.empty()) {
    if (painter.flowButton(place)) painter.send(command::Edit{place});
    painter.explain("Open it in your editor");
  }
  if (!finding.recipe.holder.empty() && painter.flowButton("Show the source")) {
    context.view.choose(context.profile().names.find(finding.recipe.holder).value_or(NameId::None));
    context.view.panel = Panel::Source;
  }
  if (painter.flowButton("Show the curves")) {
    context.view.selection.point = finding.point;
    context.view.choose(context.profile().names.find(finding.function).value_or(NameId::None));
    context.view.panel = Panel::Impact;
  }
  if (tried) tryingNow(context, finding);
}

/// A fix outlasts the recording that its finding was made from.
void fixesWithoutFindings(Context& context, std::span<const StoredFinding* const> findings) {
  for (std::size_t i = 0; i < context.host.tried.size(); ++i) {
    const std::string& id = context.host.tried[i];
    if (std::ranges::count(findings, id, &StoredFinding::id) > 0) continue;
    ImGui::PushID(id.c_str());
    context.painter.paragraph("The fix for this is in the running app: " + context.host.triedTitles.at(i),
                              context.theme().blue);
    if (context.painter.button("Undo")) context.painter.send(command::UndoFix{id});
    ImGui::PopID();
  }
}

void nothingFound(Context& context) {
  Painter& painter = context.painter;
  const auto& inspections = context.profile().inspections;
  const bool looked = std::ranges::any_of(inspections, [](const Inspection& one) { return one.obstacle.empty(); });
  const bool inFile = context.host.file != nullptr;
  const bool looking = !inFile && context.host.inspecting >= 0;
  const char* title = "No wasted work found";
  const char* detail = looked ? "No known kind of waste costs much here. To gain more, make the work faster."
                              : "Nothing that the app has done took long enough to hold any.";
  if (looking) {
    std::tie(title, detail) =
        std::pair("Looking for wasted work…", "The latest messages are run again, off to the side.");
  } else if (!inFile && context.host.inspectingIsStopped) {
    std::tie(title, detail) = std::pair("Stopped", "Nothing is looked for until you ask again.");
  } else if (!looked && inFile) {
    std::tie(title, detail) =
        std::pair("No findings in this file", "They are made in the running app, and saved with its profile.");
  } else if (!looked && !inspections.empty()) {
    std::tie(title, detail) =
        std::pair("Nothing could be inspected", "The reasons are below. The curves need no inspection.");
  }
  painter.pushFont(Font::Large);
  painter.paragraph(title);
  ImGui::PopFont();
  painter.paragraph(detail, context.theme().muted);
  if (!looking && context.point() != nullptr && painter.button("Show the curves")) context.view.panel = Panel::Impact;
}

void footer(Context& context) {
  Painter& painter = context.painter;
  std::string looked;
  painter.pushFont(Font::Small);
  for (const Inspection& one : context.profile().inspections) {
    if (one.obstacle.empty()) {
      const bool isShared =
          !one.action.empty() && std::ranges::count(context.profile().inspections, one.point, &Inspection::point) > 1;
      looked += fmt::format("{}{} ({})", looked.empty() ? "" : ", ",
                            isShared ? one.point + " in " + one.action : one.point, counted(one.steps, "step"));
    } else {
      painter.paragraph(one.point + " was not inspected. " + one.obstacle, context.theme().orange);
    }
  }
  if (!looked.empty()) painter.paragraph("Inspected: " + looked + ".", context.theme().muted);
  for (const std::string& reason : passedOverLines(context.profile())) drawTextWithCode(painter, reason);
  if (context.profile().findings.empty() && context.host.inspecting < 0) {
    const std::string others = notInspectedIn(context.analysis, context.analysis.actions(context.deadline));
    if (!others.empty()) painter.paragraph(others, context.theme().muted);
  }
  ImGui::PopFont();
}

/// Always one line, so that nothing below it moves when looking begins or ends.
void labControls(Context& context) {
  Painter& painter = context.painter;
  const HostState& host = context.host;
  painter.pushFont(Font::Small);
  if (host.inspecting >= 0) {
    if (painter.button("Stop looking")) painter.send(command::StopInspecting{});
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(host.inspecting), {-1, 0}, "");
  } else {
    if (painter.button("Look again")) painter.send(command::InspectAgain{});
    if (host.wantsPage && !host.inspectingIsStopped) {
      if (painter.flowButton("Finish on the page (may freeze it)", true)) painter.send(command::InspectOnPage{});
      painter.explain("Only the page itself can time a large layout, or run steps that no tape plays");
    }
  }
  ImGui::PopFont();
}

void card(Context& context, const StoredFinding& finding, bool open) {
  Painter& painter = context.painter;
  const Theme& theme = context.theme();
  ImGui::PushID(finding.id.c_str());
  ImGui::PushStyleColor(ImGuiCol_ChildBg, theme.panel);
  ImGui::BeginChild("card", {0, 0}, ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_AutoResizeY,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleColor();

  painter.pushFont(open ? Font::Large : Font::Regular);
  painter.paragraph(finding.title);
  painter.paragraph(outcomeOf(finding), isHidden(finding) ? theme.muted : theme.blue);
  ImGui::PopFont();
  painter.pushFont(Font::Small);
  const std::string certainty =
      certaintyOf(finding) +
      (finding.overlaps.empty() ? "" : " It overlaps a finding above: their gains do not add up.");
  painter.paragraph(certainty, theme.muted);
  ImGui::PopFont();
  if (open) {
    if (!endsCrash(finding)) outcomeBars(painter, finding.action.empty() ? finding.gain : finding.actionGain);
    painter.paragraph(finding.evidence, theme.muted);
    drawTextWithCode(painter, finding.fix);
    if (!finding.changes.empty()) painter.paragraph("This changes the app. " + finding.changes, theme.orange);
    buttons(context, finding);
    painter.pushFont(Font::Small);
    if (finding.patchState == PatchState::Waiting) painter.paragraph("Compiling the patch…", theme.muted);
    if (finding.patchState == PatchState::Compiled) painter.paragraph("This patch compiles.", theme.muted);
    if (!finding.patchNote.empty()) painter.paragraph(finding.patchNote, theme.muted);
    ImGui::PopFont();
    if (!finding.patch.empty()) drawPatch(painter, finding.patch);
  } else if (ImGui::IsWindowHovered()) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left)) context.view.finding = finding.id;
  }
  if (!open && lists(context.host.tried, finding.id)) tryingNow(context, finding);
  ImGui::EndChild();
  ImGui::PopID();
}

/// Those that the action gains from come first, and then the others, under a line that says so.
void cards(Context& context, const Action* action, std::vector<const StoredFinding*> others) {
  std::vector<const StoredFinding*> all;
  if (action != nullptr) all = rankedFindingsOf(context.profile(), *action);
  std::erase_if(all,
                [&](const StoredFinding* one) { return std::ranges::count(others, one->id, &StoredFinding::id) == 0; });
  std::erase_if(others,
                [&](const StoredFinding* one) { return std::ranges::count(all, one->id, &StoredFinding::id) > 0; });
  all.insert(all.end(), others.begin(), others.end());
  auto open = std::ranges::find(all, context.view.finding, &StoredFinding::id);
  if (open == all.end() && !all.empty() && !isHidden(*all.front())) open = all.begin();
  for (const StoredFinding* finding : all) {
    if (action != nullptr && !others.empty() && finding == others.front()) context.painter.muted("In other actions:");
    card(context, *finding, open != all.end() && finding == *open);
  }
}

}  // namespace

void drawFindingsPanel(Context& context) {
  Painter& painter = context.painter;
  const auto findings = rankedFindingsAt(context.profile(), context.view.selection.point);
  for (const Crash& crash : context.analysis.crashes())
    painter.paragraph(explanationOf(context.profile(), crash), context.theme().orange);
  fixesWithoutFindings(context, findings);
  const auto isUse = [](const Point& point) {
    return point.origin != PointOrigin::StartUp || point.mean() >= limit::kSlowStartUp;
  };
  if (findings.empty() && context.host.file == nullptr &&
      std::ranges::none_of(context.analysis.points().all(), isUse)) {
    painter.empty(
        "Use the app",
        "Type, click or scroll in it. This panel then names the work that was wasted, and lets you try the fix.");
    return;
  }
  if (context.host.file == nullptr) labControls(context);
  const Action* action = drawActionList(context);
  if (findings.empty()) nothingFound(context);
  cards(context, action, findings);
  ImGui::Spacing();
  if (action != nullptr) drawViewWork(context, *action);
  footer(context);
}

}  // namespace impact::ui
