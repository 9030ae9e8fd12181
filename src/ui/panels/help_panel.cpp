#include "ui/panels/simple_panels.hpp"

namespace impact::ui {
namespace {

using Entry = std::pair<const char*, const char*>;

void section(Painter& painter, const char* title, std::initializer_list<Entry> entries) {
  painter.heading(title);
  const float left = ImGui::GetCursorPosX();
  for (const auto& [term, meaning] : entries) {
    painter.text(term, painter.theme->blue);
    ImGui::SameLine(left + painter.px(140));
    painter.paragraph(meaning);
  }
  ImGui::Spacing();
}

}  // namespace

void drawHelpPanel(Painter& painter) {
  section(painter, "Anywhere",
          {{"Alt+Shift+P", "Show or hide the overlay"},
           {"1 to 5", "Go to a heading, and again to its next panel, once you have clicked in the overlay"},
           {"Esc", "Close a menu, or clear the selected function, then the range, then the Msg"},
           {"?", "This sheet"}});
  section(painter, "Timeline",
          {{"Wheel, or W and S", "Zoom at the cursor"},
           {"Drag, or A and D", "Pan"},
           {"Shift+wheel, or ↑ ↓", "Scroll through deep stacks"},
           {"Shift+drag", "Measure, and select that range for every panel. Dragging on the ruler does too."},
           {"Click", "Select a function or a Msg"},
           {"Double-click", "Fit a span, or the whole recording"},
           {"F", "Follow the app, or stop"},
           {"/ and Enter", "Search, and go to the next match, or with Shift the previous one"}});
  section(
      painter, "Touch",
      {{"Drag", "Scroll a list, or pan"}, {"Pinch", "Zoom a timeline or a flame graph"}, {"Hold", "Show a tooltip"}});
  section(painter, "Words",
          {{"Action", "Something you do and wait for: a click, a key, a drag, start-up"},
           {"Speed-up", "The share of a function's time removed: 50% is twice as fast"},
           {"Gain", "The share of the wait that goes away"},
           {"Striped spans", "Sampled. Plain ones were timed exactly."}});
}

}  // namespace impact::ui
