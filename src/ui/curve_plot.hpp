#pragma once

#include <span>

#include "ui/panel.hpp"

namespace impact::ui {

struct PlottedCurve {
  const Curve* curve;
  std::string name;
  ImU32 color;
};

/// Gain against speed-up. The first curve is the chosen one: it gets its interval and its proofs.
/// A click or drag moves `step`.
void drawCurvePlot(Frame& frame, ImVec2 size, std::span<const PlottedCurve> curves, const std::string& point,
                   int& step);

}  // namespace impact::ui
