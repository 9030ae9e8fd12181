#include "profile/combine.hpp"

#include "support/files.hpp"

namespace impact::test {
namespace {

/// One Msg whose update is in `A.a` for 1 ms, `A.b` for 2 and `A.a` again for 3.
Profile oneMessage(Time epoch) {
  Recording recording;
  recording.begin(TaskKind::Input, 10).message("Go", {{{"A.a"}, 1}, {{"A.b"}, 2}, {{"A.a"}, 3}}).end();
  recording.analysis();
  recording.profile.conditions.epoch = epoch;
  return recording.profile;
}

Time totalOf(Document& document, const std::string& name) {
  Deadline never = Deadline::never();
  document.analysis.update(never);
  return document.analysis.functions({}, never)[*document.profile.names.find(name)].total;
}

}  // namespace

TEST_CASE("recordings of two processes share their points, and are placed by wall time") {
  Profile profile;
  combine(profile, oneMessage(kSecond), "first");
  combine(profile, oneMessage(kSecond + ms(100)), "second");
  Document both(opened(written(DataFormat::ElmImpact, profile)));
  CHECK(totalOf(both, "A.a") == ms(8));
  const Point* point = both.analysis.points().find("Go");
  REQUIRE(point != nullptr);
  REQUIRE(point->visits.size() == 2);
  CHECK(point->visits.back().end.time - point->visits.front().end.time == ms(100));
}

TEST_CASE("a condensed profile keeps every total") {
  Document small(condensed(oneMessage(0)));
  CHECK(totalOf(small, "A.a") == ms(4));
  CHECK(totalOf(small, "A.b") == ms(2));
  CHECK(small.profile.realms[0].spans.size() < oneMessage(0).realms[0].spans.size());
}

}  // namespace impact::test
