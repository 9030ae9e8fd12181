#include "ui/panel.hpp"

#include "analysis/advice.hpp"

namespace impact::ui {

const Point* Frame::point() const {
  const std::string& chosen = view.selection.point;
  return chosen.empty() ? mostCostlyPoint(analysis.points()) : analysis.points().find(chosen);
}

}  // namespace impact::ui
