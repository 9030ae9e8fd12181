/// Findings, for more data than there is today.
#include <fmt/format.h>

#include "advice/growth_wording.hpp"
#include "analysis/work/fit.hpp"
#include "base/units.hpp"
#include "ui/panels/simple_panels.hpp"
#include "ui/widgets/code_block.hpp"
#include "ui/widgets/finding_card.hpp"
#include "ui/widgets/growth_plot.hpp"
#include "ui/widgets/table.hpp"

namespace impact::ui {
namespace {

constexpr float kGrowthPlotHeight = 170;
constexpr float kGrowthSideBySide = 540;
constexpr std::size_t kGrowthRowsInView = 5;
constexpr double kLeastShare = 0.01;

void growthProgress(Context& context) {
  Painter& painter = context.painter;
  const HostState& host = context.host;
  painter.pushFont(Font::Small);
  if (host.growing >= 0) {
    if (painter.button("Stop estimating")) painter.send(command::StopGrowing{});
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(host.growing), {-1, 0}, "");
  } else if (painter.button("Estimate again")) {
    painter.send(command::GrowAgain{});
  }
  ImGui::PopFont();
  if (!host.growthFailure.empty()) painter.paragraph(host.growthFailure, context.theme().orange);
}

std::optional<double> layoutMsOf(Context& context, const Growth& growth) {
  const Action* action = context.analysis.actions(context.deadline).find(growth.action);
  if (action == nullptr) return std::nullopt;
  const Breakdown& parts = context.analysis.breakdown(*action);
  return toMs(parts[Part::Layout] + parts[Part::Paint] + parts[Part::Rendering]);
}

void growingFunctions(Context& context, const Growth& growth) {
  const double scale = context.view.scale;
  std::vector<const FunctionGrowth*> rows = outlookOf(growth, scale).functions;
  const auto shareAt = [&](const FunctionGrowth* one, double at) {
    return valueAt(one->work, at) / valueAt(growth.work, at);
  };
  std::erase_if(
      rows, [&](const FunctionGrowth* one) { return std::max(shareAt(one, 1), shareAt(one, scale)) < kLeastShare; });
  const auto shareColumn = [&](const char* title, double at, const char* help) {
    const auto shareOf = [&, at](std::size_t row) { return shareAt(rows[row], at); };
    return Column{.title = title,
                  .width = 44,
                  .text = [=](std::size_t row) { return formatShare(shareOf(row)); },
                  .number = shareOf,
                  .help = help};
  };
  const Table table{
      .id = "growing",
      .rows = rows.size(),
      .columns = {{.title = "Function", .text = [&](std::size_t row) { return rows[row]->name; }},
                  {.title = "Grows",
                   .width = 50,
                   .text = [&](std::size_t row) { return std::string(titleOf(rows[row]->work.order)); }},
                  shareColumn("Now", 1, "Its share of the action's work today"),
                  shareColumn("Then", scale, "Its share with that much data")},
      .sortedBy = 3,
      .isSelected = [&](std::size_t row) { return rows[row]->name == context.profile().text(context.view.target); }};
  if (const auto click = table.draw(context.painter, context.painter.px(kGrowthPlotHeight), false))
    context.view.choose(context.profile().names.find(rows[click->row]->name).value_or(NameId::None));
}

void chosenGrowth(Context& context, const Growth& growth) {
  Painter& painter = context.painter;
  const GrowthWords words = wordsAt(growth, context.view.scale, layoutMsOf(context, growth));
  painter.pushFont(Font::Large);
  painter.paragraph(words.headline);
  ImGui::PopFont();
  if (!words.overflow.empty()) painter.paragraph(words.overflow, context.theme().orange);
  if (!growth.obstacle.empty()) return;
  drawTextWithCode(painter, words.law + " " + words.thresholds);
  if (!words.layout.empty()) painter.muted(words.layout);
  if (growth.places.empty()) return;
  const float room = ImGui::GetContentRegionAvail().x;
  const bool beside = room >= painter.px(kGrowthSideBySide);
  drawGrowthPlot(painter, {beside ? std::floor(room * 0.44F) : room, painter.px(kGrowthPlotHeight)}, growth,
                 context.view.scale);
  if (beside) ImGui::SameLine();
  painter.pushFont(Font::Small);
  growingFunctions(context, growth);
  ImGui::PopFont();
}

void allGrowths(Context& context, std::span<const Growth* const> rows, const Growth& chosen) {
  Painter& painter = context.painter;
  const auto outlookAt = [&](std::size_t row) { return outlookOf(*rows[row], context.view.scale); };
  const Table table{.id = "growths",
                    .rows = rows.size(),
                    .columns = {{.title = "Action", .text = [&](std::size_t row) { return rows[row]->action; }},
                                {.title = "Grows",
                                 .width = 62,
                                 .text = [&](std::size_t row) { return verdictAt(*rows[row], context.view.scale); }},
                                {.title = "Script",
                                 .width = 72,
                                 .text =
                                     [&](std::size_t row) {
                                       return rows[row]->obstacle.empty() ? "≈" + formatRoughMs(outlookAt(row).ms)
                                                                          : "–";
                                     },
                                 .number = [](std::size_t row) { return -static_cast<double>(row); },
                                 .help = "An estimate, without layout. The action with most work is first."}},
                    .sortedBy = 2,
                    .isSelected = [&](std::size_t row) { return rows[row] == &chosen; }};
  painter.pushFont(Font::Small);
  const auto lines = static_cast<float>(std::min(rows.size(), kGrowthRowsInView) + 1);
  if (const auto click = table.draw(painter, (lines * ImGui::GetFrameHeight()) + painter.px(4), false)) {
    context.view.action = rows[click->row]->action;
    context.view.selection.point.clear();
    ImGui::SetScrollY(0);
  }
  painter.muted(
      "These are estimates. All that you did since the page loaded was played again on less data, and each function's "
      "work was fitted and extended." +
      std::string(context.host.tried.empty() ? "" : " They are of the code without the fix that you are trying."));
  ImGui::PopFont();
}

}  // namespace

void drawGrowthPanel(Context& context) {
  const Profile& profile = context.profile();
  const HostState& host = context.host;
  if (host.file == nullptr) growthProgress(context);
  const std::vector<const Growth*> all = rankedAt(profile.growths, context.view.scale);
  if (all.empty()) {
    if (host.file != nullptr) {
      context.painter.empty("No estimates in this file",
                            "They are made in the running app or by `play --scale`, and saved with the profile.");
    } else if (host.growthFailure.empty()) {
      context.painter.empty("Estimating…",
                            "What you did is played again on less data, off to the side, to see how its work grows.");
    }
    return;
  }
  const std::vector<const Action*> selected = context.actions();
  const bool hasSelection = !context.view.selection.point.empty() && !selected.empty();
  const Growth* chosen = growthOf(profile.growths, hasSelection ? selected.front()->plainName : context.view.action);
  if (chosen == nullptr) chosen = all.front();
  chosenGrowth(context, *chosen);
  allGrowths(context, all, *chosen);
  if (const auto fix = std::ranges::find(profile.findings, chosen->finding, &StoredFinding::id);
      fix != profile.findings.end()) {
    context.painter.heading("The fix for what grows fastest, with its gain on today's data:");
    drawFindingCard(context, *fix, true);
  }
}

}  // namespace impact::ui
