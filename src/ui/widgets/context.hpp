/// What every panel is given.
#pragma once

#include "ui/widgets/painter.hpp"
#include "ui/widgets/view.hpp"

namespace impact::ui {

struct Context {
  Painter& painter;
  View& view;
  Analysis& analysis;
  Deadline& deadline;
  const HostState& host;

  [[nodiscard]] const Profile& profile() const { return analysis.profile(); }
  [[nodiscard]] const Theme& theme() const { return *painter.theme; }
  /// Those that the selected point is part of, or else all, the one that Findings leads with first.
  [[nodiscard]] std::vector<const Action*> actions() const;
  /// The point that gains are about: the selected one, or else that of the leading action.
  [[nodiscard]] const Point* point() const;
};

}  // namespace impact::ui
