#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <ranges>

namespace impact {

/// A sequence that grows at the back and forgets from the front. An item keeps its index for good.
template <typename Item>
class Log {
 public:
  using Index = std::int32_t;

  Log() = default;
  explicit Log(Index first) : first_(first) {}

  Item& push(Item item) { return items_.emplace_back(std::move(item)); }
  void popFront() {
    items_.pop_front();
    ++first_;
  }
  /// Copies up to `most` of the items that follow its own in `other`. Returns whether it then has them all.
  bool catchUp(const Log& other, Index most = INT32_MAX) {
    if (empty()) first_ = other.first_;
    for (; endIndex() < other.endIndex() && most > 0; --most) push(other[endIndex()]);
    return endIndex() >= other.endIndex();
  }
  void popBack() { items_.pop_back(); }

  [[nodiscard]] Index firstIndex() const { return first_; }
  [[nodiscard]] Index endIndex() const { return first_ + static_cast<Index>(items_.size()); }
  [[nodiscard]] bool holds(Index index) const { return index >= first_ && index < endIndex(); }

  Item& operator[](Index index) { return items_[static_cast<std::size_t>(index - first_)]; }
  const Item& operator[](Index index) const { return items_[static_cast<std::size_t>(index - first_)]; }

  /// The items with indices in [from, to), which must all be held.
  [[nodiscard]] auto slice(Index from, Index to) const {
    return std::ranges::subrange(items_.begin() + (from - first_), items_.begin() + (to - first_));
  }

  /// The index of the first item for which `isBefore` is false. The items must be partitioned by it.
  template <typename Predicate>
  [[nodiscard]] Index partitionPoint(Predicate isBefore) const {
    return first_ + static_cast<Index>(std::ranges::partition_point(items_, isBefore) - items_.begin());
  }

  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] const Item& front() const { return items_.front(); }
  [[nodiscard]] const Item& back() const { return items_.back(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

 private:
  std::deque<Item> items_;
  Index first_ = 0;
};

}  // namespace impact
