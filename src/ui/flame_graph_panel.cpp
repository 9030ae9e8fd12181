#include "ui/flame_graph_panel.hpp"

#include <fmt/format.h>

#include "analysis/units.hpp"
#include "ui/flame_painter.hpp"

namespace impact::ui {
namespace {

/// Boxes lighter than this share of the whole are never laid out.
constexpr double kLightest = 2e-5;

}  // namespace

void FlameGraphPanel::draw(Frame& frame) {
  toolbar(frame);
  layOut(frame);
  if (boxes_.empty()) {
    frame.painter.empty("No stacks here", options_.focus != NameId::None
                                              ? "The focused function did not run in the selection. Clear the focus."
                                              : "Use the app, or widen the selection.");
    return;
  }
  ImGui::BeginChild("graph");
  graph(frame);
  ImGui::EndChild();
}

void FlameGraphPanel::toolbar(Frame& frame) {
  Painter& painter = frame.painter;
  if (painter.button("Top-down", !options_.inverted)) options_.inverted = false;
  if (painter.flowButton("Inverted", options_.inverted)) options_.inverted = true;
  painter.explain("Start from where the time is spent, with the callers underneath");
  painter.toggle("Collapse recursion", options_.collapseRecursion);
  painter.toggle("Fold libraries", options_.foldLibraries);
  painter.explain("Give the time of packages and of Elm's kernel to your function that called them");
  painter.toggle("By calls", byCalls_);
  painter.explain(
      "Weigh each function by its exact calls, within its module. Calls are counted by function, not by stack.");
  if (byCalls_) return;

  const bool focused = options_.focus != NameId::None;
  ImGui::BeginDisabled(!focused && frame.view.target == NameId::None);
  if (painter.flowButton(focused ? "Focus: " + frame.profile().text(options_.focus) + "  ×" : "Focus", focused)) {
    options_.focus = focused ? NameId::None : frame.view.target;
  }
  ImGui::EndDisabled();
  painter.explain("Merge every call of the selected function into one graph");
}

void FlameGraphPanel::layOut(Frame& frame) {
  const Selection& selection = frame.view.selection;
  const auto question = std::tuple(selection, options_, byCalls_, frame.profile().generation);
  const bool changed = std::exchange(laidOutFor_, question) != question;
  if (changed) {
    from_ = 0;
    to_ = 1;
  }
  const auto take = [&](const CallTree& tree) {
    if (std::exchange(total_, tree.total()) != tree.total() || changed) boxes_ = tree.layOut(kLightest);
  };
  if (byCalls_) {
    take(CallTree::byCalls(frame.profile().names, frame.analysis.functions(selection, frame.deadline), options_));
  } else {
    take(frame.analysis.tree(selection, options_, frame.deadline));
  }
}

void FlameGraphPanel::graph(Frame& frame) {
  Painter& painter = frame.painter;
  const float row = painter.px(kFlameRowHeight);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const double pixelsPerShare = room.x / (to_ - from_);
  const auto isWideEnough = [&](const CallTree::Box& box) { return ratio(box.total, total_) * pixelsPerShare >= 0.7; };
  std::uint32_t rows = 1;
  for (const CallTree::Box& box : boxes_) rows = std::max(rows, isWideEnough(box) ? box.depth + 2 : 0);

  const Box area = Painter::canvas("flames", {room.x, std::max(room.y, row * static_cast<float>(rows))});
  const bool hovered = ImGui::IsItemHovered();
  const bool clicked = hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
  const auto x = [&](std::int64_t at) {
    return area.min.x +
           static_cast<float>(std::clamp((ratio(at, total_) - from_) * pixelsPerShare, 0.0, double{room.x}));
  };

  painter.pushFont(Font::Small);
  const Box root{area.min, {area.max.x, area.min.y + row - 1}};
  ImGui::GetWindowDrawList()->AddRectFilled(root.min, root.max, frame.theme().raised);
  const bool zoomed = to_ - from_ < 1;
  painter.label({root.min + ImVec2(painter.px(4), 0), root.max},
                "All: " + weight(total_) + (zoomed ? " · click here to zoom out" : " · double-click a box to zoom in"),
                frame.theme().muted);

  std::optional<std::pair<double, double>> zoom;
  if (clicked && root.contains(ImGui::GetMousePos())) zoom = {0, 1};
  FlamePainter flames(frame);
  for (const CallTree::Box& box : boxes_) {
    if (!isWideEnough(box)) break;
    const float top = area.min.y + (row * static_cast<float>(box.depth + 1));
    const Box drawn{{x(box.start), top}, {x(box.start + box.total), top + row}};
    if (drawn.width() <= 0 || !ImGui::IsRectVisible(drawn.min, drawn.max)) continue;
    flames.add(drawn, box.name, RectStyle::Exact, false);
    if (!hovered || !drawn.contains(ImGui::GetMousePos())) continue;

    const Name& name = frame.profile().names[box.name];
    const std::string self = byCalls_ || options_.inverted ? "" : ", self " + weight(box.self);
    painter.tooltip(name.text,
                    fmt::format("{} ({}){}", weight(box.total), formatShare(ratio(box.total, total_)), self));
    if (clicked && name.kind != NameKind::Message) frame.view.target = box.name;
    if (frame.host.doubleClicked) zoom = {ratio(box.start, total_), ratio(box.start + box.total, total_)};
  }
  flames.flush();
  ImGui::PopFont();
  if (zoom) {
    std::tie(from_, to_) = *zoom;
    painter.animating = true;
  }
}

std::string FlameGraphPanel::weight(std::int64_t amount) const {
  return byCalls_ ? formatCount(amount) + " calls" : formatTime(amount);
}

}  // namespace impact::ui
