#include "base/markdown.hpp"
#include "ui/panels/simple_panels.hpp"
#include "ui/widgets/table.hpp"

namespace impact::ui {

void drawWarningsPanel(Painter& painter, std::span<const std::string> warnings) {
  if (warnings.empty()) {
    painter.empty("No warnings",
                  "Anything that would make the numbers mislead is listed here: the debugger's cost, dropped data, a "
                  "coarse clock.");
    return;
  }
  ImGui::AlignTextToFramePadding();
  painter.muted("Read the numbers with these in mind");
  if (copyButton(painter)) {
    std::vector<std::vector<std::string>> rows{{"Warning"}};
    for (const std::string& warning : warnings) rows.push_back({warning});
    painter.send(command::Copy{markdownTable(rows)});
  }
  for (const std::string& warning : warnings) {
    ImGui::Indent(painter.px(12));
    painter.paragraph(warning);
    const ImVec2 corner = ImGui::GetItemRectMin() - ImVec2(painter.px(12), 0);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + painter.px(3), ImGui::GetItemRectMax().y},
                                              painter.theme->orange);
    ImGui::Unindent(painter.px(12));
    ImGui::Spacing();
  }
}

}  // namespace impact::ui
