#pragma once

#include "analysis/measured.hpp"
#include "ui/panel.hpp"

namespace impact::ui {

/// The Impact panel of a Coz file.
class MeasuredPanel {
 public:
  void draw(Frame& frame);

 private:
  std::vector<MeasuredPoint> points_;
  std::size_t chosen_ = 0;
  int step_ = kCurveSteps / 2;
};

}  // namespace impact::ui
