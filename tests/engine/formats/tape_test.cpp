#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/json_text.hpp"
#include "formats/tape/credentials.hpp"
#include "formats/tape/entry_json.hpp"
#include "formats/tape/tape_format.hpp"

namespace impact::tape {
namespace {

using Catch::Matchers::ContainsSubstring;

const std::string kRun = R"({"type":"run","secretFields":[2]})";

WrittenTape tapeOf(std::initializer_list<std::string> entries, bool keepSecrets = false) {
  std::string lines = kRun + "\n";
  for (const std::string& entry : entries) lines += entry + "\n";
  return write(lines, keepSecrets);
}

std::string portValue(const std::string& json) { return R"({"type":"port","name":"got","value":)" + json + "}"; }
std::string typedInto(int field, const std::string& text) {
  return R"({"type":"edit","field":)" + std::to_string(field) + R"(,"value":)" + jsonString(text) + "}";
}

/// The entries after the run's own, as they stand in the file.
std::vector<std::string> linesOf(const WrittenTape& tape) {
  TapeReader reader;
  std::vector<std::string> lines;
  for (const Taped& entry : reader.feed(tape.text)) lines.push_back(jsonOf(entry, Fields::Needed));
  reader.finish();
  REQUIRE(reader.failure().value_or("").empty());
  return {std::next(lines.begin()), lines.end()};
}

std::string failureOf(std::string_view text, std::size_t piece = 7) {
  TapeReader reader;
  for (std::size_t at = 0; at < text.size(); at += piece) reader.feed(text.substr(at, piece));
  reader.finish();
  return reader.failure().value_or("");
}

TEST_CASE("a tape's values come back as they went in") {
  const std::string entry = portValue(R"({"a":[0.1,1e21,-7,5e-324,null,true],"":"é\n\u0000","$":"x"})");
  CHECK(linesOf(tapeOf({entry})) == std::vector{entry});
}

TEST_CASE("a tape that is cut short or changed anywhere is refused") {
  const std::string text = tapeOf({portValue("[1,2]"), typedInto(1, "hello")}).text;
  CHECK(failureOf(text).empty());
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    CHECK_FALSE(failureOf(text.substr(0, at)).empty());
    std::string changed = text;
    changed[at] = static_cast<char>(changed[at] ^ 1);
    CHECK_FALSE(failureOf(changed).empty());
  }
  CHECK_THAT(failureOf(text + text), ContainsSubstring("after its end"));
  CHECK_THAT(failureOf(std::string(5000, 'x'), 5000), ContainsSubstring("not a tape"));
  CHECK_THAT(tapeOf({portValue(std::string(2000, '[') + std::string(2000, ']'))}).error,
             ContainsSubstring("\"value\""));
}

TEST_CASE("a name is a credential's by its last words") {
  for (const char* name :
       {"authToken", "CSRFToken", "x-api-key", "API_KEY", "password2", "client_secret", "Set-Cookie"})
    CHECK(namesACredential(name));
  for (const char* name : {"author", "tokenCount", "tokens", "passed", "compass", "key", "pin_comment", "spin", ""})
    CHECK_FALSE(namesACredential(name));
}

TEST_CASE("a credential is replaced by its name or its shape, and then wherever it is") {
  const std::string json = GENERATE(
      R"({"authToken":"MARKER99"})", R"(["csrf_token","MARKER99"])", R"([{"name":"Cookie","value":"MARKER99"}])",
      R"({"headers":{"Authorization":"Bearer MARKER99"}})", R"("{\"user\":{\"apiKey\":\"MARKER99\"}}")",
      R"("a: b\r\nx-session-id: MARKER99\r\n")", R"("/back?state=1&access_token=MARKER99#x")",
      R"("/back?code=MARKER99")", R"("postgres://ada:MARKER99@db/shop")", R"("data: {\"token\": \"MARKER99\"}\n\n")",
      R"("use Bearer MARKER99 here")", R"({"token":{"value":"MARKER99"}})", R"({"accessTokens":["MARKER99"]})",
      R"({"cardNumber":"MARKER99"})", R"("<input name=\"csrf_token\" value=\"MARKER99\">")",
      R"("<password>MARKER99</password>")", R"("/reset?key=MARKER99")");
  const WrittenTape tape = tapeOf({portValue(R"("before, MARKER99, its name")"), portValue(json)});
  CHECK_THAT(tape.text, !ContainsSubstring("MARKER"));
  CHECK(linesOf(tape).front() == portValue(R"("before, 00000001, its name")"));
  CHECK_THAT(tape.notice, ContainsSubstring("1 credential ("));
  CHECK_THAT(tapeOf({portValue(json)}, true).text, ContainsSubstring("MARKER99"));
}

TEST_CASE("keys of known shapes are replaced without a name, and the app's other data is left as it is") {
  for (const char* text : {"ghp_MARKERMARKERMARKER00", "eyJhbGciOiJub25lIn0.MARKER.MARKER.",
                           "-----BEGIN PRIVATE KEY-----\nMARKERMARKERMARKERMARKER\n-----END PRIVATE KEY-----"})
    CHECK_THAT(tapeOf({portValue(jsonString(text))}).text, !ContainsSubstring("MARKER"));
  const std::string plain = portValue(
      R"({"tokens":["let","x"],"auth":{"state":"signed-in"},"session":3,"author":"Ada","tokenCount":12345678,"doc":"token : Parser a","body":"[ 1.50, \"Basic training\" ]"})");
  CHECK(linesOf(tapeOf({plain})) == std::vector{plain});
  CHECK(linesOf(tapeOf({portValue(R"({"pin":4711,"secret":55443322})")})).front() ==
        portValue(R"({"pin":1111,"secret":11111111})"));
}

TEST_CASE("a password is hidden in a field that it was typed into by mistake, and is not given away by keys") {
  const WrittenTape mistaken = tapeOf({typedInto(1, "MARK"), typedInto(1, "MARKER99"), typedInto(2, "MARKER99")});
  CHECK_THAT(mistaken.text, !ContainsSubstring("MARK"));
  const std::string keys = portValue(R"({"orchard2":1,"orchard_size":2})");
  CHECK(linesOf(tapeOf({typedInto(2, "orchard"), keys})).back() == keys);
  CHECK_THAT(tapeOf({typedInto(2, "MARKER99"), portValue(R"({"MARKER99":1})")}).text, !ContainsSubstring("MARK"));
}

TEST_CASE("what is typed into a password field keeps its kinds of letters, and what is alike in it") {
  const auto lines = linesOf(
      tapeOf({typedInto(2, "H"), portValue(R"("H")"), typedInto(2, "Hu7"), typedInto(2, "Hu8 é!"), typedInto(1, "H"),
              portValue(R"("?w=Hu8%20%C3%A9!")"), R"({"type":"reply","route":"GET /in/Hu8%20%C3%A9!/now"})"}));
  const auto edit = [](const std::string& value, int field) {
    return R"({"type":"edit","value":")" + value + R"(","field":)" + std::to_string(field) + "}";
  };
  CHECK(lines == std::vector<std::string>{edit("X", 2), portValue(R"("X")"), edit("Xx0", 2), edit("Xx1*x*", 2),
                                          edit("H", 1), portValue(R"("?w=Xx1*x*")"),
                                          R"({"type":"reply","route":"GET /in/*/now"})"});
}

}  // namespace
}  // namespace impact::tape
