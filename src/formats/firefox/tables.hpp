/// The tables of a Firefox profile. A raw profile writes each as a schema and rows, and a processed one as columns.
#pragma once

#include <map>
#include <vector>

#include "formats/common/json_stream.hpp"
#include "formats/common/numbers.hpp"

namespace impact::firefox {

class Table {
 public:
  /// What stands for null, or for a cell that is missing.
  static constexpr double kNull = -1;

  /// Paths start at the table's own keys.
  void value(JsonPath path, JsonValue value) {
    const double number = parseNumber(value.text).value_or(kNull);
    if (path.size() == 2 && path[0] == "schema") schema_[path[1]] = number;
    if (path.size() == 2 && path[1].empty()) columns_[path[0]].push_back(number);
    if (matches(path, {"data", "", ""})) row_.push_back(number);
  }

  void close(JsonPath path) {
    if (!matches(path, {"data", ""})) return;
    row_.resize(kRowWidth, kNull);
    rows_.insert(rows_.end(), row_.begin(), row_.end());
    row_.clear();
  }

  /// Empty if there is no such column.
  [[nodiscard]] std::vector<double> column(const std::string& name) const {
    if (const auto whole = columns_.find(name); whole != columns_.end()) return whole->second;
    std::vector<double> cells;
    const auto place = schema_.find(name);
    if (place == schema_.end() || place->second < 0 || place->second >= kRowWidth) return cells;
    for (auto i = static_cast<std::size_t>(place->second); i < rows_.size(); i += kRowWidth) cells.push_back(rows_[i]);
    return cells;
  }

 private:
  /// The columns that are needed are among the first few.
  static constexpr std::size_t kRowWidth = 4;

  std::map<std::string, double> schema_;
  std::map<std::string, std::vector<double>> columns_;
  std::vector<double> row_;
  std::vector<double> rows_;
};

/// The item at an index that a table holds, or `otherwise` if there is none.
template <typename Item>
Item itemAt(const std::vector<Item>& items, double index, const Item& otherwise) {
  return index >= 0 && index < static_cast<double>(items.size()) ? items[static_cast<std::size_t>(index)] : otherwise;
}

}  // namespace impact::firefox
