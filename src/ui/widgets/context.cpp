#include "ui/widgets/context.hpp"

#include "analysis/causal/urgency.hpp"

namespace impact::ui {

const Point* Context::point() const {
  const std::string& chosen = view.selection.point;
  return chosen.empty() ? mostUrgentPoint(analysis.points()) : analysis.points().find(chosen);
}

}  // namespace impact::ui
