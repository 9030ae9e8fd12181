#pragma once

#include "analysis/causal/coz_curves.hpp"
#include "ui/widgets/context.hpp"

namespace impact::ui {

/// The Impact panel of a Coz file.
class CozPanel {
 public:
  void draw(Context& context);

 private:
  std::vector<CozPoint> points_;
  std::size_t chosen_ = 0;
  int step_ = kCurveSteps / 2;
};

}  // namespace impact::ui
