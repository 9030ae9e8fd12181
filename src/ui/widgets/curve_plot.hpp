#pragma once

#include <span>

#include "ui/widgets/context.hpp"

namespace impact::ui {

struct PlottedCurve {
  struct Point {
    double speedup;
    CurvePoint value;
  };

  NameId target;
  std::vector<Point> points;
  std::string name;
  ImU32 color;

  static PlottedCurve of(const Curve& curve, std::string name, ImU32 color);
  [[nodiscard]] const Point& nearest(double speedup) const;
};

/// A name in a table, after a dot in the colour of its curve if that is plotted.
void drawKey(Painter& painter, Box cell, std::span<const PlottedCurve> plotted, NameId target, const std::string& name);

/// Gain against speed-up. The first curve is the chosen one: it gets its interval, and `proofs` are of it.
/// A click or drag moves `step`. With a `fixGain`, that is marked in place of the step.
void drawCurvePlot(Context& context, ImVec2 size, std::span<const PlottedCurve> curves,
                   std::span<const Verification> proofs, int& step, std::optional<double> fixGain = {});

}  // namespace impact::ui
