/// The choice of a call's inputs. Every expected cut is worked by hand.
#include "advice/cut.hpp"

#include <catch2/catch_test_macros.hpp>

namespace impact::test {
namespace {

constexpr std::int32_t kResult = -1;
using Places = std::vector<std::int32_t>;

Dependency variable(double same, Places feeds) { return {.same = same, .isSource = true, .feeds = std::move(feeds)}; }
Dependency field(double same, Places feeds) { return {.same = same, .feeds = std::move(feeds)}; }
Dependency lifted(double same, Places feeds) { return {.same = same, .isLifted = true, .feeds = std::move(feeds)}; }

}  // namespace

TEST_CASE("a record that changes gives way to its fields, and a field that changes to the value made of it") {
  // The model, its rows, its hovered id, and `hovered == id`.
  const Cut cut = cutOf({{variable(0, {1, 2}), field(1, {kResult}), field(0, {3}), lifted(0.99, {kResult})}, 8});
  CHECK(cut.exists);
  CHECK(cut.values == Places{1, 3});
}

TEST_CASE("one way to the result through changing values alone leaves no inputs") {
  CHECK_FALSE(
      cutOf({{variable(0, {1, 2}), field(1, {kResult}), field(0.5, {3, kResult}), lifted(1, {kResult})}, 8}).exists);
}

TEST_CASE("a value is lifted only where that spares enough misses") {
  // The variable costs 10 and 400 for each whole miss. The lifted value costs 35.
  CHECK(cutOf({{variable(0.94, {1}), lifted(1, {kResult})}, 8}).values == Places{0});
  CHECK(cutOf({{variable(0.9, {1}), lifted(1, {kResult})}, 8}).values == Places{1});
}

TEST_CASE("where lazy takes too few inputs, fewer that miss more often will do") {
  const std::vector values{variable(0.6, {1, 2, 3}), field(1, {kResult}), field(1, {kResult}), field(1, {kResult})};
  CHECK(cutOf({values, 3}).values == Places{1, 2, 3});
  CHECK(cutOf({values, 2}).values == Places{0});
}

TEST_CASE("one value can stand for several variables, and a call that reads nothing needs none") {
  CHECK(cutOf({{variable(0, {2}), variable(0.1, {2}), lifted(1, {kResult})}, 8}).values == Places{2});
  const Cut none = cutOf({{variable(0, {})}, 8});
  CHECK(none.exists);
  CHECK(none.values.empty());
}

}  // namespace impact::test
