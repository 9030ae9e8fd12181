#include "advice/verdict.hpp"
#include "support/recording.hpp"

namespace impact::test {

namespace {

const Action& actionNamed(Recording& r, const std::string& name) {
  Deadline never = Deadline::never();
  const Action* action = r.analysis().actions(never).find(name);
  REQUIRE(action != nullptr);
  return *action;
}

}  // namespace

TEST_CASE("an action reaches from the click, through its request, to the last frame") {
  Recording r;
  const auto wait =
      r.begin(TaskKind::Input, 5, 0, r.name("click", NameKind::Label)).message("Open", {{{"a"}, 10}}, 1).wait("GET /");
  r.end().frame(15, 15, 2, 3);
  r.reply("GET /", wait, 120).message("Got", {{{"b"}, 20}}, 1).end().frame(150, 150, 40, 10);

  const Action& open = actionNamed(r, "click → Open");
  CHECK(open.periods == 1);
  CHECK(open.mean() == ms(200));
  std::vector<std::string> names;
  for (const Point* point : pointsOf(open, r.analysis().points())) names.push_back(point->name);
  CHECK(names == std::vector<std::string>{"Open", "Open → Got", "Got"});

  const Breakdown& parts = r.analysis().breakdown(open);
  CHECK(parts[Part::InputDelay] == ms(5));
  CHECK(parts[Part::Update] == ms(30));
  CHECK(parts[Part::View] == ms(42));
  CHECK(parts[Part::Rendering] == ms(13));
  CHECK(parts[Part::Network] == ms(100));
  CHECK(parts[Part::Frame] == ms(10));
  Deadline never = Deadline::never();
  CHECK(verdictOn(r.analysis(), open, false, never).sentences == "click → Open takes 200 ms: 50% network, 21% view.");
}

TEST_CASE("a reply that two actions share speaks for the one in which it is slow") {
  Recording r;
  const auto ask = [&](const char* message, double start, double replyMs) {
    const auto wait = r.begin(TaskKind::Input, start, start, r.name("click", NameKind::Label))
                          .message(message, {{{"a"}, 1}})
                          .wait("GET /");
    r.end().reply("GET /", wait, start + 50).message("Got", {{{"b"}, replyMs}}).end();
  };
  ask("Open", 0, 300);
  ask("Ping", 1000, 2);
  const auto hasReply = [&](const char* action) {
    return std::ranges::count(pointsOf(actionNamed(r, action), r.analysis().points()), "Got", &Point::name) == 1;
  };
  CHECK(hasReply("click → Open"));
  CHECK_FALSE(hasReply("click → Ping"));
}

TEST_CASE("timers are background, and a long sleep is no part of the click that began it") {
  Recording r;
  for (int i = 0; i < 20; ++i) r.begin(TaskKind::Interval, i * 100).message("Spin", {{{"a"}, 50}}).end();
  const auto nap = r.begin(TaskKind::Input, 3000, 3000, r.name("click", NameKind::Label))
                       .message("Save", {{{"b"}, 30}})
                       .wait("Process.sleep");
  r.end()
      .begin(TaskKind::Sleep, 8000, 8000, r.name("Process.sleep", NameKind::Wait), nap)
      .message("Hide", {{{"b"}, 1}})
      .end();

  Deadline never = Deadline::never();
  const auto ranked = r.analysis().actions(never).ranked();
  REQUIRE(ranked.size() == 3);
  CHECK(ranked[0]->name == "click → Save");
  CHECK(ranked[0]->mean() == ms(30));
  CHECK(ranked[1]->name == "timer → Spin");
  CHECK(ranked[1]->background);
}

TEST_CASE("work behind a short sleep is part of the wait, and neither timer is an action of its own") {
  Recording r;
  const NameId sleep = r.name("Process.sleep", NameKind::Wait);
  r.begin(TaskKind::Input, 0, 0, r.name("click", NameKind::Label)).message("Requested", {{{"a"}, 10}});
  const auto brief = r.wait("Process.sleep");
  const auto server = r.wait("Process.sleep");
  r.end().begin(TaskKind::Sleep, 10, 10, sleep, brief).message("Prepared", {{{"glossary"}, 400}}).end();
  r.begin(TaskKind::Sleep, 610, 610, sleep, server).message("Arrived", {{{"totals"}, 190}}).end();

  Deadline never = Deadline::never();
  REQUIRE(r.analysis().actions(never).ranked().size() == 1);
  const Action& click = actionNamed(r, "click → Requested");
  CHECK(r.analysis().breakdown(click)[Part::Timers] == ms(600));
  CHECK(r.analysis().breakdown(click)[Part::Update] == ms(200));
  const Verdict verdict = verdictOn(r.analysis(), click, true, never);
  CHECK(verdict.sentences.starts_with("click → Requested takes 800 ms: 75% timers, 25% update. Make Process.sleep"));
  CHECK(verdict.sentences.ends_with("totals 2× faster and Requested → Arrived takes 705 ms instead of 800 ms."));
}

TEST_CASE("a burst's parts are those of its typical message, and not of its last") {
  Recording r;
  for (int i = 0; i < 1000; ++i) r.begin(TaskKind::Port, r.now).message("Read", {{{"a"}, 0.1}}, 1).end();
  r.frame(100, 100, 0, 10);
  Deadline never = Deadline::never();
  const Breakdown& parts = r.analysis().breakdown(*r.analysis().actions(never).ranked().front());
  // The mean message waits for half of the 100 ms of updates.
  CHECK(toMs(parts[Part::Update]) == near(50, 0.5));
  CHECK(toMs(parts[Part::Rendering]) == near(10, 0.5));
}

TEST_CASE("the events of one key are one doing, and a move with a button held is a drag") {
  Recording r;
  const auto input = [&](const char* event, const char* message, double start, double ready) {
    r.begin(TaskKind::Input, start, ready, r.name(event, NameKind::Label)).message(message, {{{"a"}, 10}}).end();
  };
  input("keydown", "Pressed", 0, 0);
  input("input", "Typed", 10, 0);
  input("mousemove", "Moved", 100, 100);
  input("mousedown", "Grabbed", 200, 200);
  input("mousemove", "Moved", 300, 300);
  CHECK(actionNamed(r, "typing → Typed").periods == 1);
  CHECK(actionNamed(r, "typing → Typed").mean() == ms(20));
  CHECK(actionNamed(r, "mousemove → Moved").periods == 1);
  CHECK(actionNamed(r, "drag → Moved").periods == 1);
}

TEST_CASE("an action stays where it is while more are taken in") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("First", {{{"a"}, 5}}).end();
  Deadline never = Deadline::never();
  const Action* first = r.analysis().actions(never).ranked().at(0);
  for (int i = 1; i < 40; ++i) r.begin(TaskKind::Input, i * 1000).message(std::to_string(i), {{{"a"}, 1}}).end();
  CHECK(r.analysis().actions(never).ranked().at(0) == first);
}

}  // namespace impact::test
