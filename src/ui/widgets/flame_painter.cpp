#include "ui/widgets/flame_painter.hpp"

#include "ui/widgets/fitting.hpp"

namespace impact::ui {
namespace {

constexpr float kLeastLabelWidth = 26;

}  // namespace

void FlamePainter::add(Box box, NameId name, RectStyle style, bool dimmed) {
  ImU32& color = colors_[indexOf(name)];
  if (color == 0) color = context_->theme().colorOf(context_->profile().names, name);
  add({box, context_->profile().text(name), dimmed, name == context_->view.target},
      dimmed ? withAlpha(color, 0.3F) : color, style);
}

void FlamePainter::add(Box box, std::string_view text, ImU32 color, bool selected) {
  add({box, text, false, selected}, color, RectStyle::Exact);
}

void FlamePainter::add(Label label, ImU32 color, RectStyle style) {
  label.box.max.y -= 1;
  context_->painter.rects->add(label.box.min, label.box.max, color, style);
  if (style != RectStyle::Merged && label.box.width() >= kLeastLabelWidth * context_->painter.scale)
    labels_.push_back(label);
}

void FlamePainter::flush() {
  Painter& painter = context_->painter;
  const Theme& theme = context_->theme();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  painter.rects->submit(list);
  const ImVec2 padding{painter.px(4), 0};
  for (const auto& [box, text, dimmed, selected] : labels_) {
    const Box inside{box.min + padding, box.max - (padding / 2)};
    painter.label(inside, shortened(text, inside.width()), dimmed ? theme.muted : theme.text);
    if (selected) list.AddRect(box.min, box.max, theme.text, 0, 0, painter.px(1));
  }
  labels_.clear();
}

}  // namespace impact::ui
