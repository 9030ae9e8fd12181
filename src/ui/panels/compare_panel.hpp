#pragma once

#include "analysis/compare/diff.hpp"
#include "ui/widgets/flame_canvas.hpp"

namespace impact::ui {

/// What got slower and faster since the baseline.
class ComparePanel {
 public:
  void draw(Context& context);

 private:
  void refresh(Context& context);
  void graph(Context& context, ImVec2 size);
  void table(Context& context, bool copy);

  FlameCanvas canvas_;

  /// What is shown, and the comparison that will replace it.
  std::optional<Comparison> shown_;
  std::unique_ptr<Comparison> next_;
  std::unique_ptr<Work> work_;
  /// Which baseline, generation and selection they are of, and how much had been recorded when.
  std::tuple<int, std::uint32_t, Selection> question_;
  TaskId tasks_ = 0;
  double begunAt_ = 0;
};

}  // namespace impact::ui
