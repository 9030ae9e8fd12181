#pragma once

#include "analysis/span_search.hpp"
#include "ui/panel.hpp"
#include "ui/time_axis.hpp"

namespace impact::ui {

/// What the mouse is over.
struct Hovered {
  Interval time;
  NameId name = NameId::None;
};

/// Draws the timeline's tracks, each under the last.
class TrackPainter {
 public:
  /// `area` is what can be seen. The first track starts at `top`, which may lie above it.
  TrackPainter(Frame& frame, const TimeAxis& axis, Box area, float top, bool mouseInside);

  void frames();
  void messages();
  void counters();
  void asyncTasks();
  void transfers();
  void flames(const SpanSearch& search);
  /// Lines across all tracks.
  void marks();

  [[nodiscard]] float bottom() const { return y_; }
  [[nodiscard]] float flameTop() const { return flameTop_; }
  [[nodiscard]] const std::optional<Hovered>& hovered() const { return hovered_; }

 private:
  /// Starts a track, with its title in the gutter.
  Box beginTrack(std::string_view title, float height);
  bool hover(Box box, Hovered what, std::string_view title, const std::string& details);
  [[nodiscard]] bool isUnderMouse(Box box) const {
    return mouseInside_ && !hovered_ && box.contains(ImGui::GetMousePos());
  }
  void counter(const Counter& counter);
  void ownTime(float top, float height);
  void spanTooltip(const Span& span, Box box);

  Frame* frame_;
  Painter* painter_;
  const Theme* theme_;
  ImDrawList* list_;
  TimeAxis axis_;
  Box area_;
  float y_;
  float flameTop_ = 0;
  bool mouseInside_;
  std::optional<Hovered> hovered_;
};

}  // namespace impact::ui
