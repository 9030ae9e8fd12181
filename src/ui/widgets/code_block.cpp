#include "ui/widgets/code_block.hpp"

#include <algorithm>
#include <ranges>

namespace impact::ui {

void drawPatch(Painter& painter, std::string_view patch) {
  const Theme& theme = *painter.theme;
  painter.pushFont(Font::Code);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, theme.background);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, painter.px(1));
  std::vector<std::string_view> lines;
  for (const auto part : std::views::split(patch, '\n')) lines.emplace_back(part.begin(), part.end());
  std::erase_if(lines, [](std::string_view line) { return line.empty() || line.starts_with("--- a/"); });
  // Inside a card that sizes itself, it would take more frames to do the same than are drawn.
  const ImGuiStyle& style = ImGui::GetStyle();
  const float height = (static_cast<float>(lines.size()) * ImGui::GetTextLineHeightWithSpacing()) +
                       (2 * style.WindowPadding.y) + style.ScrollbarSize;
  ImGui::BeginChild("patch", {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding, ImGuiWindowFlags_HorizontalScrollbar);
  for (const std::string_view line : lines) {
    if (line.starts_with("+++ b/") || line.starts_with("@@")) {
      painter.text(line.starts_with("@@") ? "…" : line.substr(std::string_view("+++ b/").size()), theme.muted);
    } else if (line.front() == ' ') {
      painter.text(line, theme.muted);
    } else {
      painter.text(line, line.front() == '+' ? theme.blue : theme.orange);
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void drawTextWithCode(Painter& painter, std::string_view text) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float lineHeight = ImGui::GetFontSize() + painter.px(2);
  ImVec2 at;
  bool isCode = true;
  for (const auto part : std::views::split(text, '`')) {
    isCode = !isCode;
    painter.pushFont(isCode ? Font::Code : Font::Regular);
    for (std::string_view rest(part.begin(), part.end()); !rest.empty();) {
      const std::string_view word = rest.substr(0, std::min(rest.find(' '), rest.size() - 1) + 1);
      rest.remove_prefix(word.size());
      if (at.x > 0 && at.x + Painter::widthOf(word) > width) at = {0, at.y + lineHeight};
      const ImVec2 baseline{0, std::floor((lineHeight - ImGui::GetFontSize()) / 2)};
      ImGui::GetWindowDrawList()->AddText(corner + at + baseline, isCode ? painter.theme->blue : painter.theme->text,
                                          word.data(), word.data() + word.size());
      at.x += Painter::widthOf(word);
    }
    ImGui::PopFont();
  }
  ImGui::Dummy({width, at.y + lineHeight});
  painter.noteItem(text);
}

}  // namespace impact::ui
