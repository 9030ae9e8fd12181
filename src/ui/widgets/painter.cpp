#include "ui/widgets/painter.hpp"

#include <array>
#include <cmath>

#include "ui/widgets/fitting.hpp"

namespace impact::ui {
namespace {

const char* endOf(std::string_view text) { return text.data() + text.size(); }

void pushId(std::string_view text) { ImGui::PushID(text.data(), endOf(text)); }

}  // namespace

float Painter::px(float cssPixels) const { return std::round(cssPixels * scale); }

float Painter::rest(float least) const { return std::max(px(least), std::floor(ImGui::GetContentRegionAvail().y)); }

void Painter::pushFont(Font font) const {
  constexpr std::array kSizes{kFontSize, 13.5F, kFontSize, 17.5F, 14.5F};
  ImFont* other = font == Font::Code ? codeFont : regularFont;
  ImGui::PushFont(font == Font::Bold ? boldFont : other, px(kSizes.at(static_cast<std::size_t>(font))));
}

float Painter::widthOf(std::string_view text) { return textWidth(text); }

void Painter::text(std::string_view text, ImU32 color) { paragraph(text, color, FLT_MAX); }

void Painter::paragraph(std::string_view text, ImU32 color, float width) {
  const std::string lines = wrapped(text, width > 0 ? width : ImGui::GetContentRegionAvail().x);
  ImGui::PushStyleColor(ImGuiCol_Text, color != 0 ? color : theme->text);
  ImGui::TextUnformatted(lines.data(), endOf(lines));
  ImGui::PopStyleColor();
  noteItem(text);
}

void Painter::heading(std::string_view text) {
  pushFont(Font::Bold);
  paragraph(text);
  ImGui::PopFont();
}

void Painter::empty(std::string_view what, std::string_view next) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float width = std::min(room.x, px(380));
  const float left = ImGui::GetCursorPosX() + std::floor((room.x - width) / 2);
  ImGui::SetCursorPos({left, ImGui::GetCursorPosY() + std::floor(std::max(0.0F, (room.y - px(110)) / 3))});
  pushFont(Font::Large);
  paragraph(what, 0, width);
  ImGui::PopFont();
  ImGui::SetCursorPosX(left);
  paragraph(next, theme->muted, width);
}

void Painter::tooltip(std::string_view title, std::string_view body) {
  if (!withTooltips || !ImGui::BeginTooltip()) return;
  pushFont(Font::Regular);
  const float width = std::min(px(340), ImGui::GetIO().DisplaySize.x - px(40));
  if (!title.empty()) paragraph(title, 0, width);
  if (!body.empty()) paragraph(body, theme->muted, width);
  ImGui::PopFont();
  ImGui::EndTooltip();
}

void Painter::explain(std::string_view text) {
  // Where the mouse has just clicked, a tooltip would cover the result.
  const ImGuiIO& io = ImGui::GetIO();
  const bool hasClicked = io.MousePos == io.MouseClickedPos[ImGuiMouseButton_Left] && !ImGui::IsAnyMouseDown();
  if (!hasClicked && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) tooltip({}, text);
}

bool Painter::button(std::string_view label, bool active) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float room = ImGui::GetWindowWidth() - (2 * padding.x) - px(32);
  const std::string caption = elided(shortened(label, room), room);
  pushId(label);
  if (active) ImGui::PushStyleColor(ImGuiCol_Button, withAlpha(theme->blue, 0.22F));
  const bool pressed = ImGui::Button("##button", {widthOf(caption) + (2 * padding.x), ImGui::GetFrameHeight()});
  if (active) ImGui::PopStyleColor();
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText(ImGui::GetItemRectMin() + padding,
                                      ImGui::GetColorU32(active ? theme->blue : theme->text), caption.data(),
                                      endOf(caption));
  noteItem(label);
  return pressed;
}

bool Painter::toggle(std::string_view label, bool& on) {
  const bool pressed = flowButton(label, on);
  if (pressed) on = !on;
  return pressed;
}

bool Painter::selectable(std::string_view label, bool selected) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const std::string caption = shortened(label, ImGui::GetIO().DisplaySize.x - px(48));
  pushId(label);
  const bool pressed =
      ImGui::Selectable("##choice", selected, 0, {std::max(widthOf(caption), ImGui::GetContentRegionAvail().x), 0});
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText(at, ImGui::GetColorU32(theme->text), caption.data(), endOf(caption));
  noteItem(label);
  return pressed;
}

int Painter::field(const char* hint, std::string& text, float width, bool takesFocus) {
  int step = 0;
  for (const Typed& one : typed) {
    if (one.hint == hint) std::tie(text, step) = std::pair(one.text, one.step != 0 ? one.step : step);
  }
  const Box box = canvas(hint, {width, ImGui::GetFrameHeight()});
  const ImVec2 padding{ImGui::GetStyle().FramePadding.x, 0};
  ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, theme->raised, ImGui::GetStyle().FrameRounding);
  label({box.min + padding, box.max - padding}, text.empty() ? hint : text, text.empty() ? theme->muted : theme->text);
  // The real field lies above the canvas, and would take the clicks of a menu that covers this one.
  const bool isCovered = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId);
  if (!isCovered && ImGui::IsRectVisible({box.min.x, box.max.y - 1}, box.max) &&
      ImGui::IsRectVisible(box.min, {box.max.x, box.min.y + 1}))
    fields.push_back(
        {hint, text, box.min.x / scale, box.min.y / scale, box.width() / scale, box.height() / scale, takesFocus});
  return step;
}

void Painter::slider(const char* name, int& value, int most, float width) {
  const Box box = canvas(name, {width, ImGui::GetFrameHeight()});
  const float radius = px(7);
  const float length = width - (2 * radius);
  const auto steps = static_cast<float>(most);
  if (ImGui::IsItemActive())
    value = static_cast<int>(
        std::lround(std::clamp((ImGui::GetMousePos().x - box.min.x - radius) / length, 0.0F, 1.0F) * steps));
  const ImVec2 knob{box.min.x + radius + (length * static_cast<float>(value) / steps), box.min.y + (box.height() / 2)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({box.min.x, knob.y - px(2)}, {box.max.x, knob.y + px(2)}, theme->hover, px(2));
  list.AddCircleFilled(knob, radius, theme->blue);
  noteItem(name);
}

void Painter::closeOnEscape() {
  if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
}

void Painter::flow(float width) {
  ImGui::SameLine();
  if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

bool Painter::flowButton(std::string_view label, bool active) {
  flow(widthOf(label) + (2 * ImGui::GetStyle().FramePadding.x));
  return button(label, active);
}

Box Painter::canvas(const char* id, ImVec2 size) {
  ImGui::InvisibleButton(id, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
  return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

void Painter::label(Box box, std::string_view text, ImU32 color) {
  // Descenders reach just below the line.
  const ImVec4 clip{box.min.x, box.min.y, box.max.x, box.max.y + px(2)};
  const ImVec2 at{std::floor(box.min.x), std::floor(box.min.y + ((box.height() - ImGui::GetFontSize()) / 2))};
  const std::string line = elided(text, box.width());
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, color, line.data(), endOf(line), 0, &clip);
  note(text, box);
}

void Painter::labelAt(ImVec2 at, ImVec2 anchor, std::string_view text, ImU32 color) {
  const ImVec2 size{widthOf(text) + 1, ImGui::GetFontSize()};
  const ImVec2 min = at - (size * anchor);
  label({min, min + size}, text, color);
}

void Painter::note(std::string_view text, Box box) {
  const ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 min{std::max(box.min.x, list.GetClipRectMin().x), std::max(box.min.y, list.GetClipRectMin().y)};
  const ImVec2 max{std::min(box.max.x, list.GetClipRectMax().x), std::min(box.max.y, list.GetClipRectMax().y)};
  if (min.x < max.x && min.y < max.y) shown.push_back({std::string(text), {min, max}});
}

}  // namespace impact::ui
