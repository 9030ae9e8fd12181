#pragma once

#include <array>

#include "ui/widgets/context.hpp"

namespace impact::ui {

/// The panels, under a few headings. A heading opens the panel of it that was seen last.
class Tabs {
 public:
  static constexpr std::size_t kHeadingCount = 5;

  void drawHeadings(Context& context, std::size_t warnings);
  /// The panels of the chosen heading, or for Findings the sizes of data. Returns whether there are any.
  static bool drawChoices(Context& context);
  /// As its key does: under that heading already, it goes on to the next panel.
  void go(View& view, std::size_t heading);

 private:
  /// For each heading, an index into its panels.
  std::array<std::size_t, kHeadingCount> latest_{};
};

}  // namespace impact::ui
