#pragma once

#include "ui/widgets/painter.hpp"

namespace impact::ui {

/// Work against size, both on logarithmic axes: what was measured, and the fit up to `scale`. It needs a data place.
void drawGrowthPlot(Painter& painter, ImVec2 size, const Growth& growth, double scale);

}  // namespace impact::ui
