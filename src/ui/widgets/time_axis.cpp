#include "ui/widgets/time_axis.hpp"

#include <fmt/format.h>

namespace impact::ui {

double roundStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (power * factor >= least) return power * factor;
  }
  return power * 10;
}

void drawRuler(Painter& painter, const TimeAxis& axis, Box ruler, Time origin, float gridBottom, Time perCount) {
  constexpr float kTickSpacing = 84;
  const double least = static_cast<double>(axis.view.length()) * painter.px(kTickSpacing) / axis.width;
  const Time step = std::llround(roundStep(std::max(least, 1.0)));
  const bool inSeconds = axis.view.end - origin >= 2 * kSecond;
  const Time timeUnit = inSeconds ? kSecond : kMillisecond;
  const Time unit = perCount > 0 ? perCount : timeUnit;
  const char* symbol = inSeconds ? " s" : " ms";
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(ratio(step, unit)) - 1e-9)));

  for (Time tick = std::max<Time>(0, axis.view.start - origin) / step * step; origin + tick <= axis.view.end;
       tick += step) {
    const float x = std::floor(axis.x(origin + tick));
    if (x < ruler.min.x) continue;
    ImGui::GetWindowDrawList()->AddRectFilled({x, ruler.min.y}, {x + 1, gridBottom},
                                              withAlpha(painter.theme->line, 0.7F));
    const std::string text = fmt::format("{:.{}f}{}", ratio(tick, unit), decimals, perCount > 0 ? "" : symbol);
    const Box label{{x + painter.px(4), ruler.min.y}, ruler.max};
    if (Painter::widthOf(text) <= label.width()) painter.label(label, text, painter.theme->muted);
  }
}

}  // namespace impact::ui
