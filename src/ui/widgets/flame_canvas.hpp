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
  void draw(Context& context, const std::string& title, std::size_t boxes,
            const std::function<Place(std::size_t)>& placeOf,
            const std::function<void(FlamePainter&, std::size_t, Box, bool)>& paint);
  void zoomOut() { *this = {}; }

 private:
  /// The part of the width that is in view.
  double from_ = 0;
  double to_ = 1;
};

}  // namespace impact::ui
