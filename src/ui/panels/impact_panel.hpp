#pragma once

#include "ui/widgets/curve_plot.hpp"

namespace impact::ui {

/// The answer first, in sentences; then the curves behind it, and one visit replayed.
class ImpactPanel {
 public:
  static void draw(Context& context);

 private:
  /// What the slider, the bold curve and the replayed visit are about.
  struct Subject {
    Impact* impact = nullptr;
    const Curve* curve = nullptr;
    std::string name;
  };

  static std::vector<const Curve*> listed(const Context& context, const Impact& impact);
  static Subject subjectOf(Context& context, const Point& point, Impact& impact, std::span<const Curve* const> curves);
  static void sentences(Context& context, const Point& point, const Impact& impact, const Subject& subject);
  static void controls(Context& context, const Point& point, const Subject& subject);
  static void verification(Context& context, const Subject& subject);
  static void ranking(Context& context, std::span<const Curve* const> curves, std::span<const PlottedCurve> plotted,
                      ImVec2 size);
};

}  // namespace impact::ui
