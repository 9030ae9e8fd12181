#include "base/markdown.hpp"

#include <catch2/catch_test_macros.hpp>

namespace impact {

TEST_CASE("a name stays text in Markdown") {
  CHECK(markdownText("Page.Home.view (1.5 ms)") == "Page.Home.view (1.5 ms)");
  CHECK(markdownText("<b>[a](b)|`\n") == "&#60;b&#62;&#91;a&#93;(b)&#124;&#96; ");
  CHECK(markdownText("https://a www.b") == "https&#58;//a www&#46;b");
  CHECK(markdownText("1. a") == "1&#46; a");
}

TEST_CASE("only backticks that pair up make code") {
  CHECK(markdownWithCode("Write `a <| b` <now>.") == "Write `a <| b` &#60;now&#62;.");
  CHECK(markdownWithCode("`a` `<b>") == "&#96;a&#96; &#96;&#60;b&#62;");
  CHECK(markdownWithCode("```<b>`") == "&#96;&#96;&#96;&#60;b&#62;&#96;");
  CHECK(markdownWithCode("`\n\n<b>`") == "&#96;  &#60;b&#62;&#96;");
}

TEST_CASE("a patch cannot close its fence") { CHECK(markdownDiff(" ```\n") == "````diff\n ```\n````\n"); }

}  // namespace impact
