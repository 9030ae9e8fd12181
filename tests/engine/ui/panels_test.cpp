/// The panels, drawn without a browser.
#include "advice/inquiry.hpp"
#include "support/files.hpp"
#include "support/screen.hpp"
#include "ui/widgets/fitting.hpp"

namespace impact::test {
namespace {

Profile saved(Recording& r) {
  r.analysis();
  return opened(written(DataFormat::ElmImpact, r.profile));
}

/// Two clicks, each with 30 ms of `big` and 10 ms of `small`, in which `spin` recurses.
Profile clicks() {
  Recording r;
  for (const double start : {0, 1000}) {
    r.begin(TaskKind::Input, start, start, r.name("click", NameKind::Label));
    r.message("Heavy", {{{"M.big", "M.spin", "M.spin"}, 30}, {{"M.small"}, 10}}, 1)
        .end()
        .frame(start + 40, start + 40, 2, 2);
  }
  return saved(r);
}

/// A click asks for data, which takes 600 ms. Meanwhile `Prepared` takes 200 ms, and afterwards `Arrived` takes 100.
Profile load() {
  Recording r;
  r.begin(TaskKind::Input, 0, 0, r.name("click", NameKind::Label)).message("Asked", {{{"M.ask"}, 1}});
  const std::int32_t data = r.wait("GET /");
  const std::int32_t soon = r.wait("GET /soon");
  r.end().reply("GET /soon", soon, 2).message("Prepared", {{{"M.glossary"}, 200}}).end();
  r.reply("GET /", data, 600).message("Arrived", {{{"M.totals"}, 100}}).end();
  return saved(r);
}

/// Proves that three quarters of a Msg's update are waste.
void addFinding(Document& document, const std::string& point, const std::string& function) {
  Deadline never = Deadline::never();
  document.analysis.update(never);
  const auto step = static_cast<std::int32_t>(document.analysis.points().find(point)->visits.front().message);
  const Candidate candidate{.function = function,
                            .recipe = {.edit = Edit::Hoist, .holder = "M.update", .callee = function},
                            .step = step,
                            .steps = 1,
                            .share = 0.75,
                            .treatable = true};
  Inquiry inquiry(document, point, "click → Asked");
  inquiry.judge({.repeats = {{.candidate = candidate, .calls = 4, .places = 1, .noted = 4, .distinct = 1}}});
  inquiry.next();
  inquiry.conclude({.pairs = {{0, step, {.elm = 8}, {.elm = 2}}, {1, step, {.elm = 8}, {.elm = 2}}}});
  inquiry.finish(1, "");
}

}  // namespace

TEST_CASE("every empty panel says what to do next") {
  Screen screen;
  const std::array titles{"Use the app",          "Use the app",
                          "Nothing recorded yet", "No stacks here",
                          "No functions here",    "No Elm function has run yet",
                          "No messages here",     "No lazy views were compared",
                          "No traffic here"};
  for (std::size_t i = 0; i < titles.size(); ++i) {
    screen.overlay.view.panel = static_cast<Panel>(i);
    CHECK_THAT(screen.text(), ContainsSubstring(titles.at(i)));
  }
}

TEST_CASE("Findings leads with what the action gains, and Impact opens on that action") {
  Screen screen(load());
  addFinding(screen.workspace.live(), "Prepared", "M.glossary");
  CHECK_THAT(screen.text(),
             ContainsSubstring("It saves 150 ms of work in Prepared, but that runs while click → Asked is waiting"));
  CHECK_THAT(screen.text(), !ContainsSubstring("a fix saves"));
  addFinding(screen.workspace.live(), "Arrived", "M.totals");
  CHECK_THAT(screen.text(), ContainsSubstring("a fix saves 75 ms."));
  CHECK(screen.find("700 ms → 625 ms").min.y < screen.find("700 ms → 700 ms").min.y);

  screen.click("Copy as prompt");
  CHECK_THAT(std::get<command::Copy>(screen.painter.commands.back()).text,
             ContainsSubstring("Expected: 700 ms → 625 ms"));
  screen.click("Impact");
  CHECK_THAT(screen.text(), ContainsSubstring("Most costly: Asked → Arrived"));
  CHECK_THAT(screen.text(), ContainsSubstring("M.glossary is hot"));
}

TEST_CASE("a finding of format version 2 gets its action when its file is opened") {
  Profile profile = load();
  profile.findings = {{.id = "a", .point = "Prepared", .gain = 0.75, .beforeMs = 200, .proven = true},
                      {.id = "b", .point = "Arrived", .gain = 0.75, .beforeMs = 100, .proven = true}};
  Workspace workspace;
  workspace.show(std::make_unique<Document>(std::move(profile)));
  const auto ranked = rankedFindings(workspace.shown().profile);
  CHECK(savedMsOf(*ranked.at(0)) == near(75, 0.01));
  CHECK(savedMsOf(*ranked.at(1)) == near(0, 0.01));
}

TEST_CASE(
    "Verify's result stands only beside its function, time and range, until it is cancelled or the code changes") {
  Screen screen(clicks());
  ui::View& view = screen.overlay.view;
  view = ui::View::of({Panel::Impact, "Heavy", "M.big", 0, 2000, "", "", 0.5}, screen.workspace.live().profile);
  const Verification question{.point = "Heavy", .function = "M.big", .speedup = 0.5, .endMs = 2000};
  const std::array kept{screen.workspace.live().profile.steps[0].serial};
  const auto verify = [&] {
    const auto step = static_cast<std::int32_t>(
        std::get<ExperimentPlan>(screen.workspace.beginExperiment(question, kept)).steps.at(0));
    screen.workspace.concludeExperiment(
        std::array{TimedPair{0, step, {.elm = 4}, {.elm = 1}}, TimedPair{1, step, {.elm = 4}, {.elm = 1}}});
  };
  const auto shows = [&](const char* text) { return screen.text().find(text) != std::string::npos; };
  verify();
  CHECK(shows("Measured by"));
  screen.click("Self time only");
  CHECK_FALSE(shows("Measured by"));
  screen.click("Self time only");
  screen.click("M.small");
  CHECK_FALSE(shows("Measured by"));
  screen.click("M.big");
  CHECK(shows("Measured by"));

  screen.workspace.beginExperiment(question, kept);
  screen.workspace.failExperiment("It was cancelled.");
  CHECK_FALSE(shows("Measured by"));
  CHECK(shows("Not verified. It was cancelled."));
  // An earlier result for another speed-up stays on the plot, but does not answer this question.
  Verification other = question;
  other.speedup = 1;
  verify();
  screen.workspace.beginExperiment(other, kept);
  screen.workspace.failExperiment("It was cancelled.");
  CHECK((shows("Not verified") && !shows("Measured by")));
  const Interval range = std::exchange(view.selection.range, kAllTime);
  CHECK_FALSE(shows("Not verified"));
  view.selection.range = range;
  verify();
  screen.workspace.forgetCode();
  CHECK_FALSE(shows("Measured by"));
}

TEST_CASE("the first screen has the finding's curve with its gain, and the flame chart of its action") {
  Screen screen(load());
  addFinding(screen.workspace.live(), "Arrived", "M.totals");
  // 75 ms of 700.
  CHECK_THAT(screen.text(), ContainsSubstring("Gain from a faster M.totals") && ContainsSubstring("this fix: 11%"));
  CHECK(screen.find("this fix: 11%").min.x > screen.find("700 ms → 625 ms").max.x);
  CHECK_THAT(screen.text(), ContainsSubstring("\nM.glossary\n"));
}

TEST_CASE("Findings has only the actions of the selected range") {
  Screen screen(clicks());
  screen.overlay.view.selection.range = {ms(500), ms(600)};
  CHECK_THAT(screen.text(), ContainsSubstring("Nothing happened in the selected range") && !ContainsSubstring("M.big"));
  screen.overlay.view.selection.range = {ms(500), ms(1010)};
  CHECK_THAT(screen.text(), ContainsSubstring("click → Heavy takes"));
}

TEST_CASE("with a chain selected, the panels keep what its Msgs have") {
  Screen screen(load());
  Profile& profile = screen.workspace.live().profile;
  addFinding(screen.workspace.live(), "Arrived", "M.totals");
  profile.censuses = {{.point = "Arrived", .calls = {{.caller = "M.ask", .callee = "M.totals", .count = 77}}}};
  screen.overlay.view = ui::View::of({Panel::Findings, "Asked → Arrived", "M.totals"}, profile);
  CHECK_THAT(screen.text(), ContainsSubstring("700 ms → 625 ms"));
  screen.overlay.view.panel = Panel::Functions;
  CHECK_THAT(screen.text(), ContainsSubstring("M.ask\n77\n"));
  screen.overlay.view.panel = Panel::Traffic;
  CHECK_THAT(screen.text(), ContainsSubstring("(selected)\n0.600 s\nGET / → Arrived"));
}

TEST_CASE("Source shows a selected module, and marks a selected function") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Go", {{{"Big.work"}, 30}, {{"Small.work"}, 10}}).end();
  Screen screen(saved(r));
  const auto textFor = [&](const char* target) {
    screen.overlay.view = ui::View::of({Panel::Source, "", target}, screen.workspace.live().profile);
    screen.text();
    ++screen.host.listings;
    return screen.text();
  };
  CHECK_THAT(textFor("Small"),
             ContainsSubstring("Small.work") && !ContainsSubstring("Big") && !ContainsSubstring("(selected function)"));
  CHECK_THAT(textFor("Big.work"), ContainsSubstring("(selected function)"));
}

TEST_CASE("requests: each has its dots, its bar, its sender and its outcome, and a search finds it") {
  Recording r;
  const auto end = [&](std::int32_t request, const char* outcome) {
    r.event(EventKind::Reply, r.name(outcome, NameKind::Label), request);
  };
  r.begin(TaskKind::Input, 0).message("Asked", {{{"M.ask"}, 1}});
  const std::int32_t first = r.wait("GET /first");
  const std::int32_t dropped = r.wait("GET /dropped");
  r.end().reply("GET /first", first, 100);
  end(first, "200");
  const std::int32_t second = r.wait("GET /second");
  r.end().reply("GET /second", second, 200);
  end(second, "500");
  r.message("Failed", {{{"M.fail"}, 1}}).end().begin(TaskKind::Input, 300);
  end(dropped, "cancelled");
  r.end();
  const Tracks& tracks = r.analysis().tracks();
  CHECK(std::ranges::find(tracks.traffic, r.name("GET /second", NameKind::Wait), &Transfer::name)->message ==
        r.profile.names.find("Asked"));
  CHECK(tracks.asyncTasks.at(1).time == Interval{ms(1), ms(300)});

  Screen screen(saved(r));
  screen.overlay.view.panel = Panel::Traffic;
  CHECK_THAT(screen.text(), ContainsSubstring("GET /second → Failed\nfailed: 500 after 100 ms"));
  screen.overlay.view.showInTimeline({0, ms(310)});
  screen.painter.typed.push_back({"Search", "/second", 0});
  CHECK_THAT(screen.text(), ContainsSubstring("GET /dropped (cancelled)") && ContainsSubstring("1 match"));
  CHECK(std::ranges::count(screen.painter.shown, "(out of Elm)", &ui::ShownText::text) == 3);
}

TEST_CASE("a name is shortened to what tells it apart") {
  Screen screen;
  ImGui::NewFrame();
  const auto within = [](const char* text, const char* room) { return ui::shortened(text, ui::textWidth(room)); };
  CHECK(within("Page.Article.Feed.view", "Article.Feed.view") == "Article.Feed.view");
  CHECK(within("Page.Article.Feed.view", "view") == "Feed.view");
  CHECK(within("App.Sidebar.View.view", "view") == "Sidebar.View.view");
  CHECK(within("Page.Article.viewComment", "view") == "viewComment");
  CHECK(within("mouseenter → Page.Project.HoverTable", "mouseenter → HoverTable") == "mouseenter → HoverTable");
  CHECK(within("mouseenter → Page.Project.HoverTable", "HoverTable") == "… → HoverTable");
  CHECK(within("GET /api/v1.2/orders.json", "GET") == "GET /api/v1.2/orders.json");
  ImGui::EndFrame();
}

TEST_CASE("a notice moves nothing, and a button that could only fail is not offered") {
  Screen screen(clicks());
  const float before = screen.find("Copy as prompt").min.y;
  screen.host.notice = "Copied.";
  CHECK(screen.find("Copied.").min.y > before);
  CHECK(screen.find("Copy as prompt").min.y == before);
  screen.click("Layout");
  CHECK_THAT(screen.text(), ContainsSubstring("Dock bottom") && !ContainsSubstring("Float"));
}

TEST_CASE("a view comes back whole from its names") {
  const Profile profile = clicks();
  const Chosen chosen{Panel::Impact,
                      "Heavy",
                      "M.big",
                      5,
                      50,
                      "click → Heavy",
                      "an/id",
                      0.75,
                      true,
                      {"M.small"},
                      Ranked::Modules,
                      10,
                      1,
                      30,
                      0.25,
                      0.5,
                      "M.spin",
                      {Switch::Inverted}};
  CHECK(ui::View::of(chosen, profile).named(profile) == chosen);
}

TEST_CASE("Flame graph: top-down, inverted, focus and recursion") {
  Screen screen(clicks());
  screen.click("Code");
  CHECK(screen.find("M.spin").min.y > screen.find("M.big").min.y);
  screen.click("Inverted");
  CHECK(screen.find("M.spin").min.y < screen.find("M.big").min.y);
  screen.click("Top-down");
  screen.click("M.big");
  screen.click("Focus");
  CHECK_THAT(screen.text(), !ContainsSubstring("M.small"));
  CHECK_THAT(screen.text(), ContainsSubstring("M.spin\nM.spin"));
  screen.click("Collapse recursion");
  CHECK_THAT(screen.text(), !ContainsSubstring("M.spin\nM.spin"));
}

TEST_CASE("Lazy: the argument that changed, though its value was equal") {
  Profile profile = clicks();
  profile.tasks[1].lazy = {{.function = *profile.names.find("M.big"), .misses = 2, .arguments = {{2, 0}, {2, 2}}}};
  Screen screen(std::move(profile));
  screen.click("Code");
  screen.click("Lazy");
  CHECK_THAT(screen.text(), ContainsSubstring("argument 1, argument 2 (equal)"));
  CHECK_THAT(screen.text(),
             ContainsSubstring("Argument 2 was a different object in 2 of 2 misses, and in at least 2 of them"));
}

}  // namespace impact::test
