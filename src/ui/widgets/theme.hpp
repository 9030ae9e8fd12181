#pragma once

#include <imgui.h>

#include <array>

#include "profile/names.hpp"

namespace impact::ui {

/// Blue is good and orange is bad: the pair that colour-blind readers can tell apart.
struct Theme {
  bool dark;
  ImU32 background;
  ImU32 panel;
  ImU32 raised;
  ImU32 hover;
  ImU32 line;
  ImU32 text;
  ImU32 muted;
  ImU32 blue;
  ImU32 orange;
  ImU32 waiting;
  /// For the best few curves.
  std::array<ImU32, 6> series;

  static const Theme& of(bool dark);

  /// A stable hue for each module, a little lighter or darker for each of its functions.
  [[nodiscard]] ImU32 colorOf(const Names& names, NameId id) const;
  /// `scale` is device pixels per CSS pixel.
  void apply(float scale) const;
};

ImU32 withAlpha(ImU32 color, float alpha);
ImU32 blend(ImU32 from, ImU32 to, float share);

}  // namespace impact::ui
