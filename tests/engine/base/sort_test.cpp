#include "base/sort.hpp"

#include <catch2/catch_test_macros.hpp>
#include <random>

namespace impact::test {

TEST_CASE("the one sort gives what the standard's stable one does") {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must be the same each time
  for (int size = 0; size < 70; ++size) {
    std::vector<std::pair<int, int>> ours;
    ours.reserve(static_cast<std::size_t>(size));
    for (int i = 0; i < size; ++i) ours.emplace_back(static_cast<int>(random() % 9), i);
    auto theirs = ours;
    sortStably(ours, std::greater{}, &std::pair<int, int>::first);
    std::ranges::stable_sort(theirs, std::greater{}, &std::pair<int, int>::first);
    CHECK(ours == theirs);
  }
}

}  // namespace impact::test
