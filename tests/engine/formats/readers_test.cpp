#include <fmt/format.h>

#include <sstream>

#include "analysis/causal/coz_curves.hpp"
#include "support/files.hpp"

namespace impact::test {
namespace {

/// "B a 0, X b 1 5, E - 9" as a trace of one thread: a phase, a name or none, a time, and a length.
std::string trace(std::string_view events) {
  std::string json;
  for (std::istringstream in{std::string(events)}; in.good();) {
    std::string line;
    std::getline(in, line, ',');
    std::array<std::string, 4> words;
    std::istringstream(line) >> words[0] >> words[1] >> words[2] >> words[3];
    json += fmt::format(R"({}{{"ph":"{}","pid":1,"tid":1,"ts":{}{}{}}})", json.empty() ? "[" : ",", words[0], words[2],
                        words[1] == "-" ? "" : R"(,"name":")" + words[1] + '"',
                        words[3].empty() ? "" : R"(,"dur":)" + words[3]);
  }
  return json + "]";
}

std::string stacks(std::string_view events) { return stacksOf(opened(trace(events))); }

}  // namespace

TEST_CASE("a trace's events nest whatever their order") {
  CHECK(stacks("E a 9, X b 1 2, B a 0") == "a 1, a;b 2, a 6");
  CHECK(stacks("X short 0 1, X long 0 3") == "long;short 1, long 2");
  CHECK(stacks("X first 0 2, X second 0 2") == "first;second 2");
  CHECK(stacks("X whole 0 2, B pair 0, E pair 2") == "pair;whole 2");
  CHECK(stacks("B a 0, B b 2, E a 2, E b 3") == "a 2, b 1");
  CHECK(stacks("B a 0, B b 1, E a 2, E b 2") == "a 1, a;b 1");
  CHECK(stacks("B a 0, B b 1, E - 1, E c 2, B c 2, E - 4") == "a 4");
}

TEST_CASE("a null is a missing value, and 1.0 is the id 1") {
  const Profile profile = opened(R"([{"ph":"M","name":"thread_name","pid":1,"tid":2,"args":{"name":null}},
    {"ph":"B","name":"a","pid":1.0,"tid":2,"ts":0}, {"ph":"E","name":null,"pid":1,"tid":2.0,"ts":3}])");
  CHECK(stacksOf(profile) == "a 3");
  CHECK(profile.realms.back().name == "pid 1, tid 2");
  CHECK(problemsOf(profile).empty());
}

TEST_CASE("times since 1970 keep their nanoseconds") {
  const Profile profile =
      opened(trace("X b 1800000000000000.002 0.001, X a 1800000000000000.001 0.004, X c 1.8e15 0.001"));
  CHECK(stacksOf(profile, 1, 1) == "c 1, a 1, a;b 1, a 2");
  CHECK(profile.conditions.epoch == 1'800'000'000'000'000'000);
}

TEST_CASE("each repair to a trace is counted") {
  const auto repaired = [](std::string_view events, const char* expected, const char* problem) {
    const Profile profile = opened(trace(events));
    CHECK(stacksOf(profile) == expected);
    CHECK_THAT(problemsOf(profile), ContainsSubstring(problem));
  };
  repaired("B a 0, X b 1 2", "a 1, a;b 2", "at the thread's last event: 1.");
  repaired("B a 0, B b 1, E a 3", "a 1, a;b 2", "closed with their parent");
  repaired("E z 0, B a 1, E y 2, E a 3, E - 4", "a 2", "match no open span: 3.");
  repaired("X a 0 4, X b 2 4", "a 2, a;b 2", "without nesting: 1.");
  repaired("X a 0 4, X b 2", "a 4", "no length: 1.");
  repaired("X a 0 4, O b 2", "a 4", "not shown: 1.");
}

TEST_CASE("a trace may stop anywhere after its first event") {
  const std::string whole = trace("X a 0 4, X b 1 2");
  const std::size_t firstEnd = whole.find('}') + 1;
  for (std::size_t length = firstEnd; length < whole.size(); ++length) {
    const Profile profile = opened(whole.substr(0, length));
    CHECK(stacksOf(profile) == (length + 1 < whole.size() ? "a 4" : "a 1, a;b 2, a 1"));
    CHECK_THAT(problemsOf(profile), ContainsSubstring("stops short"));
  }
}

TEST_CASE("a trace's threads, marks, intervals, arrows, counters and CPU profile") {
  Document document(opened(fixture("trace.json")));
  const Profile& profile = document.profile;
  REQUIRE(profile.realms.size() == 4);
  CHECK(profile.realms[1].name == "server (pid 1, tid 1), sampled");
  CHECK(stacksOf(profile, 1) == "parse 2000");
  CHECK(profile.realms[1].spans.extent().start == ms(7));
  CHECK(stacksOf(profile, 2) == "handle 1000.5, handle;query 6000, handle 2999.5");
  CHECK(profile.realms[3].name == "pid db, tid 1");
  CHECK(problemsOf(profile).empty());

  Deadline never = Deadline::never();
  document.analysis.update(never);
  const Tracks& tracks = document.analysis.tracks();
  CHECK(profile.events[tracks.marks.at(0)].text == R"({"key":"a","size":3})");
  CHECK(tracks.asyncTasks.at(0).time == Interval{ms(1), ms(6)});
  CHECK(tracks.flows.at(0).requested == ms(1.5));
  CHECK(tracks.counters.at(1).name == "pool free");
  CHECK(tracks.counters.at(1).series.at(ms(3))->value == 6);
  CHECK(document.analysis.functions({}, never)[*profile.names.find("query")].calls == 1);
}

TEST_CASE("a .cpuprofile's samples are added up, then sorted") {
  // The samples fall at 1, 5, 3, 7 and 8 ms.
  const Profile profile = opened(fixture("nodes.cpuprofile"));
  CHECK(stacksOf(profile, 1, kMillisecond) ==
        "Page.Home.view 2, Page.Home.view;(anonymous app.js:5) 2, Page.Home.view 2");
  CHECK(profile.text(profile.names[*profile.names.find("Page.Home.view")].module) == "Page.Home");
  CHECK_THAT(problemsOf(profile), ContainsSubstring("order of their times: 1."));
  CHECK(stacksOf(opened(fixture("head.cpuprofile")), 1, kMillisecond) == "a 1, a;b 3");
}

TEST_CASE("Firefox's samples, raw and processed, hold until the next and have Elm's names") {
  const Profile raw = opened(fixture("firefox-raw.json"));
  CHECK(stacksOf(raw, 1, kMillisecond) == "Main.update 2, Main.update;(anonymous main.js:9) 3, Main.update 1");
  CHECK(stacksOf(opened(R"({"label":"a","profile":)" + fixture("firefox-raw.json") + "}"), 1, kMillisecond) ==
        stacksOf(raw, 1, kMillisecond));
  CHECK(raw.conditions.epoch == 1'800'000'000'010'000'000);
  CHECK(stacksOf(opened(fixture("firefox-processed.json")), 1, kMillisecond) == "Main.view 2, Main.view;draw 2");
}

TEST_CASE("Safari's stacks have their innermost frame first") {
  CHECK(stacksOf(opened(fixture("safari.json")), 1, kMillisecond) == "Main.update;sort 2, Main.update 3");
}

TEST_CASE("each target of a newer Safari export is a thread, on one clock") {
  const Profile profile = opened(fixture("safari-targets.json"));
  CHECK(stacksOf(profile, 1, kMillisecond) == "parse 1, main;draw 2");
  CHECK(profile.realms[2].name == "worker.js");
  CHECK(profile.realms[2].spans.extent() == Interval{10 * kMillisecond, 14 * kMillisecond});
}

TEST_CASE("a trace may have only samples") {
  CHECK(stacksOf(opened(fixture("samples.json")), 1, kMillisecond) == "main;parse 1, main 1, main;parse 2");
  const Profile reals =
      opened(R"({"stackFrames":{"1":{"name":"a"}},"samples":[{"ts":0,"sf":1.0},{"ts":1000,"sf":1}]})");
  CHECK(stacksOf(reals, 1, kMillisecond) == "a 2");
}

TEST_CASE("speedscope's profiles, with their keys in any order") {
  const Profile profile = opened(fixture("two.speedscope.json"));
  CHECK(stacksOf(profile, 1, kMillisecond) == "a 1, a;b 2.5, a 0.5");
  CHECK(stacksOf(profile, 2, kMillisecond) == "b 1, b;c 2");
}

TEST_CASE("collapsed stacks: the count follows the last space") {
  const Profile profile = opened(fixture("stacks.folded"));
  CHECK(stacksOf(profile, 1, profile.conditions.perCount) ==
        "[unknown];draw row 2 3, main;draw row 2;sort 1.5, main 4");
  CHECK_THAT(problemsOf(profile), ContainsSubstring("a stack and a count: 2."));
  const Profile cycles = opened("a 4000000000000\rb 1\r");
  CHECK(stacksOf(cycles, 1, cycles.conditions.perCount) == "a 4000000000000, b 1");
}

TEST_CASE("Coz: a shorter period and a shorter latency are both gains") {
  const std::vector<CozPoint> points = cozPoints(opened(fixture("lines.coz")));
  // The period goes from 100 to 80 µs. Four requests are under way, and arrive every 100 and then 50 µs.
  CHECK(points.at(0).curves.at(0).points.at(1).gain == near(0.2));
  CHECK(points.at(1).mean == near(400'000));
  CHECK(points.at(1).curves.at(0).points.at(1).gain == near(0.5));
}

TEST_CASE("Coz: runs are pooled, and what is missing is told") {
  const CozPoint point = cozPoints(opened(fixture("tabs.coz"))).at(0);
  REQUIRE(point.curves.size() == 1);
  REQUIRE(point.curves[0].points.size() == 2);
  CHECK(point.curves[0].points[1].gain == near(1 - (540.0 / 6 / 100)));
  CHECK_THAT(point.caveats.at(0), ContainsSubstring("at a speed-up of 0: 1."));
  CHECK_THAT(point.caveats.at(1), ContainsSubstring("wrapped below zero: 1."));
}

TEST_CASE("a refusal names the cause and the place") {
  const std::vector<std::pair<std::string, const char*>> cases{
      {" \n", "It is empty."},
      {std::string("PK\3\4\0", 5), "binary file"},
      {"<html>\n<body>", "line 1 is not a collapsed stack"},
      {"{\"traceEvents\":[\n{\"ph\" 1},{}]}", "broken at line 2 (byte 23)"},
      {R"({"name":"a package"})", "not a profile"},
      {R"([{"a":1}])", "not of trace events"},
      {R"({"nodes":[{"id":1}],"samples":[1,)", "stops short at line 1"},
      {R"({"nodes":[{"id":1,"parent":2},{"id":2,"parent":1}],"samples":[1],"timeDeltas":[1]})",
       "node 1 go round in a circle"},
      {R"({"profiles":[{"events":[{"type":"C","frame":0,"at":1}]}]})", "In profile 1, event 1 closes a frame"},
      {R"({"profiles":[{"samples":[[3]],"weights":[1]}],"shared":{"frames":[]}})", "uses frame 3"},
      {R"({"profiles":[{"samples":[[0]],"weights":[]}]})", "1 samples and 0 weights"},
      {trace("X a 0 1, X b 5e12 1"), "more than 52 days"},
      {"events: Ir\nfl=a.c\nfn=main\n15 90\n", "a callgrind file"},
      {R"({"head":{"callFrame":{"functionName":"f"},"selfSize":64,"children":[]}})", "heapprofile"},
      {R"({"traceEvents":[]})", "holds no samples"},
      {std::string(600'000, '['), "250,000 frames deep"},
  };
  for (const auto& [file, message] : cases) CHECK_THAT(refusal(file), ContainsSubstring(message));
}

}  // namespace impact::test
