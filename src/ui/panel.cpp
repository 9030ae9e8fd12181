#include "ui/panel.hpp"

#include "analysis/advice.hpp"

namespace impact::ui {

const Point* Frame::point() const {
  const Point* chosen = analysis.points().find(view.selection.point);
  return chosen != nullptr ? chosen : mostCostlyPoint(analysis.points());
}

}  // namespace impact::ui
