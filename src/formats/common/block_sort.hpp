#pragma once

#include <algorithm>
#include <vector>

namespace impact {

/// Sorts by `<` without a long pause: each block as it fills, and then all of them one item at a time.
template <typename Item>
class BlockSort {
 public:
  void add(Item item) {
    if (blocks_.empty() || blocks_.back().items.size() == kBlock) {
      sortLast();
      blocks_.emplace_back();
    }
    blocks_.back().items.push_back(std::move(item));
  }

  /// After the last `add`, and before `top`.
  void seal() {
    sortLast();
    std::ranges::make_heap(blocks_, later);
  }

  [[nodiscard]] bool empty() const { return blocks_.empty(); }
  [[nodiscard]] const Item& top() const { return blocks_.front().top(); }

  Item pop() {
    Block& first = blocks_.front();
    Item item = std::move(first.items[first.taken++]);
    const auto staysFirst = [&](std::size_t child) { return child >= blocks_.size() || !later(first, blocks_[child]); };
    if (first.taken < first.items.size() && staysFirst(1) && staysFirst(2)) return item;

    std::swap(first, blocks_.back());
    Block block = std::move(blocks_.back());
    blocks_.pop_back();
    siftDown();
    if (block.taken < block.items.size()) {
      blocks_.push_back(std::move(block));
      std::ranges::push_heap(blocks_, later);
    }
    return item;
  }

 private:
  static constexpr std::size_t kBlock = 32'768;

  struct Block {
    std::vector<Item> items;
    std::size_t taken = 0;
    [[nodiscard]] const Item& top() const { return items[taken]; }
  };

  static bool later(const Block& a, const Block& b) { return b.top() < a.top(); }

  void sortLast() {
    if (blocks_.empty()) return;
    std::vector<Item>& items = blocks_.back().items;
    if (!std::ranges::is_sorted(items, std::less{})) std::ranges::sort(items, std::less{});
  }

  void siftDown() {
    for (std::size_t at = 0, child = 1; child < blocks_.size(); at = child, child = (2 * at) + 1) {
      if (child + 1 < blocks_.size() && later(blocks_[child], blocks_[child + 1])) ++child;
      if (!later(blocks_[at], blocks_[child])) return;
      std::swap(blocks_[at], blocks_[child]);
    }
  }

  std::vector<Block> blocks_;
};

}  // namespace impact
