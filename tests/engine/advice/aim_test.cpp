/// Which points and steps are inspected. Every expected value is worked by hand.
#include "advice/aim.hpp"

#include "support/recording.hpp"

namespace impact::test {
namespace {

/// Clicks whose updates take these times, all of them kept. Returns the places of those that are inspected.
std::vector<int> inspectedOf(const std::vector<double>& times) {
  Recording r;
  for (const double time : times) r.begin(TaskKind::Input, r.now + 1000).message("Go", {{{"a"}, time}}).end();
  const Point& point = r.point("Go");
  std::vector<std::int32_t> kept;
  kept.reserve(point.visits.size());
  for (const Visit& visit : point.visits) kept.push_back(static_cast<std::int32_t>(visit.message));
  const Plan plan = planFor(r.analysis(), point, "", kept);
  std::vector<int> places;
  places.reserve(plan.steps.size());
  for (const std::int32_t step : plan.steps)
    places.push_back(static_cast<int>(std::ranges::find(kept, step) - kept.begin()));
  return places;
}

}  // namespace

TEST_CASE("the visits that hold most of the work are inspected, and of those the latest") {
  CHECK(inspectedOf({30, 30, 30}) == std::vector{1, 2});
  // A search is typed, and then deleted.
  CHECK(inspectedOf({50, 50, 50, 2, 2, 2}) == std::vector{1, 2});
  // One stray visit of 110 ms, beside 150 ms of others.
  CHECK(inspectedOf({25, 25, 25, 25, 25, 25, 110}) == std::vector{4, 5});
  // A sole costly one is set beside the latest other.
  CHECK(inspectedOf({2, 200, 2, 2}) == std::vector{1, 3});
}

TEST_CASE("of visits that cost alike, those whose calls are most like the others' are inspected") {
  Recording r;
  // A search is typed, and the last two keys empty it.
  for (const char* function : {"filter", "filter", "filter", "filter", "filter", "showAll", "showAll"})
    r.begin(TaskKind::Input, r.now + 1000).message("Go", {{{function}, 30}}).calls(function, 100).end();
  const Point& point = r.point("Go");
  std::vector<std::int32_t> kept;
  kept.reserve(point.visits.size());
  for (const Visit& visit : point.visits) kept.push_back(static_cast<std::int32_t>(visit.message));
  // The mean is 71 and 29 calls. One visit of each kind is 43 from that, two that filter 57, and the latest two 143.
  CHECK(planFor(r.analysis(), point, "", kept).steps == std::vector{kept[4], kept[5]});
}

TEST_CASE("a click is inspected before the reply to a poll, though that takes longer") {
  Recording r;
  for (int i = 0; i < 5; ++i) {
    const auto request = r.begin(TaskKind::Interval, i * 5000).message("Poll", {{{"a"}, 0.1}}).wait("GET /jobs");
    r.end().reply("GET /jobs", request, (i * 5000) + 100).message("GotJobs", {{{"b"}, 80}}).end();
  }
  r.begin(TaskKind::Input, 30000, 30000, r.name("click", NameKind::Label)).message("Open", {{{"c"}, 20}}).end();
  const Agenda agenda = agendaOf(r.analysis(), "");
  REQUIRE(agenda.points.size() == 2);
  CHECK(agenda.points.front().name == "Open");
}

TEST_CASE("of the Msgs that one draw shows, a second is inspected only if its update has work of its own") {
  const auto pointsWith = [](double secondUpdate) {
    Recording r;
    for (int i = 0; i < 3; ++i) {
      r.begin(TaskKind::Input, i * 1000).message("Moved", {{{"a"}, 0.1}}, 1);
      r.message("Hovered", {{{"b"}, secondUpdate}}, 1).end().frame(r.now, r.now, 40, 1);
    }
    return agendaOf(r.analysis(), "").points.size();
  };
  CHECK(pointsWith(0.1) == 1);
  CHECK(pointsWith(5) == 2);
}

}  // namespace impact::test
