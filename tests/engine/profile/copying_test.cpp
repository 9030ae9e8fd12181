#include "profile/copying.hpp"

#include "support/files.hpp"

namespace impact::test {

TEST_CASE("a copy that is made in slices is of the profile as it stands at the end") {
  Recording r;
  const auto record = [&](int clicks) {
    for (int i = 0; i < clicks; ++i) r.begin(TaskKind::Input, r.now + 5).message("Go", {{{"a", "b"}, 1}}).end();
    r.analysis();
  };
  record(3000);
  Copying copying;
  const auto advance = [&] {
    Deadline passed = Deadline::after(-1);
    return copying.advance(r.profile, 0, passed);
  };
  REQUIRE_FALSE(advance());
  SECTION("more is recorded meanwhile") { record(100); }
  SECTION("the oldest is dropped meanwhile") { r.profile.dropBefore(ms(600)); }
  for (bool isWhole = false; !isWhole;) isWhole = advance();
  CHECK(written(DataFormat::ElmImpact, copying.take()) == written(DataFormat::ElmImpact, r.profile));
}

}  // namespace impact::test
