#pragma once

#include <vector>

#include "ui/widgets/context.hpp"

namespace impact::ui {

inline constexpr float kFlameRowHeight = 18;

/// Collects flame boxes, and draws them with their names on top.
class FlamePainter {
 public:
  explicit FlamePainter(Context& context) : context_(&context), colors_(context.profile().names.size()) {}

  /// A dimmed box is one that the selection or a search leaves out.
  void add(Box box, NameId name, RectStyle style, bool dimmed);
  void add(Box box, std::string_view text, ImU32 color, bool selected);
  void flush();

 private:
  struct Label {
    Box box;
    std::string_view text;
    bool dimmed;
    bool selected;
  };

  void add(Label label, ImU32 color, RectStyle style);

  Context* context_;
  std::vector<ImU32> colors_;
  std::vector<Label> labels_;
};

}  // namespace impact::ui
