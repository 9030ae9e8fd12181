#include "ui/widgets/table.hpp"

#include <numeric>
#include "base/markdown.hpp"
#include "base/sort.hpp"
#include "ui/widgets/fitting.hpp"

namespace impact::ui {
namespace {

std::vector<std::size_t> sortedRows(const Table& table) {
  std::vector<std::size_t> order(table.rows);
  std::iota(order.begin(), order.end(), 0);
  const ImGuiTableSortSpecs* specs = ImGui::TableGetSortSpecs();
  if (specs == nullptr || specs->SpecsCount == 0) return order;
  const Column& column = table.columns[static_cast<std::size_t>(specs->Specs->ColumnIndex)];
  const bool rising = specs->Specs->SortDirection == ImGuiSortDirection_Ascending;
  const auto sortBy = [&](const auto& keyOf) {
    std::vector<decltype(keyOf(0))> keys;
    keys.reserve(table.rows);
    for (const std::size_t row : order) keys.push_back(keyOf(row));
    sortStably(order, [&](std::size_t a, std::size_t b) { return rising ? keys[a] < keys[b] : keys[b] < keys[a]; });
  };
  if (column.number) {
    sortBy(column.number);
  } else if (column.text) {
    sortBy(column.text);
  }
  return order;
}

constexpr float kSortArrow = 14;

/// Of a fixed column, which is never narrower than its title.
float fixedWidth(const Painter& painter, const Column& column) {
  return std::max(painter.px(column.width), Painter::widthOf(column.title) + painter.px(kSortArrow));
}

void drawHeader(Painter& painter, const Table& table, bool cramped) {
  ImGui::TableSetupScrollFreeze(1, 1);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    ImGuiTableColumnFlags flags =
        column.width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch;
    if (column.number) flags |= ImGuiTableColumnFlags_PreferSortDescending;
    if (!column.text) flags |= ImGuiTableColumnFlags_NoSort;
    if (cramped && column.spare) flags |= ImGuiTableColumnFlags_Disabled;
    if (i == table.sortedBy) flags |= ImGuiTableColumnFlags_DefaultSort;
    ImGui::TableSetupColumn(column.title, flags, column.width > 0 ? fixedWidth(painter, column) : 0);
  }
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
  ImGui::PushStyleColor(ImGuiCol_Text, painter.theme->muted);
  for (const Column& column : table.columns) {
    if (!ImGui::TableNextColumn()) continue;
    // Over numbers, the title stands at the right, beside the room for the sort arrow.
    const float slack = ImGui::GetContentRegionAvail().x - Painter::widthOf(column.title) - painter.px(kSortArrow);
    if (column.number && !column.draw && slack > 0) ImGui::SetCursorPosX(ImGui::GetCursorPosX() + slack);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::TableHeader(column.title);
    painter.note(column.title, {at, at + ImVec2(Painter::widthOf(column.title), ImGui::GetFontSize())});
    if (column.help != nullptr) painter.explain(column.help);
  }
  ImGui::PopStyleColor();
}

std::optional<std::size_t> drawRow(Painter& painter, const Table& table, std::size_t row) {
  std::optional<std::size_t> clicked;
  bool pressed = false;
  bool hovered = false;
  ImGui::TableNextRow();
  ImGui::PushID(static_cast<int>(row));
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (!ImGui::TableNextColumn()) continue;
    const Column& column = table.columns[i];
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const Box cell{at, at + ImVec2(ImGui::GetContentRegionAvail().x, ImGui::GetFontSize())};
    if (i == 0) {
      pressed =
          ImGui::Selectable("##row", table.isSelected && table.isSelected(row), ImGuiSelectableFlags_SpanAllColumns);
      hovered = ImGui::IsItemHovered();
    }
    const bool underMouse = ImGui::TableGetHoveredColumn() == static_cast<int>(i);
    if (pressed && (underMouse || !clicked)) clicked = i;
    if (column.draw) {
      column.draw(row, cell);
    } else if (column.number) {
      painter.labelAt({cell.max.x - painter.px(13), cell.min.y}, {1, 0}, column.text(row), painter.theme->text);
    } else {
      const std::string text = column.text(row);
      painter.label(cell, shortened(text, cell.width()), painter.theme->text);
      if (hovered && underMouse && Painter::widthOf(text) > cell.width()) painter.tooltip(text);
    }
  }
  ImGui::PopID();
  return clicked;
}

std::string toMarkdown(const Table& table, const std::vector<std::size_t>& order) {
  std::vector<std::vector<std::string>> rows(order.size() + 1);
  for (const Column& column : table.columns) {
    if (!column.text) continue;
    rows[0].emplace_back(column.title);
    for (std::size_t i = 0; i < order.size(); ++i) rows[i + 1].push_back(column.text(order[i]));
  }
  return markdownTable(rows);
}

}  // namespace

std::optional<Table::Click> Table::draw(Painter& painter, float height, bool copy) const {
  constexpr float kLeastStretch = 100;
  constexpr float kLeastHeight = 110;
  const auto widthOf = [&](bool withSpare) {
    float sum = ImGui::GetStyle().ScrollbarSize;
    for (const Column& column : columns) {
      if (withSpare || !column.spare)
        sum += (column.width > 0 ? fixedWidth(painter, column) : painter.px(kLeastStretch)) +
               (2 * ImGui::GetStyle().CellPadding.x);
    }
    return sum;
  };
  const bool cramped = widthOf(true) > ImGui::GetContentRegionAvail().x;
  const float needed = widthOf(!cramped);
  const bool scrolls = needed > ImGui::GetContentRegionAvail().x;
  const ImGuiTableFlags flags = ImGuiTableFlags_Sortable | ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg |
                                ImGuiTableFlags_PadOuterX | (scrolls ? ImGuiTableFlags_ScrollX : 0);
  if (!ImGui::BeginTable(id, static_cast<int>(columns.size()), flags,
                         {0, height > 0 ? height : painter.rest(kLeastHeight)}, scrolls ? needed : 0))
    return std::nullopt;
  drawHeader(painter, *this, cramped);
  const std::vector<std::size_t> order = sortedRows(*this);
  if (copy) painter.send(command::Copy{toMarkdown(*this, order)});

  std::optional<Click> click;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const std::size_t row = order[static_cast<std::size_t>(i)];
      if (const auto column = drawRow(painter, *this, row)) click = {row, *column};
    }
  }
  ImGui::EndTable();
  return click;
}

bool copyButton(Painter& painter) { return painter.flowButton("Copy as Markdown"); }

}  // namespace impact::ui
