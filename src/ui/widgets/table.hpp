#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ui/widgets/painter.hpp"

namespace impact::ui {

struct Column {
  const char* title;
  /// In CSS pixels. 0 takes the room that is left.
  float width = 0;
  std::function<std::string(std::size_t row)> text;
  /// For a column of numbers, what to sort by.
  std::function<double(std::size_t row)> number;
  /// Draws the cell in place of its text.
  std::function<void(std::size_t row, Box cell)> draw;
  const char* help = nullptr;
  /// Whether it is left out where the table would not fit.
  bool spare = false;
};

/// A sortable table that draws only the rows in view.
struct Table {
  const char* id;
  std::size_t rows = 0;
  std::vector<Column> columns;
  std::size_t sortedBy = 0;
  std::function<bool(std::size_t row)> isSelected;

  struct Click {
    std::size_t row;
    std::size_t column;
  };

  /// With a `height` of 0 it takes the room that is left.
  /// `copy` also puts the table on the clipboard, as Markdown, in the order shown.
  std::optional<Click> draw(Painter& painter, float height, bool copy) const;
};

/// The button whose result goes to `Table::draw`.
bool copyButton(Painter& painter);

}  // namespace impact::ui
