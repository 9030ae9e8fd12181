/// Each law here is written out as a formula, and the fit must find it from a few small sizes.
#include "analysis/work/growth.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <functional>

#include "advice/growth_wording.hpp"
#include "analysis/work/fit.hpp"

namespace impact {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
using Formula = std::function<double(double)>;

constexpr double kItemsToday = 160;

Fitted fittedTo(const Formula& formula) {
  std::vector<Sample> samples;
  for (const double items : {160, 140, 120, 100, 80, 60, 40, 20, 10})
    samples.push_back({items / kItemsToday, std::round(formula(items))});
  return fitOf(samples, kItemsToday);
}

/// An app with one click, which takes 1 ms for each 10,000 steps.
struct GrowingApp {
  /// Of `M.linear` and of `M.other`, by the lengths of its two lists.
  std::function<std::pair<double, double>(double orders, double tags)> steps;
  Formula levels = [](double) { return 0; };
  /// With fewer orders, the click sends another Msg.
  double fewestOrders = 0;

  [[nodiscard]] Growth grown() const {
    Trials trials({{{"flags: orders", 160}, {"port tags", 80}}, {"(runtime)", "M.linear", "M.other"}, {"M.other"}});
    for (Trial trial = trials.next(); trial.purpose != Purpose::None; trial = trials.next()) {
      const double orders = std::round(160 * trial.shares[0]);
      const auto [linear, other] = steps(orders, std::round(80 * trial.shares[1]));
      const std::size_t row = 1 + wordsOf(WorkKind{}).size();
      const std::size_t step = 1 + static_cast<std::size_t>(WorkKind::Step);
      std::vector<double> counts(2 * row);
      std::tie(counts[0], counts[step], counts[row], counts[row + step]) = std::tuple(1, linear, 2, other);
      const PlayedInput click{.kind = InputKind::Event,
                              .source = "click",
                              .message = orders < fewestOrders ? "Other" : "Go",
                              .changed = true,
                              .ms = (linear + other) / 10'000};
      trials.add(click, counts, std::array{0.0, levels(orders), 100 + (20 * levels(orders))}, 5 * orders);
    }
    return growthsOf(trials).at(0);
  }
};

TEST_CASE("the fit finds each law, and its value at ten times the size") {
  const std::vector<std::pair<Order, Formula>> laws{
      {Order::Constant, [](double) { return 500; }},
      {Order::Constant, [](double n) { return 40 * std::min(n, 50.0); }},
      {Order::Constant, [](double n) { return 40 * std::min(n, 135.0); }},
      {Order::Log, [](double n) { return 300 * std::log2(n); }},
      {Order::Linear, [](double n) { return 900 + (12 * n); }},
      {Order::NLogN, [](double n) { return 50 + (7 * n * std::log2(n)); }},
      {Order::Quadratic, [](double n) { return (400 * n) + (n * (n - 1) / 2); }},
      {Order::Cubic, [](double n) { return n * n * n / 6; }}};
  for (const auto& [order, formula] : laws) {
    const Fit fit = fittedTo(formula).fit;
    CHECK(fit.order == order);
    CHECK(valueAt(fit, 10) == Approx(formula(10 * kItemsToday)).epsilon(0.02));
  }
  CHECK(fittedTo([](double n) { return std::exp2(n / 8); }).fit.order == Order::Worse);
}

TEST_CASE("items that differ in cost do not make a line into a square") {
  for (int seed = 1; seed <= 40; ++seed) {
    const Fitted fitted = fittedTo([&](double n) {
      double sum = 0;
      for (std::int64_t item = 0, random = seed; item < static_cast<std::int64_t>(n); ++item) {
        random = random * 48271 % 2147483647;
        sum += 20.0 + static_cast<double>(random % 60);
      }
      return sum;
    });
    // An item costs 49.5 on average.
    CHECK(valueAt(fitted.fit, 10) == Approx(49.5 * 10 * kItemsToday).epsilon(0.25));
  }
}

TEST_CASE("a quadratic loop that is a small part today leads at ten times the data") {
  const Growth growth =
      GrowingApp{[](double orders, double tags) { return std::pair(400 * orders, orders * tags); }}.grown();
  CHECK(outlookOf(growth, 1).functions.front()->name == "M.linear");
  const Outlook ahead = outlookOf(growth, 10);
  CHECK(ahead.functions.front()->name == "M.other");
  CHECK(ahead.work == Approx((400 * 1600) + (1600 * 800)));
  CHECK(ahead.ms == Approx(192));
  CHECK(ahead.nodeFactor == Approx(10));
  CHECK(risingIn(growth) == std::vector<std::string>{"M.other"});
  // 400 n + n² / 2 is 1,000,000 steps at n = 1,070.
  CHECK_THAT(wordsAt(growth, 10).thresholds, ContainsSubstring("100 ms at about 1,100 items"));
  CHECK_THAT(wordsAt(growth, 10).law, ContainsSubstring("n² with `flags: orders` (160 items today) and `port tags`"));
  CHECK_THAT(wordsAt(growth, 10, 3).layout, ContainsSubstring("8,000 nodes") && ContainsSubstring("30 ms"));
}

TEST_CASE("an action grows only with the list that it walks") {
  const Growth growth = GrowingApp{[](double, double tags) { return std::pair(50 * tags, 100.0); }}.grown();
  CHECK(growth.places == std::vector<DataPlace>{{"port tags", 80}});
}

TEST_CASE("a recursion that deepens with each item overflows, and one that walks a tree does not") {
  const auto steps = [](double orders, double) { return std::pair(orders, orders); };
  const Growth deep = GrowingApp{steps, [](double n) { return n; }}.grown();
  // 125,952 words at 20 for each level.
  CHECK(deep.overflowScale * kItemsToday == Approx(6293).epsilon(0.015));
  CHECK_FALSE(outlookOf(deep, 10).overflows);
  CHECK(outlookOf(deep, 100).overflows);
  CHECK(GrowingApp{steps, [](double n) { return std::floor(3 * std::log2(n)); }}.grown().recursion.empty());
  CHECK(GrowingApp{steps, [](double n) { return 10 + std::floor(n / 20); }}.grown().recursion.empty());
}

TEST_CASE("no figure is given for work without a law, or for a tape that goes another way on less data") {
  const Growth erratic =
      GrowingApp{[](double orders, double) { return std::pair(1.0, 1000 + (900 * std::sin(orders))); }}.grown();
  CHECK_THAT(wordsAt(erratic, 10).headline, ContainsSubstring("No estimate") && ContainsSubstring("no steady law"));
  GrowingApp lost{[](double orders, double) { return std::pair(orders, 1.0); }};
  lost.fewestOrders = 70;
  CHECK(lost.grown().obstacle.empty());
  lost.fewestOrders = 130;
  CHECK_THAT(lost.grown().obstacle, ContainsSubstring("does not do the same"));
}

}  // namespace
}  // namespace impact
