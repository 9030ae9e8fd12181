#include "ui/widgets/fitting.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace impact::ui {
namespace {

/// How many bytes of whole letters fit.
std::size_t fittingBytes(std::string_view text, float width) {
  const char* rest = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width, 0, text.data(), text.data() + text.size(), &rest);
  return static_cast<std::size_t>(rest - text.data());
}

bool joinsUnit(std::string_view text, std::size_t space) {
  constexpr std::array<std::string_view, 7> kUnits{"ms", "s", "µs", "fps", "KB", "MB", "B"};
  const std::string_view next = text.substr(space + 1);
  return text[space - 1] >= '0' && text[space - 1] <= '9' &&
         (next.starts_with("±") || std::ranges::count(kUnits, next.substr(0, next.find_first_of(" .,:;)"))) > 0);
}

/// A dotted name without its first part, unless the rest could be from anywhere: a name as short as `view` or
/// `decoder`, alone or in a module such as `View`.
std::string_view withoutFirstPart(std::string_view name) {
  constexpr std::size_t kLongestCommon = 7;
  constexpr std::array<std::string_view, 6> kCommonModules{"View", "Update", "Model", "Msg", "Internal", "Types"};
  const std::string_view rest = name.substr(name.find('.') + 1);
  const std::size_t dot = rest.rfind('.');
  const bool isCommon = rest.size() - (dot + 1) <= kLongestCommon &&
                        (dot == std::string_view::npos || std::ranges::count(kCommonModules, rest.substr(0, dot)) > 0);
  return isCommon || rest == "subscriptions" || name.find_first_of("(/") != std::string_view::npos ? name : rest;
}

}  // namespace

float textWidth(std::string_view text) { return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x; }

std::string wrapped(std::string_view text, float width) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    // A line always takes a letter, however narrow it is.
    std::size_t end = std::max(fittingBytes(line, width), fittingBytes(line, 2 * ImGui::GetFontSize()));
    if (end == 0) end = line.size();
    std::size_t space = end < line.size() ? line.rfind(' ', end) : std::string_view::npos;
    while (space != std::string_view::npos && space > 0 && joinsUnit(line, space)) space = line.rfind(' ', space - 1);
    if (space != std::string_view::npos && space > 0) end = space;
    lines += text.substr(0, end);
    text.remove_prefix(end + (end < text.size() && (text[end] == ' ' || text[end] == '\n') ? 1 : 0));
    if (!text.empty()) lines += '\n';
  }
  return lines;
}

std::string shortened(std::string_view text, float width) {
  std::string shorter(text);
  for (std::string before; shorter != before && textWidth(shorter) > width;) {
    before = std::exchange(shorter, {});
    for (const auto word : std::views::split(before, ' '))
      shorter.append(withoutFirstPart({word.begin(), word.end()})).append(" ");
    shorter.pop_back();
  }
  const std::size_t arrow = shorter.rfind(" → ");
  return textWidth(shorter) <= width || arrow == std::string::npos ? shorter : "…" + shorter.substr(arrow);
}

std::string elided(std::string_view text, float width) {
  if (fittingBytes(text, width + 1) == text.size()) return std::string(text);
  const std::size_t kept = fittingBytes(text, width - textWidth("…"));
  return kept == 0 ? "" : std::string(text.substr(0, kept)) + "…";
}

}  // namespace impact::ui
