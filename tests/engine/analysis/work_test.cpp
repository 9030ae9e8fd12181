#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "report/play_result.hpp"

namespace impact {
namespace {

using Catch::Matchers::ContainsSubstring;

PlayedInput playedEvent(const char* type, double atMs, const char* message, bool changed = true) {
  return {.kind = InputKind::Event, .source = type, .atMs = atMs, .message = message, .changed = changed};
}

PlayedInput caused(InputKind kind, int ago, const char* message = "", double delayMs = 0) {
  return {.kind = kind, .delayMs = delayMs, .causeAgo = ago, .message = message};
}

std::vector<double> rowOf(int function, double steps, double elements = 0) {
  std::vector<double> row(1 + wordsOf(WorkKind{}).size());
  row[0] = function;
  row[1 + static_cast<std::size_t>(WorkKind::Step)] = steps;
  row[1 + static_cast<std::size_t>(WorkKind::Element)] = elements;
  return row;
}

/// A start-up, and two clicks that are each drawn in a frame.
WorkLog clicksWith(double startUp, double view) {
  WorkLog log;
  log.add({.kind = InputKind::Start}, rowOf(0, startUp));
  for (const double atMs : {100, 200}) {
    log.add(playedEvent("click", atMs, "Go"), rowOf(1, 10));
    log.add(caused(InputKind::Frame, 1), rowOf(2, view));
  }
  return log;
}

Ending endingOfClicks(Parting parting = {}, Loss loss = {}) {
  return {.functions = {"(runtime)", "Main.update", "Main.view"},
          .losses = {{}, std::move(loss)},
          .parting = std::move(parting)};
}

TEST_CASE("a tape's inputs make up the actions of a profile") {
  WorkLog log;
  for (const PlayedInput& input :
       {PlayedInput{.kind = InputKind::Start}, caused(InputKind::Reply, 1, "Got"),
        // A key that does nothing, its letter, the debounce, the reply and its frame.
        playedEvent("keydown", 10, "NoOp", false), playedEvent("input", 11, "Typed"),
        caused(InputKind::Sleep, 1, "Due", 300), caused(InputKind::Reply, 1, "Found"), caused(InputKind::Frame, 1),
        // A toast that goes away, and a poll that comes round again.
        caused(InputKind::Sleep, 2, "Faded", 5000), caused(InputKind::Sleep, 7, "Poll", 500),
        caused(InputKind::Sleep, 1, "Poll", 500), playedEvent("mousedown", 20, "Held"),
        playedEvent("mousemove", 21, "Moved"), playedEvent("mouseup", 22, "Freed", false),
        playedEvent("click", 22, "Go"), playedEvent("mousemove", 23, "")})
    log.add(input, {});
  std::vector<std::pair<std::string, std::vector<std::size_t>>> found;
  for (const PlayedAction& action : actionsOf(log.inputs())) found.emplace_back(action.name, action.inputs);
  CHECK(found == decltype(found){{"start-up", {0, 1, 8}},
                                 {"typing → Typed", {2, 3, 4, 5, 6}},
                                 {"timer → Faded", {7}},
                                 {"timer → Poll", {9}},
                                 {"mousedown → Held", {10}},
                                 {"drag → Moved", {11}},
                                 {"click → Go", {12, 13}},
                                 {"mousemove (no Msg)", {14}}});
}

TEST_CASE("work is a mean for one visit, with native calls weighed") {
  WorkLog log;
  log.add(playedEvent("click", 1, "Go"), rowOf(2, 5, 3));
  log.add(playedEvent("click", 2, "Go"), rowOf(2, 6));
  const WorkTotals totals = totalsOf(std::span(&log, 1), endingOfClicks());
  CHECK(totals.actions.front().visits == 2);
  CHECK(totals.actions.front().work.before == (5 + (3 * 100) + 6) / 2.0);
}

TEST_CASE("2% more work in one action is past a limit of 1%, and is put down to its function") {
  const std::array logs{clicksWith(500, 990), clicksWith(500, 1010)};
  const WorkTotals totals = totalsOf(logs, endingOfClicks());
  CHECK(playResultOf(totals, 0.01).grown == std::vector<std::string>{"click → Go"});
  CHECK(playResultOf(totals, 0.03).grown.empty());
  CHECK(totals.actions.front().functions.front().name == "Main.view");
  CHECK_THAT(playResultOf(totals, 0.01).text, ContainsSubstring("1,000       1,020   +2.0%"));
}

TEST_CASE("a fix is worth keeping if it saves 5% of an action, and loses less than half of that elsewhere") {
  const auto drawbackOf = [](double startUp, double view) {
    return playResultOf(totalsOf(std::array{clicksWith(500, 990), clicksWith(startUp, view)}, endingOfClicks()), 1)
        .drawback;
  };
  CHECK_THAT(drawbackOf(500, 950), ContainsSubstring("less than 5%"));
  CHECK(drawbackOf(500, 930).empty());
  CHECK(drawbackOf(900, 490).empty());
  CHECK_THAT(drawbackOf(1100, 490), ContainsSubstring("start-up changes by +120%"));
}

TEST_CASE("Markdown says where builds part and where one is lost, and holds none of the app's data") {
  const Ending ending = endingOfClicks({Difference::Fields, 2, "div/input[0]: value", "SECRET1", "SECRET2"},
                                       {LossKind::Request, "", "GET /SECRET3"});
  const PlayResult result = playResultOf(totalsOf(std::array{clicksWith(5, 5), clicksWith(5, 5)}, ending), 1);
  for (const char* value : {"SECRET1", "SECRET2", "SECRET3"}) CHECK_THAT(result.text, ContainsSubstring(value));
  CHECK_THAT(result.markdown, !ContainsSubstring("SECRET") && ContainsSubstring("`div/input[0]: value`") &&
                                  ContainsSubstring("input 3") && ContainsSubstring("input 5"));
}

}  // namespace
}  // namespace impact
