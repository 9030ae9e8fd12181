#pragma once

#include "ui/widgets/flame_canvas.hpp"

namespace impact::ui {

/// All the selected stacks, merged.
class FlameGraphPanel {
 public:
  void draw(Context& context);

 private:
  static void toolbar(Context& context);
  void layOut(Context& context);
  void graph(Context& context);
  [[nodiscard]] std::string weight(const Profile& profile, std::int64_t amount) const;

  /// From the view.
  TreeOptions options_;
  bool byCalls_ = false;
  FlameCanvas canvas_;

  /// The layout, and what it was made from.
  std::vector<CallTree::Box> boxes_;
  std::int64_t total_ = 0;
  std::tuple<Selection, TreeOptions, bool, std::uint32_t> laidOutFor_;
};

}  // namespace impact::ui
