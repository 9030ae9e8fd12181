#include "report/report_text.hpp"

#include "support/files.hpp"

namespace impact::test {

TEST_CASE("a cell that is too narrow keeps the function's name, and drops its path") {
  Recording r;
  r.begin(TaskKind::Input, 0).message("Go", {{{"Main.view"}, 2}, {{"Main.near"}, 1}}).end();
  r.profile.names.setSource(r.name("Main.view"), std::string(90, 'x') + "/Main.elm:3");
  r.profile.names.setSource(r.name("Main.near"), "src/Main.elm:9");
  const std::string text = writeReportText(r.analysis(), {.top = 5}, ReportStyle::Full);
  CHECK_THAT(text, ContainsSubstring("  Main.view\n"));
  CHECK_THAT(text, ContainsSubstring("  Main.near (src/Main.elm:9)\n"));
}

}  // namespace impact::test
