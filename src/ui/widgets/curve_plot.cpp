#include "ui/widgets/curve_plot.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/units.hpp"
#include "ui/widgets/fitting.hpp"
#include "ui/widgets/time_axis.hpp"

namespace impact::ui {
namespace {

/// A lower plot has fewer grid lines.
constexpr float kLowPlot = 165;

struct Plot {
  Box box;
  double bottom;
  double top;

  [[nodiscard]] ImVec2 at(double speedup, double gain) const {
    const double height = (std::clamp(gain, bottom, top) - bottom) / (top - bottom);
    return {box.min.x + (box.width() * static_cast<float>(speedup)),
            box.max.y - (box.height() * static_cast<float>(height))};
  }
};

void drawAxes(Painter& painter, const Plot& plot, double gridStep, Box whole, const std::string& title) {
  const Theme& theme = *painter.theme;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (long line = std::lround(plot.bottom / gridStep); line <= std::lround(plot.top / gridStep); ++line) {
    const double gain = static_cast<double>(line) * gridStep;
    const float y = std::floor(plot.at(0, gain).y);
    list.AddRectFilled({plot.box.min.x, y}, {plot.box.max.x, y + 1}, line == 0 ? theme.muted : theme.line);
    painter.labelAt({plot.box.min.x - painter.px(5), y}, {1, 0.5F}, fmt::format("{:.0f}%", gain * 100), theme.muted);
  }
  for (const double speedup : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    painter.labelAt({plot.at(speedup, 0).x, plot.box.max.y + painter.px(3)}, {0.5F, 0}, formatShare(speedup),
                    theme.muted);
  }
  painter.label({whole.min, {whole.max.x, whole.min.y + ImGui::GetFontSize()}}, shortened(title, whole.width()),
                theme.muted);
  painter.labelAt({plot.at(0.5, 0).x, whole.max.y}, {0.5F, 1}, "Speed-up: the share of its time removed", theme.muted);
}

void drawCurve(Painter& painter, const Plot& plot, const PlottedCurve& plotted, bool chosen) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto& points = plotted.points;
  const ImDrawListFlags flags = list.Flags;
  // Anti-aliased quads would show their seams.
  list.Flags &= ~ImDrawListFlags_AntiAliasedFill;
  for (std::size_t i = 1; chosen && i < points.size(); ++i) {
    const auto& [left, from] = points[i - 1];
    const auto& [right, to] = points[i];
    list.AddQuadFilled(plot.at(left, from.high()), plot.at(right, to.high()), plot.at(right, to.low()),
                       plot.at(left, from.low()), withAlpha(plotted.color, 0.2F));
  }
  list.Flags = flags;
  for (const auto& [speedup, value] : points) list.PathLineTo(plot.at(speedup, value.gain));
  list.PathStroke(withAlpha(plotted.color, chosen ? 1 : 0.65F), 0, (chosen ? 2.5F : 1.4F) * painter.scale);
}

void drawProof(Painter& painter, const Plot& plot, const Verification& proof, bool isLatest) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 color = painter.theme->text;
  const ImVec2 low = plot.at(proof.speedup, proof.low);
  const ImVec2 high = plot.at(proof.speedup, proof.high);
  const ImVec2 cap{painter.px(5), 0};
  list.AddLine(low, high, color, painter.px(1.5F));
  for (const ImVec2 end : {low, high}) list.AddLine(end - cap, end + cap, color, painter.px(1.5F));
  const ImVec2 measured = plot.at(proof.speedup, proof.measured);
  list.AddNgonFilled(measured, painter.px(5), color, 4);
  if (!isLatest) return;
  const bool leftOf = proof.speedup > 0.3;
  painter.labelAt(measured + ImVec2(painter.px(leftOf ? -9 : 9), 0), {leftOf ? 1.0F : 0.0F, 1}, "measured", color);
}

/// A fix may save more than the function's own time, as `lazy` also saves the diff. Its line then meets no curve.
void drawFix(Painter& painter, const Plot& plot, const PlottedCurve& curve, double gain) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 color = painter.theme->text;
  const float y = std::floor(plot.at(0, gain).y);
  const float dash = painter.px(4);
  for (int i = 0; i < static_cast<int>(plot.box.width() / dash); i += 2) {
    const float x = plot.box.min.x + (static_cast<float>(i) * dash);
    list.AddRectFilled({x, y}, {x + dash, y + painter.px(1)}, color);
  }
  for (std::size_t i = 1; i < curve.points.size(); ++i) {
    const auto& [left, from] = curve.points[i - 1];
    const auto& [right, to] = curve.points[i];
    if (from.gain >= gain || to.gain < gain) continue;
    list.AddCircleFilled(plot.at(std::lerp(left, right, (gain - from.gain) / (to.gain - from.gain)), gain),
                         painter.px(4), color);
    break;
  }
  const bool isHigh = y < plot.box.min.y + ImGui::GetFontSize();
  // The label goes to the end that is further from where the curve crosses.
  const bool isAtLeft = curve.nearest(0.5).value.gain < gain;
  painter.labelAt({isAtLeft ? plot.box.min.x + dash : plot.box.max.x, y + (isHigh ? 2.0F : -2.0F)},
                  {isAtLeft ? 0.0F : 1.0F, isHigh ? 0.0F : 1.0F}, "this fix: " + formatShare(gain), color);
}

}  // namespace

PlottedCurve PlottedCurve::of(const Curve& curve, std::string name, ImU32 color) {
  PlottedCurve plotted{curve.target, {}, std::move(name), color};
  for (std::size_t step = 0; step <= kCurveSteps; ++step)
    plotted.points.push_back({speedupAt(step), curve.points.at(step)});
  return plotted;
}

const PlottedCurve::Point& PlottedCurve::nearest(double speedup) const {
  return *std::ranges::min_element(points, {}, [&](const Point& point) { return std::abs(point.speedup - speedup); });
}

void drawKey(Painter& painter, Box cell, std::span<const PlottedCurve> plotted, NameId target,
             const std::string& name) {
  const auto shown = std::ranges::find(plotted, target, &PlottedCurve::target);
  const ImVec2 dot{cell.min.x + painter.px(4), cell.min.y + (cell.height() / 2)};
  if (shown != plotted.end()) ImGui::GetWindowDrawList()->AddCircleFilled(dot, painter.px(4), shown->color);
  cell.min.x += painter.px(13);
  const std::string text = shortened(name, cell.width());
  painter.label(cell, text, painter.theme->text);
  if (ImGui::IsWindowHovered() && cell.contains(ImGui::GetMousePos()) && text != name) painter.tooltip(name);
}

void drawCurvePlot(Context& context, ImVec2 size, std::span<const PlottedCurve> curves,
                   std::span<const Verification> proofs, int& step, std::optional<double> fixGain) {
  Painter& painter = context.painter;
  const Box whole = Painter::canvas("curves", size);

  double least = 0;
  double most = std::max(0.05, fixGain.value_or(0));
  for (const PlottedCurve& plotted : curves) {
    for (const auto& [speedup, one] : plotted.points) {
      least = std::min(least, one.gain);
      most = std::max(most, &plotted == curves.data() ? one.high() : one.gain);
    }
  }
  for (const Verification& proof : proofs) most = std::max(most, proof.high);
  const double gridStep = roundStep((most - least) / (size.y < painter.px(kLowPlot) ? 3 : 5));
  const Plot plot{
      {whole.min + ImVec2(painter.px(38), painter.px(22)), whole.max - ImVec2(painter.px(16), painter.px(34))},
      std::floor((least / gridStep) + 0.1) * gridStep,
      std::ceil((most / gridStep) - 1e-6) * gridStep};

  const float across = std::clamp((ImGui::GetMousePos().x - plot.box.min.x) / plot.box.width(), 0.0F, 1.0F);
  const auto underMouse = static_cast<std::size_t>(std::lround(across * kCurveSteps));
  if (ImGui::IsItemActive() && !fixGain) step = static_cast<int>(underMouse);
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive() && !curves.empty()) {
    std::string lines;
    for (const PlottedCurve& plotted : curves) {
      lines += fmt::format("{}  {}\n", formatShare(plotted.nearest(speedupAt(underMouse)).value.gain), plotted.name);
    }
    painter.tooltip("Gain if " + formatSpeedup(speedupAt(underMouse)), lines);
  }

  painter.pushFont(Font::Small);
  drawAxes(painter, plot, gridStep, whole, curves.size() == 1 ? "Gain from a faster " + curves.front().name : "Gain");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto chosenStep = static_cast<std::size_t>(step);
  const float x = std::floor(plot.at(speedupAt(chosenStep), 0).x);
  if (!fixGain)
    list.AddRectFilled({x, plot.box.min.y}, {x + 1, plot.box.max.y}, withAlpha(context.theme().muted, 0.6F));
  for (const PlottedCurve& plotted : curves | std::views::reverse)
    drawCurve(painter, plot, plotted, &plotted == curves.data());
  if (!curves.empty() && fixGain) {
    drawFix(painter, plot, curves.front(), *fixGain);
  } else if (!curves.empty()) {
    const auto& [speedup, value] = curves.front().nearest(speedupAt(chosenStep));
    list.AddCircleFilled(plot.at(speedup, value.gain), painter.px(4), curves.front().color);
  }
  for (const Verification& proof : proofs) drawProof(painter, plot, proof, &proof == &proofs.back());
  ImGui::PopFont();
}

}  // namespace impact::ui
