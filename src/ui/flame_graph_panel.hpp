#pragma once

#include "ui/panel.hpp"

namespace impact::ui {

/// All the selected stacks, merged.
class FlameGraphPanel {
 public:
  void draw(Frame& frame);

 private:
  void toolbar(Frame& frame);
  void layOut(Frame& frame);
  void graph(Frame& frame);
  [[nodiscard]] std::string weight(std::int64_t amount) const;

  TreeOptions options_;
  bool byCalls_ = false;
  /// The part of the graph's width that is in view.
  double from_ = 0;
  double to_ = 1;

  /// The layout, and what it was made from.
  std::vector<CallTree::Box> boxes_;
  std::int64_t total_ = 0;
  std::tuple<Selection, TreeOptions, bool, std::uint32_t> laidOutFor_;
};

}  // namespace impact::ui
