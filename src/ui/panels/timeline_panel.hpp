#pragma once

#include "ui/panels/timeline_tracks.hpp"

namespace impact::ui {

/// The live flame chart, with its tracks.
class TimelinePanel {
 public:
  void draw(Context& context);
  /// Only the ruler and the flame chart, of the latest time that something happened. Its zoom is its own.
  void drawLatest(Context& context, std::span<const Visit> visits, float height);

 private:
  void chart(Context& context, float gutter, float height);
  void toolbar(Context& context);
  void minimap(Context& context, float gutter);
  void navigate(Context& context, const TimeAxis& axis, Box ruler, bool hovered);
  void steerByKeys(Context& context, const TimeAxis& axis, bool hovered);
  void pick(Context& context, const std::optional<Hovered>& hovered);
  void show(Interval time);
  void zoom(const Profile& profile, Time around, double factor);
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
