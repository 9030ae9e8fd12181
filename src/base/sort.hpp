/// One stable sort for all types. Each use of the standard ones adds about a kilobyte to the gzipped script.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

namespace impact {

using IndexLess = bool (*)(const void* context, std::uint32_t a, std::uint32_t b);

/// For each place in the sorted order, the index of the item that belongs there.
std::vector<std::uint32_t> sortedOrder(std::size_t count, const void* context, IndexLess less);

template <std::ranges::random_access_range Items, typename Less = std::ranges::less, typename Key = std::identity>
void sortStably(Items& items, Less less = {}, Key key = {}) {
  const auto at = [&](std::uint32_t index) { return std::ranges::begin(items) + static_cast<std::int32_t>(index); };
  const auto isLess = [&](std::uint32_t a, std::uint32_t b) {
    return less(std::invoke(key, *at(a)), std::invoke(key, *at(b)));
  };
  std::vector<std::uint32_t> order =
      sortedOrder(std::ranges::size(items), &isLess, [](const void* context, std::uint32_t a, std::uint32_t b) {
        return (*static_cast<decltype(&isLess)>(context))(a, b);
      });
  // Each cycle of the order is followed once.
  for (std::uint32_t first = 0; first < order.size(); ++first) {
    std::uint32_t place = first;
    for (; order[place] != first; place = std::exchange(order[place], place))
      std::ranges::iter_swap(at(place), at(order[place]));
    order[place] = place;
  }
}

}  // namespace impact
