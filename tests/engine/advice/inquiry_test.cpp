/// From evidence and timings to findings. Every expected value is worked by hand.
#include "advice/inquiry.hpp"

#include <catch2/generators/catch_generators.hpp>

#include "advice/aim.hpp"
#include "advice/finding_wording.hpp"
#include "support/files.hpp"

namespace impact::test {
namespace {

/// One click: 20 ms of update, then a frame with 60 ms of view and 20 ms of rendering.
Profile click() {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Go", {{{"Main.update"}, 20}}, 1).end().frame(20, 20, 60, 20).analysis();
  return opened(written(DataFormat::ElmImpact, r.profile), 4096);
}

struct OneClick {
  OneClick() {
    Deadline never = Deadline::never();
    document.analysis.update(never);
    draw = static_cast<std::int32_t>(document.analysis.points().find("Go")->visits.front().draw);
  }

  [[nodiscard]] Candidate candidate(std::int32_t key, const std::string& name, ViewLibrary library) const {
    const Recipe recipe{.edit = Edit::Lazy,
                        .holder = "Main.view",
                        .callee = name,
                        .library = library,
                        .kept = {true},
                        .inputs = {"model.rows"},
                        .fieldsAreNamed = true};
    return {.key = key, .function = name, .recipe = recipe, .step = draw, .steps = 2, .share = 0.5, .treatable = true};
  }

  /// Each round takes 12 ms as it is, and one of `treated` with the fix.
  std::string trial(const std::vector<double>& treated, Located located = {},
                    std::vector<std::int32_t> unwritten = {}) {
    Proof proof{.located = std::move(located), .unwritten = std::move(unwritten)};
    for (const double time : treated)
      proof.pairs.push_back({static_cast<std::int32_t>(proof.pairs.size()), draw, {.elm = 12}, {.elm = time}});
    return inquiry.conclude(proof);
  }

  Document document{click()};
  Inquiry inquiry{document, "Go"};
  std::int32_t draw = 0;
};

}  // namespace

TEST_CASE_METHOD(OneClick, "a fix saves its share of the recorded view, and is saved with the profile") {
  inquiry.judge({.rebuilt = {{candidate(0, "Main.Rows.view", ViewLibrary::Html), 1, 1, true}}});
  REQUIRE(inquiry.next().withTreatment);
  // Three quarters of 60 ms go, from a visit of 100 ms.
  CHECK(trial({3, 3, 3}) == "missing-lazy/Main.view/Main.Rows.view");
  CHECK(inquiry.next().candidate.key == -1);
  inquiry.finish(2, "");
  REQUIRE(document.profile.findings.size() == 1);
  const StoredFinding& finding = document.profile.findings.front();
  CHECK(finding.gain == near(0.45));
  CHECK(finding.fix == "In Main.view, write `Html.Lazy.lazy Main.Rows.view model.rows`.");
  CHECK(opened(written(DataFormat::ElmImpact, document.profile)).findings == document.profile.findings);
}

TEST_CASE_METHOD(OneClick, "a pause counts for little, and unsteady timings are taken again") {
  inquiry.judge({.rebuilt = {{candidate(0, "Main.rows", ViewLibrary::Html), 1, 1, true}}});
  inquiry.next();
  // The pause counts as 1.5 times the median: 14 of 36 ms stay, and 22 / 36 of 60 ms go.
  trial({4, 90, 4});
  CHECK(document.profile.findings.at(0).gain == near(0.6 * 22 / 36, 1e-4));
  REQUIRE(inquiry.next().candidate.key == 0);
  // With twelve rounds, the slowest is left out.
  trial({4, 4, 4, 4, 4, 4, 4, 4, 4});
  CHECK(inquiry.next().candidate.key == -1);
  REQUIRE(document.profile.findings.size() == 1);
  CHECK(document.profile.findings.front().gain == near(0.6 * 8 / 12, 1e-4));
}

TEST_CASE_METHOD(OneClick, "a fix that gains nothing is no finding") {
  inquiry.judge({.rebuilt = {{candidate(0, "Main.rows", ViewLibrary::Html), 1, 1, true}}});
  inquiry.next();
  CHECK(trial({12, 12, 12}).empty());
  CHECK(document.profile.findings.empty());
}

TEST_CASE_METHOD(OneClick, "a fix that saves little work is not timed, and is passed over") {
  inquiry.judge({.rebuilt = {{candidate(0, "Main.rows", ViewLibrary::Html), 1, 1, true}}});
  inquiry.next();
  const auto leaving = [&](double work) { return std::vector<TimedPair>{{0, draw, {.elm = 1000}, {.elm = work}}}; };
  // The view is 60% of the visit. Three times 3% of that is over 5%, and three times 2% is not.
  CHECK(inquiry.isWorthTiming({.work = leaving(970)}));
  CHECK_FALSE(inquiry.isWorthTiming({.work = leaving(980)}));
  CHECK_FALSE(inquiry.isWorthTiming({.difference = Difference::Dom}));
  CHECK(inquiry.conclude({.work = leaving(980)}).empty());
  inquiry.finish(2, "");
  CHECK(document.profile.inspections.at(0).passedOver.size() == 1);
}

TEST_CASE("a fix that saves too little of one Msg's step is run on the action's other Msgs too") {
  Recording r;
  r.begin(TaskKind::Input, 0, 0, r.name("click", NameKind::Label));
  r.message("Typed", {{{"Main.filter"}, 10}}, 1).message("Routed", {{{"Main.filter"}, 40}}, 1);
  r.calls("Main.filter", 2).end().frame(50, 50, 30, 20).analysis();
  Document document{opened(written(DataFormat::ElmImpact, r.profile), 4096)};
  Deadline never = Deadline::never();
  document.analysis.update(never);
  const auto stepOf = [&](const char* message) {
    return static_cast<std::int32_t>(document.analysis.points().find(message)->visits.front().message);
  };
  Inquiry inquiry{document, "Typed", document.analysis.actions(never).ranked().front()->name};
  const Recipe recipe{.edit = Edit::Defer, .holder = "Main.filter", .callee = "Dict.get"};
  // Alone, it is 2 ms of 100.
  inquiry.judge({.unused = {{{.recipe = recipe, .step = stepOf("Typed"), .share = 0.2, .treatable = true}, 9, 0}}});
  REQUIRE(inquiry.next().steps == std::vector{stepOf("Routed")});
  Proof proof;
  for (std::int32_t round = 0; round < 3; ++round) {
    for (const char* message : {"Typed", "Routed"})
      proof.pairs.push_back({round, stepOf(message), {.elm = 5}, {.elm = 4}});
  }
  inquiry.conclude(proof);
  CHECK(document.profile.findings.at(0).gain == near(0.1));
}

TEST_CASE("a merged step is timed against one of those that it replaces") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Go", {{{"a"}, 100}}).end();
  SavingsReplay replay(r.analysis().schedule(), r.point("Go").visits);
  // Ten draws took 80 ms. The one in their place takes twice as long as each did, so 64 ms go.
  const Merging merging{.whole = {.fromTasks = {{r.point("Go").visits.front().first, ms(80)}}}, .left = 0.1};
  const std::vector<TimedPair> pairs{{0, 0, {.elm = 3}, {.elm = 6}}, {1, 0, {.elm = 3}, {.elm = 6}}};
  CHECK(estimateGain(replay, pairs, merging).gain == near(0.64));
}

TEST_CASE_METHOD(OneClick, "a lazy around fields that nothing listens to stays only if no safe one does as well") {
  Candidate outer = candidate(0, "Main.page", ViewLibrary::Html);
  outer.hazard = Hazard::UnheardField;
  Candidate inner = candidate(1, "Main.rows", ViewLibrary::Html);
  inner.within = {0};
  inquiry.judge({.rebuilt = {{outer, 1, 1, true}, {inner, 1, 1, true}}});
  REQUIRE(inquiry.next().candidate.recipe.skipsFields);
  trial({3, 3, 3});
  REQUIRE(inquiry.next().candidate.function == "Main.rows");
  const double treated = GENERATE(4, 9);
  trial({treated, treated, treated});
  inquiry.finish(2, "");
  // 8 of the outer one's 9 ms are most of them, and 3 are not.
  const auto ranked = rankedFindings(document.profile);
  CHECK(ranked.size() == (treated < 5 ? 1 : 2));
  CHECK(ranked.front()->changes.empty() == (treated < 5));
}

TEST_CASE("a message that came once from the page ranks after what a person does again and again") {
  Profile profile;
  profile.findings = {{.id = "sizes", .gain = 0.5, .beforeMs = 300, .proven = true, .isStray = true},
                      {.id = "hover", .gain = 0.5, .beforeMs = 100, .proven = true}};
  CHECK(rankedFindings(profile).front()->id == "hover");
}

TEST_CASE("findings that the clock cannot tell apart are ranked by their work") {
  const auto finding = [](const std::string& id, double gain, double savedWork) {
    return StoredFinding{
        .id = id, .point = "Go", .gain = gain, .margin = 0.04, .beforeMs = 100, .proven = true, .savedWork = savedWork};
  };
  Profile profile;
  profile.findings = {finding("far", 0.2, 0.9), finding("lucky", 0.45, 0.4), finding("better", 0.4, 0.5)};
  std::vector<std::string> ids;
  for (const StoredFinding* one : rankedFindings(profile)) ids.push_back(one->id);
  CHECK(ids == std::vector<std::string>{"better", "lucky", "far"});
}

TEST_CASE_METHOD(OneClick, "lazy is not advised for each row where each would bring a sheet") {
  inquiry.judge({.rebuilt = {{candidate(0, "Main.row", ViewLibrary::ElmCss), 2000, 1999, true}}});
  CHECK(inquiry.next().candidate.key == -1);
}

TEST_CASE_METHOD(OneClick, "a view that cannot be lazy gives way to one inside it, and says why") {
  Candidate outer = candidate(0, "Main.page", ViewLibrary::ElmUi);
  std::string reason;
  SECTION("too many inputs") {
    outer.recipe.inputs = {"a", "b", "c", "d", "e", "f"};
    reason = "It reads 6 values, and `lazy` takes at most 5.";
  }
  SECTION("a controlled field") {
    outer.hazard = Hazard::ControlledField;
    reason = "It sets a field's `value` or `checked`.";
  }
  Candidate inner = candidate(1, "Main.rows", ViewLibrary::ElmUi);
  inner.within = {0};
  inquiry.judge({.rebuilt = {{outer, 1, 1, true}, {inner, 1, 1, true}}});
  CHECK(inquiry.next().candidate.function == "Main.rows");
  trial({3, 3, 3});
  CHECK(inquiry.next().candidate.key == -1);
  inquiry.finish(2, "");
  const std::vector<PassedOver>& passed = document.profile.inspections.at(0).passedOver;
  REQUIRE(passed.size() == 1);
  CHECK(passed.front().function == "Main.page");
  CHECK_THAT(passed.front().reason, ContainsSubstring(reason));
  CHECK(opened(written(DataFormat::ElmImpact, document.profile)).inspections == document.profile.inspections);
}

TEST_CASE_METHOD(OneClick, "a view inside another has its turn if that one differs, or cannot be written") {
  Candidate inner = candidate(1, "Main.rows", ViewLibrary::Html);
  inner.within = {0};
  // By the clock, it is the costlier one.
  inner.share = 0.6;
  inquiry.judge({.rebuilt = {{candidate(0, "Main.page", ViewLibrary::Html), 1, 1, true}, {inner, 1, 1, true}}});
  REQUIRE(inquiry.next().candidate.function == "Main.page");
  SECTION("it differs") { inquiry.conclude({.difference = Difference::Focus}); }
  SECTION("it cannot be written") { trial({3, 3, 3}, {.file = "src/Main.elm"}); }
  REQUIRE(inquiry.next().candidate.function == "Main.rows");
  trial({4, 4, 4}, {.file = "src/Main.elm", .isMechanical = true});
  inquiry.finish(2, "");
  REQUIRE(document.profile.findings.size() == 1);
  CHECK(document.profile.findings.front().function == "Main.rows");
  CHECK(document.profile.inspections.at(0).passedOver.at(0).function == "Main.page");
}

TEST_CASE_METHOD(OneClick, "views that are each too cheap are one finding, without those that cannot be written") {
  Evidence evidence;
  for (const char* name : {"Main.header", "Main.menu", "Main.footer"}) {
    evidence.rebuilt.push_back(
        {candidate(static_cast<std::int32_t>(evidence.rebuilt.size()), name, ViewLibrary::Html), 1, 1, true});
    evidence.rebuilt.back().candidate.share = 0.04;
  }
  inquiry.judge(evidence);
  CHECK(inquiry.next().along.size() == 2);
  trial({10, 10, 10}, {}, {0});
  // The one that was left out has its own turn, and gains too little.
  CHECK(inquiry.next().candidate.key == 0);
  trial({12, 12, 12});
  CHECK(inquiry.next().candidate.key == -1);
  REQUIRE(document.profile.findings.size() == 1);
  const StoredFinding& finding = document.profile.findings.front();
  CHECK_THAT(finding.title, ContainsSubstring("Main.menu and 1 other view are built again"));
  CHECK(finding.along.at(0).callee == "Main.footer");
  CHECK(opened(written(DataFormat::ElmImpact, document.profile)).findings == document.profile.findings);
}

TEST_CASE_METHOD(OneClick, "a lazy view that misses on what it reads gets a reason") {
  LazyMiss miss{.candidate = candidate(0, "Main.rows", ViewLibrary::Html),
                .argument = 2,
                .field = "sort",
                .novelty = Novelty::Changed};
  miss.candidate.treatable = false;
  inquiry.judge({.misses = {miss}});
  CHECK(inquiry.next().candidate.key == -1);
  inquiry.finish(2, "");
  CHECK_THAT(document.profile.inspections.at(0).passedOver.at(0).reason,
             ContainsSubstring("the field sort of argument 2 changes"));
}

TEST_CASE_METHOD(OneClick, "a cost that only dev builds have comes after a smaller one") {
  Candidate chars = candidate(1, "Main.count", ViewLibrary::None);
  chars.recipe.edit = Edit::Case;
  inquiry.judge({.rebuilt = {{candidate(0, "Main.rows", ViewLibrary::Html), 1, 1, true}}, .chars = {{chars, 9000}}});
  for (int i = 0; i < 2; ++i) {
    const double treated = inquiry.next().candidate.key == 1 ? 1 : 8;
    trial({treated, treated, treated});
  }
  const auto ranked = rankedFindings(document.profile);
  REQUIRE(ranked.size() == 2);
  CHECK(ranked.back()->kind == "dev-only");
  CHECK(ranked.back()->gain > ranked.front()->gain);
}

TEST_CASE("an action that was not inspected is named, once another has been") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Sorted", {{{"Main.update"}, 20}}).end();
  r.begin(TaskKind::Input, 100).message("Typed", {{{"Main.update"}, 10}}).end();
  Analysis& analysis = r.analysis();
  Deadline never = Deadline::never();
  CHECK(notInspectedIn(analysis, analysis.actions(never)).empty());
  const PointToInspect first = agendaOf(analysis).points.at(0);
  r.profile.inspections.push_back({.point = first.name, .action = first.action});
  CHECK_THAT(notInspectedIn(analysis, analysis.actions(never)),
             ContainsSubstring("Typed") && !ContainsSubstring("Sorted"));
}

TEST_CASE_METHOD(OneClick, "a Dict of results is not advised where it cannot be written, or would be slower") {
  Repeat repeat{.candidate = candidate(0, "Main.run", ViewLibrary::None), .calls = 900, .noted = 900, .distinct = 30};
  repeat.candidate.recipe.edit = Edit::Remember;
  std::string reason;
  SECTION("a function among the inputs") {
    repeat.variesByFunction = true;
    reason = "cannot be the key";
  }
  SECTION("an operator") {
    repeat.candidate.function = "(==)";
    reason = "would cost about as much";
  }
  inquiry.judge({.repeats = {repeat}});
  CHECK(inquiry.next().candidate.key == -1);
  inquiry.finish(2, "");
  CHECK_THAT(document.profile.inspections.at(0).passedOver.at(0).reason, ContainsSubstring(reason));
}

TEST_CASE_METHOD(OneClick, "a fix that behaves differently is no finding") {
  inquiry.judge({.rebuilt = {{candidate(0, "Main.rows", ViewLibrary::Html), 1, 1, true}}});
  inquiry.next();
  CHECK(inquiry.conclude({.difference = Difference::Events}).empty());
  inquiry.finish(2, "");
  CHECK(document.profile.findings.empty());
  CHECK(document.profile.inspections.at(0).passedOver.at(0).reason ==
        "With the fix, a copy of the program answered an event differently.");
}

TEST_CASE_METHOD(OneClick, "a view inside a view that could be lazy is not counted again") {
  Candidate inner = candidate(1, "Main.row", ViewLibrary::ElmUi);
  inner.within = {0};
  inquiry.judge({.rebuilt = {{candidate(0, "Main.rows", ViewLibrary::ElmUi), 1, 1, true}, {inner, 1, 1, true}}});
  CHECK(inquiry.next().candidate.function == "Main.rows");
  trial({3, 3, 3});
  CHECK(inquiry.next().candidate.key == -1);
  CHECK_THAT(document.profile.findings.at(0).fix, ContainsSubstring("Element.Lazy.lazy rows model.rows"));
}

}  // namespace impact::test
