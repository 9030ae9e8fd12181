/// Sums over spans: functions, call trees, neighbours, searches and statistics.
#include "analysis/timeline/span_search.hpp"
#include "base/units.hpp"
#include "support/recording.hpp"

namespace impact::test {
namespace {

/// A.a 0-10 { B.b 2-9 { A.a 5-9 { Lib.c 6-9 } } }, then Lib.c 10-14.
struct Recursive : Recording {
  Recursive() {
    begin(TaskKind::Input, 0).work({"A.a"}, 2).work({"A.a", "B.b"}, 3).work({"A.a", "B.b", "A.a"}, 1);
    work({"A.a", "B.b", "A.a", "Lib.c"}, 3).work({"A.a"}, 1).work({"Lib.c"}, 4).calls("A.a", 2).calls("B.b", 1).end();
  }

  /// Each box as "depth name total/self", in milliseconds, sorted.
  Stack tree(const TreeOptions& options) {
    Stack boxes;
    for (const CallTree::Box& box : analysis().tree({}, options, never).layOut()) {
      boxes.push_back(std::to_string(box.depth) + " " + profile.text(box.name) + " " +
                      std::to_string(box.total / kMillisecond) + "/" + std::to_string(box.self / kMillisecond));
    }
    std::ranges::sort(boxes);
    return boxes;
  }

  Deadline never = Deadline::never();
};

}  // namespace

TEST_CASE_METHOD(Recursive, "total time counts recursion once") {
  CHECK(totals("A.a").calls == 2);
  CHECK(totals("A.a").total == ms(10));
  CHECK(totals("A.a").self == ms(4));
  CHECK(totals("B.b").total == ms(7));
  CHECK(totals("Lib.c").self == ms(7));
  CHECK(totals("A").total == ms(10));
  CHECK(totals("Lib.c", {ms(8), ms(11)}).total == ms(2));
}

TEST_CASE_METHOD(Recursive, "call trees") {
  CHECK(tree({}) == Stack{"0 A.a 10/3", "0 Lib.c 4/4", "1 B.b 7/3", "2 A.a 4/1", "3 Lib.c 3/3"});
  CHECK(tree({.collapseRecursion = true}) == Stack{"0 A.a 10/4", "0 Lib.c 4/4", "1 B.b 3/3", "1 Lib.c 3/3"});
  CHECK(tree({.foldLibraries = true}) == Stack{"0 A.a 10/3", "0 Lib.c 4/4", "1 B.b 7/3", "2 A.a 4/4"});
  CHECK(tree({.focus = name("B.b")}) == Stack{"0 B.b 7/3", "1 A.a 4/1", "2 Lib.c 3/3"});
  CHECK(tree({.inverted = true}) == Stack{"0 A.a 4/3", "0 B.b 3/0", "0 Lib.c 7/4", "1 A.a 3/0", "1 A.a 3/3",
                                          "1 B.b 1/0", "2 A.a 1/1", "2 B.b 3/0", "3 A.a 3/3"});
  CHECK(tree({.inverted = true, .focus = profile.names.find("Lib.c").value_or(NameId::None)}) ==
        Stack{"0 Lib.c 7/4", "1 A.a 3/0", "2 B.b 3/0", "3 A.a 3/3"});
  CHECK(tree({.inverted = true, .focus = name("B.b")}) == Stack{"0 B.b 7/0", "1 A.a 7/7"});
  CHECK(CallTree::byCalls(profile.names, analysis().functions({}, never), {}).total() == 3);
}

TEST_CASE_METHOD(Recursive, "callers and callees") {
  const Neighbours& around = analysis().neighbours({}, name("B.b"), never);
  REQUIRE(around.callers().size() == 1);
  CHECK(around.callers().front().name == name("A.a"));
  CHECK(around.callers().front().time == ms(7));
  CHECK(around.callees().at(0).time == ms(4));
}

TEST_CASE_METHOD(Recursive, "a search counts its matches and goes round them") {
  SpanSearch search;
  search.update(analysis().profile(), "lib.C", never);
  CHECK(search.count() == 2);
  const auto first = search.beside(profile, {}, false);
  const auto second = search.beside(profile, first, false);
  CHECK(first->time.start == ms(6));
  CHECK(second->time.start == ms(10));
  CHECK(search.beside(profile, second, false)->time.start == ms(6));
}

TEST_CASE("the bodies of lazy views count as view, wherever Elm runs them") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Go", {}, 1).end().begin(TaskKind::Frame, 0, 0).enter("draw", Role::Draw, 1);
  r.enter("view").work({"Main.view"}, 1).exit();
  r.enter("diff").work({}, 2).work({"Main.missed"}, 10).exit();
  r.enter("patch").work({"Main.fresh"}, 20).work({}, 3).exit().exit().end();
  Deadline never = Deadline::never();
  CHECK(r.analysis().stats(r.point("Go"), kAllTime, never).phases == std::array<Time, 5>{0, ms(31), ms(2), ms(3), 0});
}

TEST_CASE("a message's time is split into its phases") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Go", {{{"a"}, 20}}, 1).end().frame(20, 20, 6, 14);
  Deadline never = Deadline::never();
  const PointStats& stats = r.analysis().stats(r.point("Go"), kAllTime, never);
  CHECK(stats.mean == ms(40));
  CHECK(stats.phases == std::array<Time, 5>{ms(20), ms(6), 0, 0, ms(14)});
}

TEST_CASE("statistics") {
  CHECK(percentile({5, 1, 4, 2, 3}, 0.5) == 3);
  CHECK(percentile({5, 1, 4, 2, 3}, 0.95) == 5);
  CHECK(histogramOf(std::vector<Time>{1, 2, 6, 8}, 2).counts == std::vector{2, 2});
  // From a table of Student's t.
  CHECK(student95(4) == near(2.776, 0.001));
  CHECK(student95(20) == near(2.086, 0.003));
  CHECK(student95(120) == near(1.980, 0.003));
}

TEST_CASE("numbers carry their units") {
  CHECK(formatTime(840 * kMicrosecond) == "840 µs");
  CHECK(formatTime(ms(4.24)) == "4.2 ms");
  CHECK(formatTime(ms(1250)) == "1.25 s");
  CHECK(formatShare(0.042) == "4.2%");
  CHECK(formatCount(-1'234'567) == "-1,234,567");
  CHECK(formatSpeedup(0.75) == "4× faster");
}

}  // namespace impact::test
