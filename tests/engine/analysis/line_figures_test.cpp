#include "analysis/totals/line_figures.hpp"

#include "support/recording.hpp"

namespace impact::test {

TEST_CASE("a line has its part of what its definition took, from the point in which that ran") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Slow", {{{"M.other"}, 900}}).end();
  r.begin(TaskKind::Input, 1000).message("Go", {{{"M.count"}, 200}}).end();
  const auto cost = [](const char* holder, const char* callee, double ofHolder) {
    return CallCost{{.holder = holder, .callee = callee}, false, 1, 1, ofHolder};
  };
  Analysis& analysis = r.analysis();
  // `items |> List.sort |> List.take 5 |> List.length`, with the last two on one line.
  r.profile.censuses = {{.point = "Slow", .costs = {cost("M.other", "List.sum", 1)}},
                        {.point = "Go",
                         .costs = {cost("M.count", "List.sort", 0.97), cost("M.count", "List.take", 0.02),
                                   cost("M.count", "List.length", 0.01)}}};
  const std::vector<CallCost> costs = costsIn(r.profile, analysis.points(), "M");
  REQUIRE(costs.size() == 4);
  const Listing listing{.places = {{PlaceKind::Function, 1, -1, "M.count"},
                                   {PlaceKind::Call, 3, 0, "", 2},
                                   {PlaceKind::Call, 3, 1, "", 1},
                                   {PlaceKind::Call, 2, 2, "", 0}}};
  Deadline never = Deadline::never();
  const auto figures = figuresOf(listing, r.profile, analysis.functions({}, never), costs);
  CHECK(figures.at(1).time == ms(200));
  CHECK(figures.at(2).time == ms(194));
  CHECK(figures.at(3).time == ms(6));
}

}  // namespace impact::test
