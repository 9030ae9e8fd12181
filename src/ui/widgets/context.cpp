#include "ui/widgets/context.hpp"

#include "analysis/causal/urgency.hpp"

namespace impact::ui {

std::vector<const Action*> Context::actions() const {
  std::vector<const Action*> all = analysis.actions(deadline).ranked();
  if (const std::string& chosen = view.selection.point; !chosen.empty()) {
    std::erase_if(all, [&](const Action* one) {
      return std::ranges::count(pointsOf(*one, analysis.points()), chosen, &Point::name) == 0;
    });
  }
  if (const auto named = std::ranges::find(all, view.action, &Action::name); named != all.end())
    std::rotate(all.begin(), named, named + 1);
  return all;
}

const Point* Context::point() const {
  if (const std::string& chosen = view.selection.point; !chosen.empty()) return analysis.points().find(chosen);
  const std::vector<const Action*> all = actions();
  return all.empty() ? mostUrgentPoint(analysis.points()) : &mainPointOf(*all.front(), analysis.points());
}

}  // namespace impact::ui
