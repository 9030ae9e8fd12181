#pragma once

#include "ui/timeline_tracks.hpp"

namespace impact::ui {

/// The live flame chart, with its tracks.
class TimelinePanel {
 public:
  /// A `compact` timeline is only the ruler and the flame chart.
  void draw(Frame& frame, bool compact);

 private:
  void toolbar(Frame& frame);
  void minimap(Frame& frame, float gutter);
  void navigate(Frame& frame, const TimeAxis& axis, Box ruler, bool hovered);
  void steerByKeys(Frame& frame, const TimeAxis& axis, bool hovered);
  void pick(Frame& frame, const std::optional<Hovered>& hovered);
  void show(Interval time);
  void zoom(Time around, double factor);
  void pan(Time by);

  Interval view_{0, kSecond};
  bool following_ = true;
  float scroll_ = 0;
  std::set<std::size_t> folded_;
  /// Where a drag that measures began.
  std::optional<Time> measuringFrom_;
  bool dragged_ = false;

  std::string query_;
  SpanSearch search_;
  std::optional<SpanSearch::Match> match_;
  bool scrollToMatch_ = false;
};

}  // namespace impact::ui
