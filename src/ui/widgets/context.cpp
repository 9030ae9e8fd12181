#include "ui/widgets/context.hpp"

#include <ranges>

#include "analysis/causal/urgency.hpp"

namespace impact::ui {

std::vector<const Action*> Context::actions() const {
  std::vector<const Action*> all = analysis.actions(deadline).ranked();
  if (const std::string& chosen = view.selection.point; !chosen.empty()) {
    std::erase_if(all, [&](const Action* one) {
      return std::ranges::count(pointsOf(*one, analysis.points()), chosen, &Point::name) == 0;
    });
  }
  std::erase_if(all, [&](const Action* one) { return latestOf(one->visits) == nullptr; });
  if (const auto named = std::ranges::find(all, view.action, &Action::name); named != all.end())
    std::rotate(all.begin(), named, named + 1);
  return all;
}

const Point* Context::point() const {
  if (const std::string& chosen = view.selection.point; !chosen.empty()) return analysis.points().find(chosen);
  const std::vector<const Action*> all = actions();
  return all.empty() ? mostUrgentPoint(analysis.points()) : &mainPointOf(*all.front(), analysis.points());
}

const Visit* Context::latestOf(std::span<const Visit> visits) const {
  for (const Visit& visit : visits | std::views::reverse) {
    if (view.selection.range.touches({visit.begin.time, visit.end.time})) return &visit;
  }
  return nullptr;
}

std::vector<std::string> Context::points() const {
  if (view.selection.point.empty()) return {};
  return pointsWithin(profile(), analysis.points(), view.selection.point);
}

bool Context::isSelected(Time time, NameId message) const {
  const Point* chosen = analysis.points().find(view.selection.point);
  return chosen != nullptr && isPartOf(profile(), *chosen, time, message);
}

ImU32 Context::colorOf(const Transfer& transfer) const {
  if (transfer.to != Party::Elm) return theme().series[2];
  return isFailure(profile().text(transfer.outcome)) ? theme().orange : theme().blue;
}

void Context::toggle(std::string_view label, Switch one) {
  if (painter.flowButton(label, view.isOn(one))) view.set(one, !view.isOn(one));
}

void Context::place(const std::string& source) {
  if (host.canEdit) {
    if (painter.flowButton(source)) painter.send(command::Edit{source});
    painter.explain("Open it in your editor");
  } else {
    Painter::flow(Painter::widthOf(source));
    ImGui::AlignTextToFramePadding();
    painter.muted(source);
  }
}

}  // namespace impact::ui
