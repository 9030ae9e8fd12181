#include "ui/widgets/growth_plot.hpp"

#include <cmath>

#include "advice/growth_wording.hpp"
#include "analysis/work/fit.hpp"
#include "base/units.hpp"

namespace impact::ui {

void drawGrowthPlot(Painter& painter, ImVec2 size, const Growth& growth, double scale) {
  constexpr int kSegments = 40;
  const Theme& theme = *painter.theme;
  const Box whole = Painter::canvas("growth", size);
  const Box box{whole.min + ImVec2(painter.px(58), painter.px(22)), whole.max - ImVec2(painter.px(12), painter.px(34))};
  const double smallest = growth.measured.back().scale;
  const double today = growth.measured.front().work;
  // In powers of ten of today's work.
  const auto heightOf = [&](double work) { return std::log10(std::max(work, 1.0) / today); };
  const double bottom = std::floor(std::min(0.0, heightOf(growth.measured.back().work)));
  const double top = std::max(bottom + 1, std::ceil(heightOf(valueAt(growth.work, scale)) - 0.01));
  const auto at = [&](double times, double height) {
    return ImVec2(
        box.min.x + (box.width() * static_cast<float>(std::log(times / smallest) / std::log(scale / smallest))),
        box.max.y - (box.height() * static_cast<float>((std::clamp(height, bottom, top) - bottom) / (top - bottom))));
  };

  ImDrawList& list = *ImGui::GetWindowDrawList();
  painter.pushFont(Font::Small);
  const long stride = 1 + (std::lround(top - bottom) / 6);
  for (long power = std::lround(bottom); power <= std::lround(top); ++power) {
    const float y = std::floor(at(1, static_cast<double>(power)).y);
    list.AddRectFilled({box.min.x, y}, {box.max.x, y + 1}, power == 0 ? theme.muted : theme.line);
    const std::string times = power > 5 ? "1e" + std::to_string(power) : formatCount(std::llround(std::pow(10, power)));
    if (power >= 0 && power % stride == 0)
      painter.labelAt({box.min.x - painter.px(5), y}, {1, 0.5F}, times + "×", theme.muted);
  }
  const double items = growth.places.front().items;
  const float below = box.max.y + painter.px(3);
  list.AddRectFilled({at(1, 0).x, box.min.y}, {at(1, 0).x + 1, box.max.y}, theme.muted);
  painter.labelAt({box.min.x, below}, {0.5F, 0}, formatRoughly(smallest * items), theme.muted);
  painter.labelAt({at(1, 0).x, below}, {scale < 4 ? 1 : 0.5F, 0}, formatRoughly(items) + " today", theme.muted);
  painter.labelAt({whole.max.x, below}, {1, 0}, formatRoughly(scale * items), theme.muted);
  painter.labelAt(whole.min, {0, 0}, "Work, against today's", theme.muted);
  painter.labelAt({whole.min.x + (whole.width() / 2), whole.max.y}, {0.5F, 1},
                  "Items. Dots are measured, the line is fitted.", theme.muted);
  ImGui::PopFont();

  for (const double end : {smallest, scale}) {
    for (int i = 0; i <= kSegments; ++i) {
      const double times = std::pow(end, static_cast<double>(i) / kSegments);
      list.PathLineTo(at(times, heightOf(valueAt(growth.work, times))));
    }
    list.PathStroke(end > 1 ? theme.orange : withAlpha(theme.blue, 0.6F), 0, 2 * painter.scale);
  }
  for (const auto& [times, work] : growth.measured)
    list.AddCircleFilled(at(times, heightOf(work)), painter.px(3), theme.blue);
}

}  // namespace impact::ui
