/// From ring records to a profile, and what the profile keeps.
#include <random>

#include "advice/warnings.hpp"
#include "render/level_of_detail.hpp"
#include "support/recording.hpp"

namespace impact::test {
namespace {

/// One row, as "name start-end" in whole milliseconds.
Stack rowOf(Recording& r, std::size_t depth) {
  r.analysis();
  Stack row;
  for (const Span& span : r.profile.realms[0].spans.row(depth)) {
    row.push_back(r.profile.text(span.name()) + " " + std::to_string(span.start() / kMillisecond) + "-" +
                  std::to_string(span.end() / kMillisecond));
  }
  return row;
}

}  // namespace

TEST_CASE("a span holds its limits in 16 bytes") {
  const auto last = static_cast<NameId>(Names::kCapacity - 1);
  const Span span({kMaxTime - 1, kMaxTime}, last, true);
  CHECK(sizeof(Span) == 16);
  CHECK(span.time() == Interval{kMaxTime - 1, kMaxTime});
  CHECK(span.name() == last);
  CHECK(span.exact());
  CHECK_FALSE(Span({0, 1}, last, false).exact());
}

TEST_CASE("polled stacks become nested spans under the exact ones") {
  Recording r;
  r.begin(TaskKind::Input, 10).message("Go", {{{"a", "b"}, 2}, {{"a", "b"}, 1}, {{"a", "c"}, 4}, {{"d"}, 3}}).end();
  CHECK(rowOf(r, 0) == Stack{"Go 10-20"});
  CHECK(rowOf(r, 1) == Stack{"update 10-20"});
  CHECK(rowOf(r, 2) == Stack{"a 10-17", "d 17-20"});
  CHECK(rowOf(r, 3) == Stack{"b 10-13", "c 13-17"});
  CHECK(r.profile.realms[0].spans.row(1).front().exact());
  CHECK_FALSE(r.profile.realms[0].spans.row(2).front().exact());
  CHECK(r.profile.dropped == 0);
}

TEST_CASE("the body of a lazy view takes the place of the diff that it runs in") {
  Recording r;
  r.begin(TaskKind::Frame, 0).enter("draw", Role::Draw, 1).enter("diff");
  const auto row = r.probe("Main.row");
  r.decoder.addProbe({r.name("view", NameKind::Phase), SiteKind::Lambda});
  const auto lazy = row + 1;
  r.probes({}, 1).probes({lazy, row}, 3).probes({lazy}, 1).probes({}, 2).probes({lazy, row}, 2).now += 1;
  r.exit().exit().end();
  CHECK(rowOf(r, 1) == Stack{"diff 0-1", "view 1-5", "diff 5-7", "view 7-9", "diff 9-10"});
  CHECK(rowOf(r, 2) == Stack{"Main.row 1-4", "Main.row 7-9"});
}

TEST_CASE("a lambda is charged to the definition that it is written in") {
  Recording r;
  const auto update = r.probe("Main.update");
  const auto lambda = r.probe("Main.score", "Main.score", false);
  const auto helper = r.probe("Main.score.step", "Main.score");
  r.begin(TaskKind::Input, 0).probes({update, lambda}, 5).probes({update, lambda, helper}, 3).end();
  CHECK(r.totals("Main.score").total == ms(8));
  CHECK(r.totals("Main.score").self == ms(5));
  CHECK(r.totals("Main.score.step").total == ms(3));
}

TEST_CASE("the sampler's stacks land between the right edges, whatever its clock says") {
  Recording r;
  r.begin(TaskKind::Input, 100).enter("update");
  SECTION("with the clocks in step") { r.sample({"a"}, 104).sample({"b"}, 108); }
  SECTION("with its clock far behind") { r.sample({"a"}, 50).sample({"a"}, 54).sample({"b"}, 58); }
  r.now = 110;
  r.exit().end();
  CHECK(rowOf(r, 1) == Stack{"a 100-104", "b 104-110"});
}

TEST_CASE("a record that makes no sense is counted, and later ones are read") {
  Recording r;
  r.begin(TaskKind::Input, 0);
  SECTION("an unknown probe") { r.probes({99}, 0); }
  SECTION("an exit without an entry") { r.exit(); }
  SECTION("more kept frames than there were") { Recording::write(r.main, record::Stack{0, 1, 7}); }
  SECTION("an unknown type") { r.main.push_back(0x177); }
  r.work({"a"}, 2).end();
  CHECK(r.totals("a").total == ms(2));
  CHECK(r.profile.dropped == 1);
}

TEST_CASE("a task that never ends is closed by the next") {
  Recording r;
  r.begin(TaskKind::Input, 0).enter("update").work({"a"}, 2);
  r.begin(TaskKind::Input, 10).work({"b"}, 3).end();
  CHECK(rowOf(r, 0) == Stack{"update 0-2", "b 10-13"});
  CHECK(r.profile.tasks.size() == 2);
}

TEST_CASE("random damage to the ring never breaks the analysis") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable
  for (int round = 0; round < 300; ++round) {
    Recording r;
    const auto wait = r.begin(TaskKind::Input, 0).message("Go", {{{"a", "b"}, 2}}, 1).wait("GET /");
    r.calls("a", 1).end().frame(3, 3, 1, 1).reply("GET /", wait, 9).message("Got", {{{"b"}, 1}}).end();
    for (int hit = 0; hit < 3; ++hit) {
      r.main[random() % r.main.size()] ^= static_cast<std::int32_t>(1U << (random() % 32));
    }
    for (const Point& point : r.analysis().points().all()) {
      for (const Curve& curve : r.impact(point.name).curves()) REQUIRE(curve.best() <= 1);
    }
  }
}

TEST_CASE("the oldest tasks go first, the budget holds, and the user is told") {
  constexpr std::size_t kBudget = 20'000;
  Recording r(kBudget);
  for (int i = 0; i < 1000; ++i) {
    r.begin(TaskKind::Input, i * 10).message("Go", {{{"a"}, 2}}).calls("a", 1).end();
    if (i % 50 == 49) REQUIRE(r.analysis().profile().bytes() <= kBudget);
  }
  const auto kept = std::ssize(r.profile.tasks);
  CHECK(kept > 10);
  CHECK(r.profile.window == Interval{ms(10'000 - (10 * static_cast<double>(kept))), ms(9992)});
  CHECK(r.totals("a").calls == kept);
  CHECK(r.totals("a").total == kept * ms(2));
  CHECK(std::ssize(r.point("Go").visits) == kept);
  CHECK(warningsFor(r.profile, {}).at(0).starts_with("The oldest data was dropped"));
}

TEST_CASE("probes that cost more than a tenth of the work are warned of") {
  const auto warningsAt = [](double probeCost) {
    Recording r;
    r.begin(TaskKind::Input, 0).message("Go", {{{"a"}, 200}}).end(probeCost);
    Deadline never = Deadline::never();
    return warningsFor(r.profile, r.analysis().functions({}, never));
  };
  CHECK(warningsAt(15).empty());
  CHECK(warningsAt(50).at(0).find("probes slowed it by about 25") != std::string::npos);
}

TEST_CASE("what probes cost is priced by the calls, the functions and the machine's pace") {
  const auto warningsAt = [](double turnNs, double length) {
    Recording r;
    r.profile.paces = {{turnNs}};
    for (int i = 0; i < 10; ++i)
      r.begin(TaskKind::Input, 100 * i).message("Go", {{{"a"}, length}}).calls("a", 859'563).end();
    Deadline never = Deadline::never();
    return warningsFor(r.profile, r.analysis().functions({}, never));
  };
  // 859,563 × 4 ns, 2,000 × 27 ns, one function, one task and one waking are 4 ms, of 20 that were recorded.
  CHECK(warningsAt(5.6, 20).at(0).find("by about 25%") != std::string::npos);
  CHECK(warningsAt(2.8, 20).at(0).find("by about 11%") != std::string::npos);
  CHECK(warningsAt(5.6, 60).empty());
  // Nobody can feel so quick an action.
  CHECK(warningsAt(5.6, 3).empty());
}

TEST_CASE("the profiler's own time is no task of the app's") {
  Recording r;
  r.begin(TaskKind::Profiler, 0).now = 30;
  r.end().begin(TaskKind::Input, 30, 5).message("Go", {{{"a"}, 10}}).end();
  // The event waited 25 ms, but only for the profiler.
  CHECK(r.point("Go").mean() == ms(10));
  CHECK(r.profile.tasks.size() == 1);
  CHECK(r.profile.ownTime.size() == 1);
}

TEST_CASE("level of detail keeps wide spans and merges narrow ones to the pixels there are") {
  const auto name = static_cast<NameId>(1);
  std::vector<Span> row{Span({0, 500'000}, name, true)};
  for (Time at = 500'000; at < 1'000'000; at += 10) row.emplace_back(Interval{at, at + 5}, name, false);
  std::vector<Bar> bars;
  appendBars(row, {0, 1'000'000}, 100, bars);
  // The narrow half is 50 pixels, in cells of 2.
  REQUIRE(bars.size() == 26);
  CHECK_FALSE(bars.front().merged);
  CHECK(bars.front().right == 50);
  CHECK(bars[1].merged);
  CHECK(bars.back().right == near(100, 0.01));

  bars.clear();
  appendBars(row, {500'000, 500'030}, 300, bars);
  REQUIRE(bars.size() == 3);
  CHECK(bars[1].left == 100);
  CHECK(bars[1].right == 150);
}

}  // namespace impact::test
