/// The replay's harder cases. Every expected value is worked by hand, in the comment above it.
#include <catch2/generators/catch_generators.hpp>
#include <random>

#include "report/report_json.hpp"
#include "support/recording.hpp"

namespace impact::test {

TEST_CASE("a speed-up that lets a reply overtake a key is flagged from there on") {
  Recording r;
  // The request goes out at 40, and its reply is ready 30 later. A key at 55 takes 10.
  const auto request = r.begin(TaskKind::Input, 0).message("Ask", {{{"a"}, 40}}).wait("GET /");
  r.end().begin(TaskKind::Input, 55).message("Key", {{{"b"}, 10}}).end();
  r.reply("GET /", request, 70).message("Got", {{{"c"}, 10}}).end();
  // At s = 0.25 the reply is ready at 60, and queues behind the key until 65: 75 instead of 80.
  CHECK(r.gain("Ask → Got", "a", 0.25) == near(5.0 / 80));
  // It is ready at 70 - 40s, which is before the key from s = 0.375 on. At s = 0.5 it ends at 60.
  CHECK(r.gain("Ask → Got", "a", 0.5) == near(20.0 / 80));
  CHECK(speedupAt(r.curve("Ask → Got", "a").reordersFrom.value()) == 0.4);
  CHECK_FALSE(r.curve("Ask → Got", "c").reordersFrom);
}

TEST_CASE("a visit of a thousand tasks is replayed along its causes") {
  Recording r;
  // 40 ms, a wait of 10 s in which a timer ticks every 10 ms, and 20 ms for the reply.
  const auto request = r.begin(TaskKind::Input, 0).message("Ask", {{{"before"}, 40}}).wait("GET /");
  r.end();
  for (int tick = 0; tick < 999; ++tick)
    r.begin(TaskKind::Interval, 45 + (tick * 10)).message("Tick", {{{"spinner"}, 1}}).end();
  r.reply("GET /", request, 10'040).message("Got", {{{"after"}, 20}}).end();
  CHECK(r.point("Ask → Got").mean() == ms(10'060));
  CHECK(r.gain("Ask → Got", "before", 1) == near(40.0 / 10'060));
  CHECK(r.gain("Ask → Got", "after", 0.5) == near(10.0 / 10'060));
  CHECK(r.gain("Ask → Got", "GET /", 0.5) == near(5000.0 / 10'060));
}

TEST_CASE("messages that a script sends in a row each come sooner when those before them are quicker") {
  const int count = GENERATE(10, 300, 5000);
  const double idle = GENERATE(0.0, 6.0);
  Recording r;
  // Each takes 0.3 ms, of which the script has 0.1. The two Msgs take turns, and only one of them calls `a`.
  for (int i = 0; i < count; ++i) {
    r.begin(TaskKind::Port, r.now + 0.1);
    r.message(i % 2 == 0 ? "Read" : "Other", {{{i % 2 == 0 ? "a" : "b"}, 0.2}}, 1).end();
  }
  r.frame(r.now + idle, r.now + idle, 4, 6);
  // The mean `Read` has count / 2 + 1 tasks still to come, its own included, and count / 4 + 1 / 2 of those call `a`.
  const double latency = (0.3 * ((count / 2.0) + 1)) - 0.1 + idle + 10;
  CHECK(toMs(r.point("Read").mean()) == near(latency, 0.01));
  CHECK(r.gain("Read", "a", 1) == near(0.2 * ((count / 4.0) + 0.5) / latency, count > 384 ? 0.02 : 0.005));
}

TEST_CASE("a pause of the collector does not end a long train, but messages that come by the clock are none") {
  const auto gainWith = [](double gap, double pause) {
    Recording r;
    for (int i = 0; i < 20; ++i)
      r.begin(TaskKind::Port, r.now + (i == 15 ? pause : gap))
          .message(i == 0 ? "First" : "Read", {{{"a"}, 4}}, 1)
          .end();
    r.frame(r.now, r.now, 5, 5);
    return r.gain("First", "a", 1);
  };
  // 80 ms of `a`, the pause, and the frame.
  CHECK(gainWith(0, 10) == near(80.0 / 100));
  // With 2 ms between them, each stays at its time. The frame answers the first, and can pass the last.
  CHECK(gainWith(2, 2) == near(8.0 / 128));
}

TEST_CASE("a port's message that came just before a late frame is shown by that frame, at any speed-up") {
  Recording r;
  // The frame is due at 16.7, and runs from 22 to 23. Our own 0.5 ms leave a gap before `Last` that it could take.
  r.frame(0, 0, 0.5, 0.5).begin(TaskKind::Input, 10).message("First", {{{"a"}, 7.5}}, 1).end(0.5);
  r.begin(TaskKind::Port, 18).message("Last", {{{"a"}, 4}}, 1).end().frame(22, 1000.0 / 60, 0.5, 0.5);
  CHECK(r.point("Last").mean() == ms(5));
  CHECK(r.gain("Last", "a", 0.5) == near(2.0 / 5));
}

TEST_CASE("on a display of 120 Hz, frames gain until they take 8.33 ms") {
  constexpr double kFastTick = 1000.0 / 120;
  Recording r;
  const auto frame = [&](double start, double work) {
    r.begin(TaskKind::Frame, start, std::floor((start / kFastTick) + 1e-3) * kFastTick);
    r.message("Tick", {{{"Main.step"}, work}}, 1).enter("draw", Role::Draw, 1).exit().end();
  };
  // Quick frames show the rate. After a pause come 17 frames of 12 ms, which would be in time at 60 Hz.
  for (int i = 0; i < 9; ++i) frame(i * kFastTick, 1);
  r.event(EventKind::FramesStop);
  for (int i = 0; i < 17; ++i) frame(2000 + (i * 12), 12);
  Deadline never = Deadline::never();
  const Interval slow{ms(2000), kMaxTime};
  const Impact& impact = r.analysis().impact({.point = "frames", .range = slow}, never);
  CHECK(impact.mean() == ms(12));
  CHECK(impact.find(r.name("Main.step"))->best() == near(1 - (kFastTick / 12), 1e-4));
  CHECK(r.analysis().stats(r.point("frames"), slow, never).missed == 16);
}

TEST_CASE("an analysis done in slices, as the recording grows, equals one done at once") {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): repeatable
  const auto upTo = [&](unsigned most) { return static_cast<double>(1 + (random() % most)); };
  Recording r;
  Analysis sliced(r.profile);
  int pauses = 0;
  for (int i = 0; i < 80; ++i) {
    r.begin(TaskKind::Input, r.now + upTo(30), r.now);
    const auto wait =
        r.message("M" + std::to_string(i % 3), {{{"a"}, upTo(20)}, {{"b", "a"}, upTo(9)}}, 1).wait("GET /");
    r.end().frame(r.now, r.now, upTo(5), upTo(5));
    r.reply("GET /", wait, r.now + upTo(9)).message("Got", {{{"c"}, upTo(9)}}).end();
    if (i % 7 != 0 && i < 79) continue;
    r.analysis();
    for (bool done = false; !done; pauses += done ? 0 : 1) {
      Deadline passed = Deadline::after(-1);
      prepareReport(sliced, {}, passed);
      done = !passed.cutShort();
    }
  }
  CHECK(pauses > 100);
  Analysis whole(r.profile);
  CHECK(std::get<std::string>(writeReport(sliced, {})) == std::get<std::string>(writeReport(whole, {})));
}

TEST_CASE("a port that is called render is not the browser's rendering") {
  Recording r;
  r.profile.watched.emplace_back("render");
  r.name("render", NameKind::Phase);
  const NameId port = r.name("render", NameKind::Port);
  r.begin(TaskKind::Input, 0).message("Go", {{{"a"}, 10}}, 1).event(EventKind::PortOut, port);
  r.end().frame(10, 10, 0, 30);
  CHECK(r.point("render").lengths == std::vector{ms(10)});
  Deadline never = Deadline::never();
  CHECK(r.analysis().stats(r.point("Go"), kAllTime, never).phases.back() == ms(30));
  CHECK(r.gain("Go", "render (phase)", 1) == near(0.75));
}

}  // namespace impact::test
