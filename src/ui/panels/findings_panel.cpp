#include "ui/panels/findings_panel.hpp"

#include <fmt/format.h>

#include "advice/aim.hpp"
#include "advice/crash_wording.hpp"
#include "advice/curve_wording.hpp"
#include "advice/ranking.hpp"
#include "advice/reasons.hpp"
#include "advice/verdict.hpp"
#include "base/units.hpp"
#include "ui/widgets/action_list.hpp"
#include "ui/widgets/code_block.hpp"
#include "ui/widgets/curve_plot.hpp"
#include "ui/widgets/finding_card.hpp"

namespace impact::ui {
namespace {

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

/// Nothing below these moves when looking begins or ends.
void tools(Context& context, bool withLab) {
  Painter& painter = context.painter;
  const HostState& host = context.host;
  painter.pushFont(Font::Small);
  if (painter.button("Outline draws", host.outlining)) painter.send(command::Outline{!host.outlining});
  painter.explain("On the page: blue for what each draw changed, and orange for what it rebuilt for nothing");
  if (painter.flowButton("Point at an element", host.pointing)) painter.send(command::PointAt{});
  painter.explain("See which view function made it, with its cost and findings");
  if (withLab && host.inspecting >= 0) {
    if (painter.flowButton("Stop looking")) painter.send(command::StopInspecting{});
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(host.inspecting), {-1, 0}, "");
  } else if (withLab) {
    if (painter.flowButton("Look again")) painter.send(command::InspectAgain{});
    if (host.wantsPage && !host.inspectingIsStopped) {
      if (painter.flowButton("Finish on the page (may freeze it)", true)) painter.send(command::InspectOnPage{});
      painter.explain("Only the page itself can time a large layout, or run steps that no tape plays");
    }
  }
  ImGui::PopFont();
}

/// Where nothing is wasted, the curve of what is best made faster stands in the finding's place.
void bestCurve(Context& context, const Point& point) {
  constexpr float kHeight = 150;
  constexpr float kWidest = 420;
  Painter& painter = context.painter;
  const Impact& impact = context.analysis.impact({.point = point.name}, context.deadline);
  const std::vector<Advice> advice =
      adviceFor(context.profile(), point, impact, static_cast<std::size_t>(context.view.step));
  if (advice.empty()) return;
  const NameId target = advice.front().target;
  const std::array plotted{
      PlottedCurve::of(*impact.find(target), context.profile().text(target), context.theme().blue)};
  drawCurvePlot(context, {std::min(ImGui::GetContentRegionAvail().x, painter.px(kWidest)), painter.px(kHeight)},
                plotted, {}, context.view.step);
  if (painter.button("Show the curves")) context.view.panel = Panel::Impact;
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
    drawFindingCard(context, *finding, open != all.end() && finding == *open);
  }
}

}  // namespace

void drawFindingsPanel(Context& context) {
  Painter& painter = context.painter;
  const auto findings = rankedFindings(context.profile(), context.points());
  for (const Crash& crash : context.analysis.crashes())
    painter.paragraph(explanationOf(context.profile(), crash), context.theme().orange);
  fixesWithoutFindings(context, findings);
  const auto isUse = [](const Point& point) {
    return point.origin != PointOrigin::StartUp || point.mean() >= limit::kSlowStartUp;
  };
  const bool isUnused =
      findings.empty() && context.host.file == nullptr && std::ranges::none_of(context.analysis.points().all(), isUse);
  if (context.host.file == nullptr) tools(context, !isUnused);
  if (isUnused) {
    painter.empty(
        "Use the app",
        "Type, click or scroll in it. This panel then names the work that was wasted, and lets you try the fix.");
    return;
  }
  if (context.view.selection.range != kAllTime) {
    if (context.actions().empty()) {
      painter.empty("Nothing happened in the selected range", "Widen it, or clear it above.");
      return;
    }
    painter.muted("These actions are in the selected range. Their figures are of every time that they happened.");
  }
  const Action* action = drawActionList(context);
  if (findings.empty()) nothingFound(context);
  if (const Point* point = findings.empty() ? context.point() : nullptr) bestCurve(context, *point);
  cards(context, action, findings);
  ImGui::Spacing();
  if (action != nullptr) drawViewWork(context, *action);
  footer(context);
}

}  // namespace impact::ui
