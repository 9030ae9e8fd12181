#include "ui/widgets/theme.hpp"

#include <cmath>
#include <initializer_list>

namespace impact::ui {
namespace {

constexpr ImU32 rgb(std::uint32_t hex) { return IM_COL32((hex >> 16U) & 255U, (hex >> 8U) & 255U, hex & 255U, 255); }

constexpr Theme kDark{
    .dark = true,
    .background = rgb(0x14171e),
    .panel = rgb(0x1b1f29),
    .raised = rgb(0x272d3b),
    .hover = rgb(0x343c4f),
    .line = rgb(0x2e3545),
    .text = rgb(0xe6e9f0),
    .muted = rgb(0x97a0b5),
    .blue = rgb(0x62aefa),
    .orange = rgb(0xf5a04c),
    .waiting = rgb(0x424a5c),
    .series = {rgb(0x62aefa), rgb(0xf5a04c), rgb(0x5ed0bb), rgb(0xc49bf5), rgb(0xe8d66b), rgb(0xf08cb4)}};

constexpr Theme kLight{
    .dark = false,
    .background = rgb(0xffffff),
    .panel = rgb(0xf4f6fa),
    .raised = rgb(0xe6eaf2),
    .hover = rgb(0xd6dcea),
    .line = rgb(0xd9dee8),
    .text = rgb(0x1c2230),
    .muted = rgb(0x5c667c),
    .blue = rgb(0x1669cc),
    .orange = rgb(0xb85a00),
    .waiting = rgb(0xc9cfdb),
    .series = {rgb(0x1669cc), rgb(0xc96a10), rgb(0x0f8f7a), rgb(0x8248cf), rgb(0x94800a), rgb(0xc43d7c)}};

/// FNV-1a, scrambled, as a number in [0, 1).
float hashOf(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return static_cast<float>((hash * 2654435761U) >> 8U) / static_cast<float>(1U << 24U);
}

}  // namespace

const Theme& Theme::of(bool dark) { return dark ? kDark : kLight; }

ImU32 Theme::colorOf(const Names& names, NameId id) const {
  const Name& name = names[id];
  const auto tint = [&](float tone, float strength, float shade) {
    return static_cast<ImU32>(dark ? ImColor::HSV(tone, 0.58F * strength, 0.50F + (0.13F * shade))
                                   : ImColor::HSV(tone, (0.44F - (0.14F * shade)) * strength, 0.94F));
  };
  const float shade = hashOf(name.text);
  const float hue = name.module != NameId::None ? hashOf(names[name.module].text) : shade;
  switch (name.kind) {
    case NameKind::Function: return tint(hue, 1, shade);
    case NameKind::Library: return tint(hue, 0.55F, shade);
    case NameKind::Module: return tint(shade, 1, 0.5F);
    case NameKind::Kernel: return tint(0.08F, 1.35F, 1);
    case NameKind::Message: return tint(0.6F, 1.25F, 1);
    case NameKind::Port:
    case NameKind::Wait: return tint(0.47F, 1.1F, shade);
    case NameKind::Phase:
    case NameKind::Label: break;
  }
  return blend(waiting, muted, 0.2F * shade);
}

void Theme::apply(float scale) const {
  ImGuiStyle style;
  style.WindowPadding = {10, 8};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 6};
  style.CellPadding = {6, 3};
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.FrameRounding = style.PopupRounding = style.GrabRounding = style.ChildRounding = 4;
  style.ScrollbarSize = 11;
  style.GrabMinSize = 10;
  style.ScaleAllSizes(scale);

  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  paint(background, {ImGuiCol_WindowBg});
  paint(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableRowBg});
  paint(panel, {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
  paint(withAlpha(panel, 0.6F), {ImGuiCol_TableRowBgAlt});
  paint(raised, {ImGuiCol_FrameBg, ImGuiCol_Button});
  paint(hover, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive,
                ImGuiCol_ScrollbarGrab, ImGuiCol_HeaderActive});
  paint(withAlpha(hover, 0.7F), {ImGuiCol_HeaderHovered});
  paint(withAlpha(blue, 0.22F), {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
  paint(line, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  paint(text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
  paint(muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  paint(blue, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram,
               ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive, ImGuiCol_NavCursor});
  ImGui::GetStyle() = style;
}

ImU32 withAlpha(ImU32 color, float alpha) {
  return (color & ~IM_COL32_A_MASK) | (static_cast<ImU32>(std::lround(alpha * 255)) << IM_COL32_A_SHIFT);
}

ImU32 blend(ImU32 from, ImU32 to, float share) {
  const ImVec4 start = ImGui::ColorConvertU32ToFloat4(from);
  return ImGui::ColorConvertFloat4ToU32(start + ((ImGui::ColorConvertU32ToFloat4(to) - start) * share));
}

}  // namespace impact::ui
