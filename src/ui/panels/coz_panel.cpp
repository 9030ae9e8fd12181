#include "ui/panels/coz_panel.hpp"

#include <fmt/format.h>

#include "base/units.hpp"
#include "ui/widgets/curve_plot.hpp"
#include "ui/widgets/table.hpp"

namespace impact::ui {
namespace {

/// A path's last part.
std::string lastPartOf(const std::string& line) { return line.substr(line.find_last_of('/') + 1); }

}  // namespace

void CozPanel::draw(Context& context) {
  Painter& painter = context.painter;
  const Profile& profile = context.profile();
  if (points_.empty()) points_ = cozPoints(profile);
  ImGui::AlignTextToFramePadding();
  painter.muted("Measured by Coz, for");
  for (std::size_t i = 0; i < points_.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (painter.flowButton(lastPartOf(profile.text(points_[i].name)), i == chosen_)) chosen_ = i;
    ImGui::PopID();
  }
  const CozPoint& point = points_[chosen_];
  const std::vector<CozCurve>& curves = point.curves;
  const bool copy = !curves.empty() && copyButton(painter);
  painter.pushFont(Font::Small);
  for (const std::string& caveat : point.caveats) painter.paragraph(caveat, context.theme().orange);
  ImGui::PopFont();
  if (curves.empty()) {
    painter.empty("No curves for this point",
                  "A curve needs usable experiments at a speed-up of 0 and at one other. Run Coz for longer.");
    return;
  }

  auto selected = std::ranges::find(curves, context.view.target, &CozCurve::line);
  if (selected == curves.end()) selected = curves.begin();
  const auto& colors = context.theme().series;
  std::vector<PlottedCurve> plotted;
  const auto plot = [&](const CozCurve& curve) {
    plotted.push_back({curve.line, {}, lastPartOf(profile.text(curve.line)), colors.at(plotted.size())});
    for (const auto& [speedup, gain] : curve.points) plotted.back().points.push_back({speedup, {gain, {}}});
  };
  plot(*selected);
  for (const CozCurve& curve : curves) {
    if (&curve != &*selected && plotted.size() < colors.size() / 2) plot(curve);
  }
  const ImVec2 room = ImGui::GetContentRegionAvail();
  drawCurvePlot(context, {room.x, std::max(painter.px(170), std::floor(room.y * 0.6F))}, plotted, {}, step_);

  const auto nameOf = [&](std::size_t row) { return lastPartOf(profile.text(curves[row].line)); };
  const Table table{
      .id = "lines",
      .rows = curves.size(),
      .columns = {{.title = "Line",
                   .text = nameOf,
                   .draw = [&](std::size_t row,
                               Box cell) { drawKey(painter, cell, plotted, curves[row].line, nameOf(row)); }},
                  {.title = "Points",
                   .width = 60,
                   .text = [&](std::size_t row) { return std::to_string(curves[row].points.size()); },
                   .number = [&](std::size_t row) { return static_cast<double>(curves[row].points.size()); }},
                  {.title = "Mean gain",
                   .width = 84,
                   .text = [&](std::size_t row) { return formatShare(curves[row].score); },
                   .number = [&](std::size_t row) { return -static_cast<double>(row); },
                   .help = "The best mean gain from a speed-up of 0 to any other. Curves of few points come last."}},
      .sortedBy = 2,
      .isSelected = [&](std::size_t row) { return &curves[row] == &*selected; }};
  if (const auto click = table.draw(painter, 0, copy)) context.view.choose(curves[click->row].line);
}

}  // namespace impact::ui
