#pragma once

#include <imgui.h>

#include <string>
#include <string_view>
#include <vector>

#include "render/rect_sink.hpp"
#include "ui/widgets/host.hpp"
#include "ui/widgets/theme.hpp"

namespace impact::ui {

struct Box {
  ImVec2 min;
  ImVec2 max;

  [[nodiscard]] float width() const { return max.x - min.x; }
  [[nodiscard]] float height() const { return max.y - min.y; }
  [[nodiscard]] bool contains(ImVec2 at) const {
    return at.x >= min.x && at.x < max.x && at.y >= min.y && at.y < max.y;
  }
};

/// A text that was drawn, and where. A canvas has no DOM, so this is how tools read the overlay.
struct ShownText {
  std::string text;
  Box box;
};

enum class Font : std::uint8_t { Regular, Small, Bold, Large, Code };

/// Draws one frame's widgets in the theme, in device pixels. Texts are never taken as formats or ids.
class Painter {
 public:
  static constexpr float kFontSize = 15;

  const Theme* theme = nullptr;
  /// Device pixels per CSS pixel.
  float scale = 1;
  ImFont* regularFont = nullptr;
  ImFont* boldFont = nullptr;
  ImFont* codeFont = nullptr;
  RectSink* rects = nullptr;

  std::vector<Command> commands;
  std::vector<ShownText> shown;
  /// The text fields of this frame, and what has been typed into any since the last.
  std::vector<Field> fields;
  std::vector<Typed> typed;
  /// Whether something moves, so that another frame is needed.
  bool animating = false;
  bool withTooltips = true;

  void send(Command command) { commands.push_back(std::move(command)); }

  [[nodiscard]] float px(float cssPixels) const;
  /// The height that is left in the pane, but at least `least` CSS pixels. The pane then scrolls.
  [[nodiscard]] float rest(float least) const;
  void pushFont(Font font) const;
  [[nodiscard]] static float widthOf(std::string_view text);

  void text(std::string_view text, ImU32 color = 0);
  void muted(std::string_view text) { paragraph(text, theme->muted); }
  /// In `width`, or else in the room that is left.
  void paragraph(std::string_view text, ImU32 color = 0, float width = 0);
  void heading(std::string_view text);
  /// Fills the panel with what is missing and what to do about it.
  void empty(std::string_view what, std::string_view next);
  void tooltip(std::string_view title, std::string_view body = {});
  /// A tooltip for the latest widget.
  void explain(std::string_view text);

  bool button(std::string_view label, bool active = false);
  bool toggle(std::string_view label, bool& on);
  bool selectable(std::string_view label, bool selected);
  /// Returns the `step` of what was typed.
  int field(const char* hint, std::string& text, float width, bool takesFocus = false);
  void slider(const char* name, int& value, int most, float width);
  /// Call it inside a menu.
  static void closeOnEscape();
  /// Stays on the line if a widget this wide fits there.
  static void flow(float width);
  /// A button that goes on the current line if it fits.
  bool flowButton(std::string_view label, bool active = false);

  /// Takes up `size` and the mouse's presses there, for drawing by hand.
  static Box canvas(const char* id, ImVec2 size);
  /// One line of text inside `box`, ending in an ellipsis if it is too long.
  void label(Box box, std::string_view text, ImU32 color);
  /// One line of text whose point at `anchor` (shares of its size) lies at `at`.
  void labelAt(ImVec2 at, ImVec2 anchor, std::string_view text, ImU32 color);

  void note(std::string_view text, Box box);
  void noteItem(std::string_view text) { note(text, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}); }
};

}  // namespace impact::ui
