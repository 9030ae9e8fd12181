/// What every panel is given.
#pragma once

#include <optional>

#include "analysis/analysis.hpp"
#include "ui/widgets/painter.hpp"

namespace impact::ui {

/// The one selection that all panels share, and which of them shows.
struct View {
  Panel panel = Panel::Findings;
  Selection selection;
  /// A function, module, phase or wait.
  NameId target = NameId::None;
  /// A time that the timeline should show next.
  std::optional<Interval> reveal;

  void showInTimeline(Interval time) {
    reveal = time;
    panel = Panel::Timeline;
  }
};

struct Context {
  Painter& painter;
  View& view;
  Analysis& analysis;
  Deadline& deadline;
  const HostState& host;

  [[nodiscard]] const Profile& profile() const { return analysis.profile(); }
  [[nodiscard]] const Theme& theme() const { return *painter.theme; }
  /// The point that gains are about: the selected one, or else the most costly.
  [[nodiscard]] const Point* point() const;
};

}  // namespace impact::ui
