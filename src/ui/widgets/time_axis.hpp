#pragma once

#include "base/time.hpp"
#include "ui/widgets/painter.hpp"

namespace impact::ui {

/// Maps a stretch of time onto the width of a box.
struct TimeAxis {
  Interval view;
  float left = 0;
  float width = 1;

  /// Far off either side, it stops a little outside.
  [[nodiscard]] float x(Time time) const {
    return left + (width * static_cast<float>(std::clamp(ratio(time - view.start, view.length()), -1.0, 2.0)));
  }
  [[nodiscard]] Time at(float pixel) const { return view.start + scaled(view.length(), (pixel - left) / width); }
  /// At least a pixel wide.
  [[nodiscard]] Box box(Interval time, float top, float height) const {
    return {{x(time.start), top}, {std::max(x(time.end), x(time.start) + 1), top + height}};
  }
};

/// 1, 2 or 5 times a power of ten, at least `least`.
double roundStep(double least);

/// Labelled ticks in `ruler`, counted from `origin`, with grid lines down to `gridBottom`.
/// If `perCount` is not 0, they are in counts of that length.
void drawRuler(Painter& painter, const TimeAxis& axis, Box ruler, Time origin, float gridBottom, Time perCount = 0);

}  // namespace impact::ui
