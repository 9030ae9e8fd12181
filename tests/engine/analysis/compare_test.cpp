#include <fmt/format.h>

#include "advice/comparison_wording.hpp"
#include "profile/merge.hpp"
#include "support/files.hpp"

namespace impact::test {
namespace {

Comparison compared(const Profile& before, const Profile& after, const std::string& point = {},
                    Interval range = kAllTime) {
  Document old(before);
  Document fresh(after);
  Comparison result;
  Deadline never = Deadline::never();
  compare(old.analysis, fresh.analysis, point, result, range).runUntil(never);
  return result;
}

/// From the left, each as its name and its two counts.
std::string boxesOf(std::vector<DiffBox> boxes) {
  std::ranges::sort(boxes, {}, [](const DiffBox& box) { return std::pair(box.start, box.depth); });
  std::string text;
  for (const DiffBox& box : boxes)
    text += fmt::format("{} {}→{} ", box.name, box.change.before / kMillisecond, box.change.after / kMillisecond);
  return text;
}

/// One click for each time of `Main.hot`, which `Main.outer` calls, and 10 ms of `Main.rest`.
Profile clicks(std::initializer_list<double> times) {
  Recording recording;
  for (const double time : times) {
    recording.begin(TaskKind::Input, recording.now + 100)
        .message("Clicked", {{{"Main.outer", "Main.hot"}, time}, {{"Main.rest"}, 10}})
        .end();
  }
  recording.analysis();
  return recording.profile;
}

}  // namespace

TEST_CASE("a range picks the visits of the second profile, and leaves the baseline whole") {
  // The second profile's clicks begin at 100, 260, 420 and 540 ms.
  const Comparison late = compared(clicks({30, 30}), clicks({50, 50, 10, 10}), {}, {ms(400), ms(600)});
  CHECK(late.whole.before == near(40 * kMillisecond));
  CHECK(late.whole.after == near(20 * kMillisecond));
  CHECK(std::ranges::find(late.functions, "Main.hot", &FunctionChange::name)->total.after == near(10 * kMillisecond));
  CHECK_THAT(compared(clicks({30}), clicks({30}), "Clicked", {0, ms(50)}).obstacle,
             ContainsSubstring("selected range"));
}

TEST_CASE("children are matched in order, or by name alone") {
  const Comparison result = compared(opened("a;x 1\nb 2\nc;y 3\n"), opened("c;y 4\na;z 5\nb 2\n"));
  CHECK(boxesOf(result.inOrder) == "c 0→4 y 0→4 a 1→5 x 1→0 z 0→5 b 2→2 c 3→0 y 3→0 ");
  CHECK(boxesOf(result.merged) == "c 3→4 y 3→4 b 2→2 a 1→5 x 1→0 z 0→5 ");
  CHECK(result.whole.relative() == near(5.0 / 6));
  CHECK(result.slowerThan(0.8) == Stack{"total"});
  CHECK(result.slowerThan(0.9).empty());
}

TEST_CASE("one load of each build shows only a large change, and credits no function without one") {
  const auto ofAnotherPage = [](Profile profile) {
    profile.conditions.epoch = kSecond;
    return profile;
  };
  const Profile before = clicks({90, 90, 90});
  CHECK(compared(before, clicks({110, 110, 110})).slowerThan(0.1) == Stack{"Clicked"});
  CHECK(compared(before, ofAnotherPage(clicks({110, 110, 110}))).slowerThan(0.1).empty());
  CHECK(compared(before, ofAnotherPage(clicks({150, 150, 150}))).slowerThan(0.1) == Stack{"Clicked"});
  CHECK(compared(clicks({10, 10, 10}), clicks({1, 1, 40})).hindsight.empty());
}

TEST_CASE("a visit of an animation does not count its neighbours' work") {
  Recording r;
  for (int i = 0; i < 10; ++i) {
    r.begin(TaskKind::Frame, i * 20).message("Tick", {{{"Main.step"}, 5}}, 1);
    r.event(EventKind::Progress, r.name("beat", NameKind::Label));
    r.end();
    r.begin(TaskKind::Frame, (i * 20) + 10).message("Other", {{{"Main.step"}, 2}}, 1);
    r.enter("draw", Role::Draw, 1).work({"Main.view"}, 1).exit().end();
  }
  r.analysis();
  const auto stepIn = [&](const std::string& point) {
    const Comparison result = compared(r.profile, r.profile, point);
    return std::ranges::find(result.functions, "Main.step", &FunctionChange::name)->total.before / kMillisecond;
  };
  CHECK(stepIn("Tick") == near(5));
  CHECK(stepIn("beat") == near(7));
}

TEST_CASE("a profile against itself, and against an empty one") {
  const Profile profile = clicks({30, 34});
  const Comparison same = compared(profile, profile);
  CHECK(same.slowerThan(0).empty());
  for (const auto* boxes : {&same.merged, &same.inOrder}) {
    CHECK(boxes->size() == 5);
    CHECK(std::ranges::all_of(*boxes,
                              [](const DiffBox& box) { return box.change.difference() == 0 && box.change.isNoise(); }));
  }
  CHECK(boxesOf(compared(profile, Profile{}).merged) ==
        "Clicked 84→0 update 84→0 Main.outer 64→0 Main.hot 64→0 Main.rest 20→0 ");
  CHECK(formatChange(compared(Profile{}, profile).functions.at(0).total) == "new");
  CHECK(compared(Profile{}, Profile{}).merged.empty());
}

TEST_CASE("recordings of different length compare by visit, and the prediction stands beside the result") {
  const Comparison result = compared(clicks({29, 31, 29, 31}), clicks({14, 16, 14, 16, 14, 16, 14, 16}));
  CHECK(result.point == "Clicked");
  CHECK(result.whole.before == near(40e6));
  CHECK(result.whole.after == near(25e6));
  // t(3) × √(1/3 + 1/7) ms.
  CHECK(*result.whole.margin == near(3.182 * std::sqrt((1.0 / 3) + (1.0 / 7)) * 1e6, 10));
  CHECK(result.functions.back().name == "Main.rest");
  CHECK(result.functions.back().total.isNoise());
  REQUIRE(result.hindsight.size() == 1);
  CHECK(hindsightSentence(result.hindsight[0]) ==
        "Main.hot lost 50% of its time. For that the baseline predicted a gain of 38%; the real gain is 38%.");
}

TEST_CASE("a change within the visits' own spread fails nothing") {
  CHECK(compared(clicks({10, 50, 30}), clicks({20, 60, 40})).slowerThan(0.05).empty());
  CHECK(compared(clicks({10, 50, 30}), clicks({20, 60, 40})).perhapsSlowerThan(0.05) == Stack{"Clicked"});
  CHECK(compared(clicks({30, 31, 30}), clicks({40, 41, 40})).slowerThan(0.05) == Stack{"Clicked"});
  CHECK(compared(clicks({30, 31, 30}), clicks({40, 41, 40})).perhapsSlowerThan(0.05).empty());
  CHECK_THAT(compared(clicks({1}), clicks({1}), "Typed").obstacle, ContainsSubstring("Typed is not in both"));
  CHECK_THAT(compared(clicks({1}), opened("a 1")).obstacle, ContainsSubstring("counts"));
}

TEST_CASE("one visit proves little, and runs outweigh visits") {
  const Comparison once = compared(clicks({30}), clicks({45}));
  CHECK(once.slowerThan(0.05).empty());
  CHECK_THAT(changeSentence(clicks({45}), once), ContainsSubstring("no clear change, going by a single time"));

  // Each page is steady in itself, but pages differ from each other by more than these two do.
  Profile before = clicks({30, 31, 30});
  Profile after = clicks({40, 41, 40});
  before.runs = {{"Clicked", 52}, {"Clicked", 46}, {"Clicked", 40}};
  after.runs = {{"Clicked", 41}, {"Clicked", 48}, {"Clicked", 50}};
  CHECK(compared(before, after).slowerThan(0).empty());
}

TEST_CASE("a comparison tells of another Msg that got slower, and of another app") {
  const auto app = [](const std::string& module, double small) {
    Recording r;
    for (int i = 0; i < 3; ++i) {
      r.begin(TaskKind::Input, i * 1000).message("Big", {{{module + ".big"}, 200}}).end();
      r.begin(TaskKind::Input, (i * 1000) + 500).message("Small", {{{module + ".small"}, small}}).end();
    }
    return r.analysis().profile();
  };
  CHECK_THAT(changeSentence(app("Main", 1), compared(app("Main", 10), app("Main", 20))),
             ContainsSubstring("Slower now: Small (+100%)."));
  CHECK_FALSE(compared(app("Main", 10), app("Main", 20)).unrelated);
  CHECK(compared(app("Main", 10), app("Other", 10)).unrelated);
}

TEST_CASE("a merged trace lies where its wall time, or an offset, puts it") {
  // The trace begins at 1,800,000,000 s, and the page's only click at 100 ms.
  const auto mergedAt = [](Time pageBeganBefore, std::optional<Time> offset) {
    Profile page = clicks({30});
    page.conditions.epoch = 1'800'000'000'000'000'000 - pageBeganBefore;
    REQUIRE(!merge(page, opened(fixture("trace.json")), "back end", offset));
    return opened(written(DataFormat::ElmImpact, page));
  };
  const auto lead = [](const Profile& profile) {
    return profile.realms.at(2).spans.extent().start - profile.tasks.front().time.start;
  };
  CHECK(lead(mergedAt(ms(105), {})) == ms(5));
  CHECK(lead(mergedAt(ms(105), ms(20))) == ms(20));
  const Profile early = mergedAt(-ms(400), {});
  CHECK(lead(early) == -ms(500));
  CHECK_THAT(problemsOf(early), ContainsSubstring("does not overlap"));

  Document document(early);
  Deadline never = Deadline::never();
  document.analysis.update(never);
  CHECK(document.analysis.impact({.point = "Clicked"}, never).find(*early.names.find("Main.hot"))->best() ==
        near(0.75));
  CHECK(early.text(document.analysis.tracks().traffic.at(0).name) == "handle");
  Profile counts = opened("a 1");
  CHECK(merge(counts, early, "other", {}).has_value());
}

TEST_CASE("a run can be cut out of a recording") {
  Profile profile = clicks({10, 20, 30});
  profile.dropFrom(profile.tasks[2].time.start - 1);
  profile.dropBefore(profile.tasks[1].time.start - 1);
  CHECK(stacksOf(opened(written(DataFormat::ElmImpact, profile)), 0, kMillisecond) ==
        "Clicked;update;Main.outer;Main.hot 20, Clicked;update;Main.rest 10");
}

TEST_CASE("functions of one name are compared by their files, though their lines have moved") {
  const auto sampled = [](int line, int inOrders, int inUsers) {
    const auto frame = [&](const char* file) {
      return std::string(R"({"name":"handle","file":")") + file + R"(","line":)" + std::to_string(line) + "}";
    };
    return opened(R"({"shared":{"frames":[)" + frame("orders.js") + "," + frame("users.js") +
                  R"(]},"profiles":[{"unit":"milliseconds","samples":[[0],[1]],"weights":[)" +
                  std::to_string(inOrders) + "," + std::to_string(inUsers) + "]}]}");
  };
  Document before(sampled(10, 30, 10));
  Document after(sampled(14, 5, 20));
  Comparison result;
  Deadline never = Deadline::never();
  compare(before.analysis, after.analysis, {}, result).runUntil(never);
  REQUIRE(result.functions.size() == 2);
  CHECK(result.functions[0].name == "handle (orders.js)");
  CHECK(result.functions[0].total.difference() == near(-25e6));
  CHECK(result.functions[1].total.difference() == near(10e6));
}

}  // namespace impact::test
