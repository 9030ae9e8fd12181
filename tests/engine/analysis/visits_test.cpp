#include "support/recording.hpp"

namespace impact::test {

TEST_CASE("a visit ends with its frame, however late, unless frames have stopped") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Late", {{{"a"}, 10}}, 1).end().frame(2000, 2000, 5, 5);
  CHECK(r.point("Late").mean() == ms(2010));

  r.begin(TaskKind::Input, 3000).message("Hidden", {{{"a"}, 10}}, 1).end().event(EventKind::FramesStop);
  r.frame(9000, 9000, 5, 5);
  CHECK(r.point("Hidden").mean() == ms(10));
}

TEST_CASE("nothing that was under way when the page froze is a visit") {
  Recording r;
  const auto section = r.event(EventKind::Begin, r.name("saving", NameKind::Label));
  const auto wait = r.begin(TaskKind::Input, 1).message("Ask", {{{"a"}, 10}}).wait("GET /");
  r.end().event(EventKind::Freeze);
  r.reply("GET /", wait, 60'000)
      .message("Got", {{{"a"}, 5}})
      .event(EventKind::End, r.name("saving", NameKind::Label), section);
  r.end();
  CHECK(r.point("Got").mean() == ms(5));
  CHECK(r.analysis().points().find("Ask → Got") == nullptr);
  CHECK(r.analysis().points().find("saving") == nullptr);
}

TEST_CASE("the display's rate is learned from frames that could have come sooner") {
  const auto intervalAfter = [](double period, double work) {
    Recording r;
    for (int i = 0; i < 20; ++i) {
      r.begin(TaskKind::Frame, i * period)
          .message("Tick", {{{"a"}, work}}, 1)
          .enter("draw", Role::Draw, 1)
          .exit()
          .end();
    }
    return toMs(r.analysis().schedule()[19].frameInterval);
  };
  for (const double hertz : {30, 60, 144, 180, 360}) CHECK(intervalAfter(1000 / hertz, 1) == near(1000 / hertz, 0.001));
  // These miss every other tick of 60 Hz.
  CHECK(intervalAfter(1000.0 / 30, 25) == near(1000.0 / 60, 0.001));
}

TEST_CASE("in a flood every visit counts, and a sample of them gives the curves") {
  Recording r;
  constexpr int kMessages = 3000;
  // Each has queued for 0.1 ms.
  r.now = 1;
  for (int i = 0; i < kMessages; ++i)
    r.begin(TaskKind::Input, r.now, r.now - 0.1).message("Go", {{{"a"}, 0.3}, {{"b"}, 0.1}}).end();
  const Impact& impact = r.impact("Go");
  CHECK(impact.visits() == kMessages);
  CHECK(impact.replayed() < kMessages / 4);
  CHECK(toMs(impact.mean()) == near(0.5, 1e-4));
  CHECK(impact.find(r.name("a"))->share == near(0.75, 1e-3));
}

TEST_CASE("a selected Msg has only its own share of a task") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("First", {{{"a"}, 10}, {{"both"}, 1}}).calls("a", 1).calls("both", 2);
  r.message("Second", {{{"b"}, 20}, {{"both"}, 3}}).calls("b", 1).calls("both", 5).end();
  Deadline never = Deadline::never();
  const FunctionTable& second = r.analysis().functions({.point = "Second"}, never);
  CHECK(second[r.name("a")].calls == 0);
  CHECK(second[r.name("a")].total == 0);
  CHECK(second[r.name("both")].calls == 5);
  CHECK(second[r.name("both")].total == ms(3));
  CHECK(second.busy() == ms(23));
}

TEST_CASE("polling leaves many short calls in doubt, though every visit agrees") {
  const auto marginWith = [](int calls) {
    Recording r;
    // A stack for each tick of the clock.
    std::vector<std::pair<Stack, double>> update(400, {{"b"}, 0.1});
    std::fill_n(update.begin(), 100, std::pair(Stack{"a"}, 0.1));
    for (int i = 0; i < 10; ++i) r.begin(TaskKind::Port, i * 100).message("Go", update).calls("a", calls).end();
    return r.curve("Go", "a").points.back().margin.value_or(0);
  };
  CHECK(marginWith(1) < 0.01);
  CHECK(marginWith(50'000) > 0.1);
}

}  // namespace impact::test
