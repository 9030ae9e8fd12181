/// The virtual clock and the replay. Every expected value is worked by hand, in the comment above it.
#include <random>

#include "advice/curve_wording.hpp"
#include "analysis/causal/experiment.hpp"
#include "analysis/causal/virtual_clock.hpp"
#include "base/units.hpp"
#include "support/recording.hpp"

namespace impact::test {
namespace {

constexpr double kTick = 1000.0 / 60;

/// Frames that each run `work` in Main.step, back to back or on the display's ticks.
void animate(Recording& r, double work, int frames) {
  double start = 0;
  for (int i = 0; i < frames; ++i) {
    const double tick = std::floor((start / kTick) + 1e-3) * kTick;
    r.begin(TaskKind::Frame, start, tick).message("Tick", {{{"Main.step"}, work}}, 1);
    r.enter("draw", Role::Draw, 1).exit().end();
    start = std::max(r.now, tick + kTick);
  }
}

/// A click asks the server, which takes 100 ms. Meanwhile Main.prepare runs. The reply costs 20 ms.
void load(Recording& r, double prepare) {
  const auto request = r.begin(TaskKind::Input, 0).message("Load", {}).wait("GET /data");
  const auto timer = r.wait("Process.sleep");
  r.end().reply("Process.sleep", timer, 0).message("Meanwhile", {{{"Main.prepare"}, prepare}}).end();
  r.reply("GET /data", request, 100, std::max(100.0, prepare)).message("Got", {{{"Main.show"}, 20}}).end();
}

}  // namespace

TEST_CASE("the equations of the virtual clock") {
  // f = 4 is s = 0.75. Of T_program = 100 ms, 40 are in the function.
  CHECK(formatSpeedup(0.75) == "4× faster");
  // t_virtual = 40 / 4, and T_virtual = 60 + 10.
  CHECK(virtualTime(ms(40), 0.75) == ms(10));
  CHECK(virtualElapsed(ms(100), ms(40), 0.75) == ms(70));
  // S = 100 / 70, gain = 1 - 70 / 100, I = (3 / 7) * 0.4.
  CHECK(apparentSpeedup(100, 70) == near(1.4285714));
  CHECK(gainOf(apparentSpeedup(100, 70)) == near(0.3));
  CHECK(impactScore(apparentSpeedup(100, 70), ms(40), ms(100)) == near(0.1714286));
  CHECK(gainOf(apparentSpeedup(100, 0)) == 1);
}

TEST_CASE("within one task it is Amdahl's law") {
  Recording r;
  r.begin(TaskKind::Input, 0)
      .message("Go", {{{"A.a"}, 10}, {{"A.a", "A.b", "A.a"}, 30}, {{"A.a", "A.b"}, 20}, {{"B.c"}, 40}})
      .end();
  CHECK(r.gain("Go", "A.a", 0) == 0);
  CHECK(r.gain("Go", "A.a", 0.5) == near(0.3));
  CHECK(r.gain("Go", "A.a", 0.35) == near(0.21));
  CHECK(r.gain("Go", "A.a", 1, Basis::Self) == near(0.4));
  CHECK(r.gain("Go", "B", 1) == near(0.4));
  CHECK(r.gain("Go", "update", 0.5) == near(0.5));
  // A.b is on the stack for 50 ms and B.c for 40.
  CHECK(r.impact("Go", Basis::Total, {"A.b", "B.c"}).find(kGroup)->best() == near(0.9));
  // A.b lies within A.a, and is not counted twice.
  CHECK(r.impact("Go", Basis::Total, {"A.a", "A.b"}).find(kGroup)->best() == near(0.6));
}

TEST_CASE("P_i moves with the virtual clock inside a task, and stays put outside") {
  Recording r;
  const NameId point = r.name("batch", NameKind::Label);
  SECTION("inside") {
    // Reached at 10 and 50. With a 4 times faster, at 2.5 and 2.5 + 5 + 20: S = 40 / 25.
    r.begin(TaskKind::Input, 0).work({"a"}, 10).event(EventKind::Progress, point);
    r.work({"a"}, 20).work({"b"}, 20).event(EventKind::Progress, point);
    r.end();
    CHECK(r.gain("batch", "a", 0.75) == near(0.375));
  }
  SECTION("outside") {
    r.event(EventKind::Progress, point);
    r.begin(TaskKind::Input, 5).work({"a"}, 20).end().now = 40;
    r.event(EventKind::Progress, point);
    CHECK(r.impact("batch").gainAt(r.point("batch"), r.name("a"), 1) == 0);
    CHECK(caveatsFor(r.profile, r.point("batch"), r.impact("batch")).back().starts_with("It is reached outside"));
  }
  CHECK(r.point("batch").isThroughput());
  CHECK(r.point("batch").mean() == ms(40));
}

TEST_CASE("a message lasts until its frame has been rendered") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Go", {{{"Main.update"}, 43}}, 1).end().frame(43, 2 * kTick, 6, 25);
  // 21.5 of 43 + 6 + 25.
  CHECK(r.gain("Go", "Main.update", 0.5) == near(21.5 / 74));
  CHECK(r.gain("Go", "render", 1) == near(25.0 / 74));
}

TEST_CASE("work behind a wait gains nothing, and is pointed out") {
  Recording r;
  load(r, 80);
  const std::string chain = "Load → Got";
  CHECK(r.point(chain).mean() == ms(120));
  CHECK(r.gain(chain, "Main.prepare", 1) == 0);
  CHECK(r.curve(chain, "Main.prepare").share == near(0.8));
  CHECK(r.gain(chain, "Main.show", 0.5) == near(10.0 / 120));
  // A server twice as fast answers at 50, but the thread is busy until 80.
  CHECK(r.gain(chain, "GET /data", 0.5) == near(20.0 / 120));

  const std::vector<Advice> advice = adviceFor(r.profile, r.point(chain), r.impact(chain), kCurveSteps / 2);
  CHECK(advice.front().sentence == "Make GET /data 2× faster and Load → Got takes 100 ms instead of 120 ms.");
  CHECK(advice.back().sentence ==
        "Main.prepare is hot (80% of the work), but even if it were free you would gain next to nothing: it runs "
        "while the app is waiting for GET /data anyway.");
}

TEST_CASE("work partly behind a wait has a knee") {
  Recording r;
  load(r, 160);
  // 180 ms in all. The gain stops once the 160 ms are down to the server's 100, at s = 0.375.
  CHECK(r.gain("Load → Got", "Main.prepare", 0.25) == near(40.0 / 180));
  CHECK(r.gain("Load → Got", "Main.prepare", 0.35) == near(56.0 / 180));
  CHECK(r.gain("Load → Got", "Main.prepare", 0.4) == near(60.0 / 180));
  CHECK(r.gain("Load → Got", "Main.prepare", 1) == near(60.0 / 180));
}

TEST_CASE("work before a request brings its reply forward") {
  Recording r;
  const auto request = r.begin(TaskKind::Input, 0).message("Ask", {{{"before"}, 40}}).wait("GET /");
  r.work({"after"}, 10).end().reply("GET /", request, 100).message("Got", {}).end();
  CHECK(r.gain("Ask → Got", "before", 0.5) == near(0.2));
  CHECK(r.gain("Ask → Got", "after", 1) == 0);
}

TEST_CASE("queued input gains more than the function's share") {
  Recording r;
  // Keys at 0, 20 and 40 take 40 ms each: they wait 40, 60 and 80. With 20 ms each, none queues.
  for (int key = 0; key < 3; ++key)
    r.begin(TaskKind::Input, key * 40, key * 20).message("Key", {{{"a"}, 20}, {{"b"}, 20}}).end();
  CHECK(r.point("Key").mean() == ms(60));
  CHECK(r.gain("Key", "a", 1) == near(2.0 / 3));
}

TEST_CASE("savings do not pile up from one busy period to the next") {
  Recording r;
  for (int i = 0; i < 5; ++i) r.begin(TaskKind::Input, i * 100).message("Go", {{{"a"}, 10}, {{"b"}, 10}}).end();
  CHECK(r.gain("Go", "a", 1) == near(0.5));
}

TEST_CASE("a frame loop gains until it reaches the display's rate") {
  Recording r;
  SECTION("over its budget") {
    animate(r, 40, 33);
    CHECK(r.point("frames").mean() == ms(40));
    CHECK(r.point("frames").missed == 32);
    CHECK(r.gain("frames", "Main.step", 0.5) == near(0.5));
    CHECK(r.gain("frames", "Main.step", 1) == near(1 - (kTick / 40), 1e-4));
  }
  SECTION("within it") {
    animate(r, 8, 33);
    CHECK(r.point("frames").missed == 0);
    CHECK(r.gain("frames", "Main.step", 1) == near(0, 1e-4));
  }
}

TEST_CASE("a port's reply keeps its time until the pair is declared") {
  Recording r;
  const NameId reply = r.name("reply", NameKind::Port);
  r.begin(TaskKind::Input, 0)
      .message("Ask", {{{"a"}, 40}})
      .event(EventKind::PortOut, r.name("request", NameKind::Port));
  r.end().begin(TaskKind::Port, 90, 90, reply).event(EventKind::PortIn, reply);
  r.message("Got", {{{"b"}, 10}}).end();
  CHECK(r.analysis().points().find("Ask → Got") == nullptr);
  CHECK(caveatsFor(r.profile, r.point("Got"), r.impact("Got")).back().find("data-port-pairs") != std::string::npos);

  r.profile.portPairs.push_back({"request", "reply"});
  ++r.profile.generation;
  CHECK(r.gain("Ask → Got", "a", 0.5) == near(0.2));
  CHECK(r.gain("Ask → Got", "reply", 1) == near(0.5));
}

TEST_CASE("a reply that went unrecorded has answered its request") {
  Recording r;
  r.profile.portPairs.push_back({"request", "reply"});
  ++r.profile.generation;
  const NameId reply = r.name("reply", NameKind::Port);
  for (const double start : {0, 500}) {
    r.begin(TaskKind::Input, start).message("Ask", {}).event(EventKind::PortOut, r.name("request", NameKind::Port));
    r.end();
  }
  r.begin(TaskKind::Port, 590, 590, reply).event(EventKind::PortIn, reply, 1);
  r.message("Got", {{{"b"}, 10}}).end();
  CHECK(r.point("Ask → Got").mean() == ms(100));
}

TEST_CASE("a section that ends at a fixed time gains nothing from an earlier beginning") {
  Recording r;
  const NameId name = r.name("loading", NameKind::Label);
  const auto begun = r.begin(TaskKind::Input, 0).message("Ask", {{{"a"}, 40}}).event(EventKind::Begin, name);
  r.end().now = 90;
  SECTION("outside Elm") { r.event(EventKind::End, name, begun); }
  SECTION("by a port without a pair") {
    r.begin(TaskKind::Port, 80, 80, r.name("reply", NameKind::Port)).message("Got", {{{"b"}, 10}});
    r.event(EventKind::End, name, begun);
    r.end();
    CHECK(r.gain("loading", "b", 1) == near(0.2));
    CHECK(r.point("loading").fromUnpairedPort);
  }
  CHECK(r.point("loading").mean() == ms(50));
  CHECK(r.impact("loading").gainAt(r.point("loading"), r.name("a"), 1) == 0);
}

TEST_CASE("a watched function tells how often it was too short to be seen") {
  Recording r;
  r.profile.watched.emplace_back("a");
  r.begin(TaskKind::Input, 0).message("Go", {{{"a"}, 4}}).calls("a", 1).end();
  r.begin(TaskKind::Input, 100).message("Go", {{{"b"}, 4}}).calls("a", 1).end();
  CHECK(caveatsFor(r.profile, r.point("a"), r.impact("a")).front().starts_with("In 1 of the 2 tasks"));
}

TEST_CASE("the advice names the best function, and then one that is not of its chain of calls") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Go", {{{"first"}, 50}, {{"second", "middle", "deep"}, 45}, {{}, 5}}).end();
  const std::vector<Advice> advice = adviceFor(r.profile, r.point("Go"), r.impact("Go"), kCurveSteps);
  REQUIRE(advice.size() == 2);
  CHECK(advice[0].target == r.name("first"));
  CHECK(advice[1].target == r.name("deep"));
}

TEST_CASE("a chain that never ends does not grow") {
  Recording r;
  auto timer = r.begin(TaskKind::Input, 0).message("Start", {}).wait("Process.sleep");
  for (int i = 1; i <= 500; ++i) {
    timer = r.end()
                .reply("Process.sleep", timer, i * 10)
                .message(i % 2 == 1 ? "Poll" : "Polled", {{{"a"}, 1}})
                .wait("Process.sleep");
  }
  r.end();
  // Three messages, Start → Poll, Start → Polled and Poll → Polled.
  CHECK(r.analysis().points().all().size() == 6);
  CHECK(std::ranges::max(r.point("Poll → Polled").lengths) == ms(11));
}

TEST_CASE("intervals") {
  Recording r;
  r.profile.conditions.clockResolution = 0;
  const auto visit = [&](double start, double inFunction) {
    r.begin(TaskKind::Input, start).enter("Go", Role::Message).enter("update").work({}, inFunction).exit();
    r.work({}, 100 - inFunction).exit().end();
  };
  visit(0, 40);
  CHECK_FALSE(r.curve("Go", "update").points.back().margin);
  CHECK(caveatsFor(r.profile, r.point("Go"), r.impact("Go")).front().starts_with("It happened only once"));

  visit(200, 50);
  visit(400, 60);
  // Gains of 0.4, 0.5 and 0.6: a deviation of 0.1, so 4.303 * 0.1 / √3.
  CHECK(r.gain("Go", "update", 1) == near(0.5));
  CHECK(*r.curve("Go", "update").points.back().margin == near(0.24843, 1e-4));
}

TEST_CASE("a coarse clock widens the interval of visits that all look alike") {
  const auto marginWith = [](Time resolution) {
    Recording r;
    r.profile.conditions.clockResolution = resolution;
    for (int i = 0; i < 4; ++i) r.begin(TaskKind::Input, i * 100).message("Go", {{{"a"}, 2}, {{"b"}, 2}}).end();
    return *r.curve("Go", "update").points.back().margin;
  };
  CHECK(marginWith(0) == near(0));
  // Two lengths in each of 4 visits, each with a variance of 1/6 ms²: 1.96 * √(8/6) / 16.
  CHECK(marginWith(kMillisecond) == near(0.14145, 1e-4));
}

TEST_CASE("an experiment's saving goes through the same replay") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Go", {{{"a"}, 30}, {{"b"}, 10}}, 1).end().frame(40, 2 * kTick, 0, 60);
  const Point& point = r.point("Go");
  const auto planFor = [&](std::span<const Serial> kept) {
    return planExperiment(r.analysis().schedule(), point, r.impact("Go"), r.name("a"), kept);
  };
  CHECK(std::get<Refusal>(planFor({})).reason.find("no longer kept") != std::string::npos);

  // Without the function, update took 10 ms of 20. At twice its speed that saves a quarter of the recorded 40 ms,
  // which is 10 of the point's 100. The profile, which gave it 30 of the 40, predicts 15.
  const auto plan = std::get<ExperimentPlan>(planFor(std::array{point.visits.front().message}));
  REQUIRE(plan.steps.size() == 1);
  const auto step = static_cast<std::int32_t>(plan.steps.front());
  const std::array pairs{TimedPair{0, step, {.elm = 20}, {.elm = 8}}, TimedPair{1, step, {.elm = 20}, {.elm = 12}}};
  const Verification verdict =
      concludeExperiment(r.analysis().schedule(), point, r.impact("Go"), plan.function, 0.5, pairs);
  CHECK(verdict.predicted == near(0.15));
  CHECK(verdict.measured == near(0.10));
  CHECK(verdict.low < 0.10);
  CHECK(verdict.high > 0.10);
}

TEST_CASE("random recordings replay soundly") {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): repeatable
  const auto upTo = [&](unsigned most) { return static_cast<double>(random() % (most + 1)); };
  int replayed = 0;
  for (int round = 0; round < 60; ++round) {
    Recording r;
    std::vector<std::pair<std::int32_t, double>> waits;
    bool frameWanted = false;
    for (int task = 0; task < 25; ++task) {
      const double start = r.now + (random() % 2 == 0 ? 0 : upTo(25));
      if (frameWanted && random() % 3 != 0) {
        r.frame(start, std::floor(start / kTick) * kTick, upTo(6), upTo(6));
        frameWanted = false;
        continue;
      }
      if (!waits.empty() && random() % 2 == 0) {
        const auto [cause, since] = waits.back();
        waits.pop_back();
        r.reply("GET /", cause, since + ((start - since) * upTo(4) / 4), start);
      } else {
        r.begin(TaskKind::Input, start, std::max(0.0, start - upTo(15)));
      }
      r.message("M" + std::to_string(random() % 3), {{{"a"}, upTo(20)}, {{"b", "a"}, upTo(5)}, {{"b"}, upTo(10)}}, 1);
      if (random() % 2 == 0) waits.emplace_back(r.wait("GET /"), r.now);
      r.end();
      frameWanted = true;
    }

    const Schedule& schedule = r.analysis().schedule();
    for (const Point& point : r.analysis().points().all()) {
      for (const Visit& visit : point.visits) {
        ++replayed;
        // Speedup 0 is the recording, to the nanosecond.
        const Impact::Timeline same = r.impact(point.name).timeline(visit, r.name("a"), 0);
        REQUIRE(same.visit == Interval{visit.begin.time, visit.end.time});
        for (const Run& run : same.runs) REQUIRE(run.time == r.profile.tasks[run.task].time);

        // At any speedup there is one thread, and no task starts before its cause has begun the wait and that is over.
        const Impact::Timeline faster = r.impact(point.name).timeline(visit, r.name("a"), (1 + upTo(19)) / 20);
        Time free = 0;
        for (const Run& run : faster.runs) {
          REQUIRE(run.time.start >= std::exchange(free, run.time.end));
          const Timing& timing = schedule[run.task];
          const auto cause = std::ranges::find(faster.runs, timing.cause, &Run::task);
          if (cause != faster.runs.end()) REQUIRE(run.time.start >= cause->time.end + timing.wait);
          // Nor does a person's event, which has a time stamp from before its task.
          const Task& task = r.profile.tasks[run.task];
          if (task.kind == TaskKind::Input && task.ready < task.time.start) REQUIRE(run.time.start >= task.ready);
        }
      }
    }
  }
  CHECK(replayed > 500);
}

TEST_CASE("a request that the browser sat on does not delay the frame that a later one gets") {
  Recording recording;
  recording.begin(TaskKind::Input, 0).message("Go", {{{"Main.f"}, 20}}, 1);
  const auto wait = recording.wait("Process.sleep");
  recording.end().reply("Process.sleep", wait, 80).message("Last", {{{"Main.g"}, 10}}, 1).end().frame(90, 84, 1, 1);
  // 10 ms less of 92, since all that follows moves with it.
  CHECK(recording.gain("Go → Last", "Main.f", 0.5) == near(10.0 / 92));
}

TEST_CASE("a second frame in one display interval keeps its place, and so does what queued behind it") {
  Recording recording;
  recording.begin(TaskKind::Input, 0).message("Go", {{{"Main.f"}, 1}}, 1);
  const auto wait = recording.wait("Process.sleep");
  recording.end().begin(TaskKind::Other, 1).message("Meanwhile", {{{"Main.g"}, 50}}, 1).end();
  recording.frame(51, 17, 0.5, 0.5);
  recording.begin(TaskKind::Frame, 52.25, 50).end();
  recording.reply("Process.sleep", wait, 41, 52.5).message("Last", {{{"Main.f"}, 10}}).end();
  CHECK(recording.point("Go → Last").visits.at(0).duration == ms(62.5));
  // Without Main.g the reply is handled when it is ready, after the 0.25 ms that stood before it.
  CHECK(recording.gain("Go → Last", "Main.g", 1) == near(1 - (51.25 / 62.5)));
}

}  // namespace impact::test
