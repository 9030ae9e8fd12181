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
  /// Those in the selected range that the selected point is part of, the one that Findings leads with first.
  [[nodiscard]] std::vector<const Action*> actions() const;
  /// The point that gains are about: the selected one, or else that of the leading action.
  [[nodiscard]] const Point* point() const;
  /// Within the selected range.
  [[nodiscard]] const Visit* latestOf(std::span<const Visit> visits) const;
  /// The selected point and the Msgs within it. With no selection, none.
  [[nodiscard]] std::vector<std::string> points() const;
  /// Whether something that happened at a time, in handling a Msg, is part of the selected point.
  [[nodiscard]] bool isSelected(Time time, NameId message) const;
  /// Blue into Elm, green out of it, and orange for the end of a request that failed.
  [[nodiscard]] ImU32 colorOf(const Transfer& transfer) const;

  void toggle(std::string_view label, Switch one);
  /// A place in the source, as a button if there is an editor to open it in.
  void place(const std::string& source);
};

}  // namespace impact::ui
