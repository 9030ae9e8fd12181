#pragma once

#include <functional>

#include "ui/widgets/flame_painter.hpp"

namespace impact::ui {

/// A flame graph's frame: a bar for the whole, the boxes under it, and zooming by double click.
class FlameCanvas {
 public:
  /// In shares of the whole width.
  struct Place {
    double start;
    double width;
    std::uint32_t depth;
  };

  /// `paint` is called for each box in view, and told whether the mouse is over it.
  void draw(Context& context, FlameZoom& view, const std::string& title, std::size_t boxes,
            const std::function<Place(std::size_t)>& placeOf,
            const std::function<void(FlamePainter&, std::size_t, Box, bool)>& paint);
  /// For other boxes than before. A zoom that was not made here came with them, as from a link, and stays.
  void zoomOut(FlameZoom& view) const {
    if (view == drawn_) view = {};
  }

 private:
  FlameZoom drawn_;
};

}  // namespace impact::ui
