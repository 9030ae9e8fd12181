#include "ui/panels/flame_graph_panel.hpp"

#include <fmt/format.h>

#include "base/units.hpp"

namespace impact::ui {
namespace {

/// Boxes lighter than this share of the whole are never laid out.
constexpr double kLightest = 2e-5;

}  // namespace

void FlameGraphPanel::draw(Context& context) {
  toolbar(context);
  layOut(context);
  if (boxes_.empty()) {
    context.painter.empty("No stacks here", options_.focus != NameId::None
                                                ? "The focused function did not run in the selection. Clear the focus."
                                                : "Use the app, or widen the selection.");
    return;
  }
  ImGui::BeginChild("graph", {0, context.painter.rest(140)});
  graph(context);
  ImGui::EndChild();
}

void FlameGraphPanel::toolbar(Context& context) {
  Painter& painter = context.painter;
  View& view = context.view;
  if (painter.button("Top-down", !view.isOn(Switch::Inverted))) view.set(Switch::Inverted, false);
  if (painter.flowButton("Inverted", view.isOn(Switch::Inverted))) view.set(Switch::Inverted, true);
  painter.explain("Start from where the time is spent, with the callers underneath");
  context.toggle("Collapse recursion", Switch::CollapseRecursion);
  context.toggle("Fold libraries", Switch::FoldLibraries);
  painter.explain("Give the time of packages and of Elm's kernel to your function that called them");
  context.toggle("By calls", Switch::ByCalls);
  painter.explain(
      "Weigh each function by its exact calls, within its module. Calls are counted by function, not by stack.");
  if (view.isOn(Switch::ByCalls)) return;

  const bool focused = view.focus != NameId::None;
  ImGui::BeginDisabled(!focused && context.view.target == NameId::None);
  if (painter.flowButton(focused ? "Focus: " + context.profile().text(view.focus) + "  ×" : "Focus", focused)) {
    view.focus = focused ? NameId::None : context.view.target;
  }
  ImGui::EndDisabled();
  painter.explain("Merge every call of the selected function into one graph. Inverted, that shows its callers.");
}

void FlameGraphPanel::layOut(Context& context) {
  View& view = context.view;
  const Selection& selection = view.selection;
  options_ = {view.isOn(Switch::Inverted), view.isOn(Switch::CollapseRecursion), view.isOn(Switch::FoldLibraries),
              view.focus};
  byCalls_ = view.isOn(Switch::ByCalls);
  const auto question = std::tuple(selection, options_, byCalls_, context.profile().generation);
  const bool changed = std::exchange(laidOutFor_, question) != question;
  if (changed) canvas_.zoomOut(view.flameZoom);
  const auto take = [&](const CallTree& tree) {
    if (std::exchange(total_, tree.total()) != tree.total() || changed) boxes_ = tree.layOut(kLightest);
  };
  if (byCalls_) {
    take(CallTree::byCalls(context.profile().names, context.analysis.functions(selection, context.deadline), options_));
  } else {
    take(context.analysis.tree(selection, options_, context.deadline));
  }
}

void FlameGraphPanel::graph(Context& context) {
  const Profile& profile = context.profile();
  const auto placeOf = [&](std::size_t i) {
    return FlameCanvas::Place{ratio(boxes_[i].start, total_), ratio(boxes_[i].total, total_), boxes_[i].depth};
  };
  const auto paint = [&](FlamePainter& flames, std::size_t i, Box drawn, bool hovered) {
    const CallTree::Box& box = boxes_[i];
    flames.add(drawn, box.name, RectStyle::Exact, false);
    if (!hovered) return;
    const Name& name = profile.names[box.name];
    const std::string self = byCalls_ || options_.inverted ? "" : ", self " + weight(profile, box.self);
    context.painter.tooltip(
        name.text, fmt::format("{} ({}){}{}{}", weight(profile, box.total), formatShare(ratio(box.total, total_)), self,
                               name.source.empty() ? "" : "\n", name.source));
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && name.kind != NameKind::Message) context.view.choose(box.name);
  };
  canvas_.draw(context, context.view.flameZoom, "All: " + weight(profile, total_), boxes_.size(), placeOf, paint);
}

std::string FlameGraphPanel::weight(const Profile& profile, std::int64_t amount) const {
  return byCalls_ ? counted(amount, "call") : formatAmount(profile, amount);
}

}  // namespace impact::ui
