#pragma once

#include <set>

#include "analysis/timeline/span_search.hpp"
#include "ui/widgets/flame_painter.hpp"
#include "ui/widgets/time_axis.hpp"

namespace impact::ui {

/// What the mouse is over.
struct Hovered {
  Interval time;
  NameId name = NameId::None;
  /// For the heading of a realm, its number.
  std::size_t realm = 0;
};

/// Draws the timeline's tracks, each under the last.
class TrackPainter {
 public:
  /// `area` is what can be seen. The first track starts at `top`, which may lie above it.
  TrackPainter(Context& context, const TimeAxis& axis, Box area, float top, bool mouseInside);

  void frames();
  void messages();
  void counters();
  void asyncTasks();
  void transfers();
  /// The realms after the first. Of those that are `folded`, only the outermost spans.
  void otherRealms(const SpanSearch& search, const std::set<std::size_t>& folded);
  void flames(const SpanSearch& search);
  /// Lines across all tracks.
  void marks();

  [[nodiscard]] float bottom() const { return y_; }
  [[nodiscard]] float flameTop(std::size_t realm) const { return flameTops_.at(realm); }
  [[nodiscard]] float waitsTop() const { return waits_.min.y; }
  [[nodiscard]] float waitsHeight() const { return waits_.height(); }
  [[nodiscard]] const std::optional<Hovered>& hovered() const { return hovered_; }

 private:
  /// Starts a track, with its title in the gutter.
  Box beginTrack(std::string_view title, float height);
  bool hover(Box box, Hovered what, std::string_view title, const std::string& details);
  [[nodiscard]] bool isUnderMouse(Box box) const {
    return mouseInside_ && !hovered_ && box.contains(ImGui::GetMousePos());
  }
  void counter(const Counter& counter);
  void transfers(std::string_view title, const std::vector<Transfer>& traffic);
  void spans(FlamePainter& flames, const SpanStore& spans, float top, std::size_t rows, const SpanSearch& search);
  void ownTime(float top, float height);
  void spanTooltip(const Span& span, Box box);

  Context* context_;
  Painter* painter_;
  const Theme* theme_;
  ImDrawList* list_;
  TimeAxis axis_;
  Box area_;
  float y_;
  /// The track of the async tasks.
  Box waits_;
  std::vector<float> flameTops_;
  bool mouseInside_;
  std::optional<Hovered> hovered_;
};

}  // namespace impact::ui
