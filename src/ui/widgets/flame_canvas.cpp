#include "ui/widgets/flame_canvas.hpp"

namespace impact::ui {

void FlameCanvas::draw(Context& context, FlameZoom& view, const std::string& title, std::size_t boxes,
                       const std::function<Place(std::size_t)>& placeOf,
                       const std::function<void(FlamePainter&, std::size_t, Box, bool)>& paint) {
  constexpr double kLeastPixels = 0.7;
  Painter& painter = context.painter;
  const float row = painter.px(kFlameRowHeight);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const double pixelsPerShare = room.x / (view.to - view.from);
  std::uint32_t rows = 1;
  for (std::size_t i = 0; i < boxes; ++i) {
    if (const Place place = placeOf(i); place.width * pixelsPerShare >= kLeastPixels)
      rows = std::max(rows, place.depth + 2);
  }

  const Box area = Painter::canvas("flames", {room.x, std::max(room.y, row * static_cast<float>(rows))});
  const bool hovered = ImGui::IsItemHovered();
  const auto x = [&](double share) {
    return area.min.x + static_cast<float>(std::clamp((share - view.from) * pixelsPerShare, 0.0, double{room.x}));
  };

  painter.pushFont(Font::Small);
  const Box root{area.min, {area.max.x, area.min.y + row - 1}};
  ImGui::GetWindowDrawList()->AddRectFilled(root.min, root.max, context.theme().raised);
  painter.label({root.min + ImVec2(painter.px(4), 0), root.max},
                title + (view.to - view.from < 1 ? " · click here to zoom out" : " · double-click a box to zoom in"),
                context.theme().muted);

  std::optional<FlameZoom> zoom;
  if (hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && root.contains(ImGui::GetMousePos())) zoom = {0, 1};
  if (hovered && context.host.pinch != 1) {
    const double around = view.from + ((ImGui::GetMousePos().x - area.min.x) / pixelsPerShare);
    zoom = {std::max(0.0, around - ((around - view.from) / context.host.pinch)),
            std::min(1.0, around + ((view.to - around) / context.host.pinch))};
  } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    const double by = std::clamp(-ImGui::GetIO().MouseDelta.x / pixelsPerShare, -view.from, 1 - view.to);
    zoom = {view.from + by, view.to + by};
  }
  FlamePainter flames(context);
  for (std::size_t i = 0; i < boxes; ++i) {
    const Place place = placeOf(i);
    const float top = area.min.y + (row * static_cast<float>(place.depth + 1));
    const Box drawn{{x(place.start), top}, {x(place.start + place.width), top + row}};
    if (place.width * pixelsPerShare < kLeastPixels || drawn.width() <= 0 ||
        !ImGui::IsRectVisible(drawn.min, drawn.max))
      continue;
    const bool underMouse = hovered && drawn.contains(ImGui::GetMousePos());
    paint(flames, i, drawn, underMouse);
    if (underMouse && context.host.doubleClicked) zoom = {place.start, place.start + place.width};
  }
  flames.flush();
  ImGui::PopFont();
  painter.animating |= zoom.has_value();
  drawn_ = view = zoom.value_or(view);
}

}  // namespace impact::ui
