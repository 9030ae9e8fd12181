#include "base/sort.hpp"

#include <numeric>

namespace impact {

std::vector<std::uint32_t> sortedOrder(std::size_t count, const void* context, IndexLess less) {
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) { return less(context, a, b); });
  return order;
}

}  // namespace impact
