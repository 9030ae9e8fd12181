#include "formats/common/json_stream.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "formats/common/limits.hpp"

namespace impact {
namespace {

constexpr unsigned kFlags =
    rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseTrailingCommasFlag;
/// An old .cpuprofile nests an object and an array for each frame.
constexpr std::size_t kMaxNesting = (2 * limits::kDepth) + 16;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names
struct PathKeeper : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, PathKeeper> {
  JsonHandler* handler = nullptr;
  std::vector<std::string> keys;
  std::size_t depth = 0;

  [[nodiscard]] JsonPath path() const { return {keys.data(), depth}; }
  [[nodiscard]] bool scalar(std::string_view text, bool isString) const {
    handler->value(path(), {text, isString});
    return true;
  }

  /// A member that is null is as good as missing. In an array it holds a place.
  [[nodiscard]] bool Null() const { return (depth > 0 && !keys[depth - 1].empty()) || scalar("null", false); }
  [[nodiscard]] bool Bool(bool value) const { return scalar(value ? "true" : "false", false); }
  bool RawNumber(const char* text, unsigned length, bool /*copy*/) const { return scalar({text, length}, false); }
  bool String(const char* text, unsigned length, bool /*copy*/) const { return scalar({text, length}, true); }
  bool Key(const char* text, unsigned length, bool /*copy*/) {
    keys[depth - 1].assign(text, length);
    return true;
  }
  bool StartObject() {
    handler->open(path());
    if (depth == keys.size()) keys.emplace_back();
    keys[depth++].clear();
    return depth <= kMaxNesting;
  }
  bool EndObject(unsigned /*count*/) {
    --depth;
    handler->close(path());
    return true;
  }
  bool StartArray() { return StartObject(); }
  bool EndArray(unsigned count) { return EndObject(count); }
};
// NOLINTEND(readability-identifier-naming)

/// Where the last two of some sign are in a text that grows at its end, or -1.
struct LastTwo {
  std::ptrdiff_t earlier = -1;
  std::ptrdiff_t last = -1;

  /// Only the text from `start` on is new. An escaped sign does not count.
  void update(std::string_view text, std::ptrdiff_t start, char sign) {
    const auto before = [&](std::ptrdiff_t at) {
      while (--at >= start) {
        const auto index = static_cast<std::size_t>(at);
        if (text[index] == sign && (index - (text.substr(0, index).find_last_not_of('\\') + 1)) % 2 == 0) break;
      }
      return at;
    };
    const std::ptrdiff_t found = before(std::ssize(text));
    if (found < start) return;
    const std::ptrdiff_t other = before(found);
    earlier = other < start ? last : other;
    last = found;
  }

  void forget(std::ptrdiff_t count) {
    for (std::ptrdiff_t* at : {&earlier, &last}) *at = std::max<std::ptrdiff_t>(*at - count, -1);
  }
};

}  // namespace

struct JsonStream::State {
  rapidjson::Reader reader;
  PathKeeper keeper;
  /// Strings are unescaped where they lie, so only the part that is not parsed yet is the file's own text.
  std::string buffer;
  rapidjson::InsituStringStream stream{buffer.data()};
  std::int64_t bytesGone = 0;
  std::int64_t lineEnds = 0;
  LastTwo quotes;
  LastTwo commas;

  void append(std::string_view text) {
    const std::ptrdiff_t start = std::ssize(buffer);
    stream = {buffer.append(text).data()};
    lineEnds += std::ranges::count(text, '\n');
    quotes.update(buffer, start, '"');
    commas.update(buffer, start, ',');
  }

  /// RapidJSON cannot pause inside a token. A step begins outside any string, and takes a delimiter and
  /// a token. These are all there if two quotes follow, or else two commas and no quote.
  [[nodiscard]] bool hasWholeToken() {
    const auto at = static_cast<std::ptrdiff_t>(stream.Tell());
    return at <= quotes.earlier || (at > quotes.last && at < commas.earlier);
  }

  void forgetParsed() {
    const auto parsed = static_cast<std::ptrdiff_t>(stream.Tell());
    bytesGone += parsed;
    stream = {buffer.erase(0, stream.Tell()).data()};
    quotes.forget(parsed);
    commas.forget(parsed);
  }
};

JsonStream::JsonStream(JsonHandler& handler) : state_(std::make_unique<State>()) {
  state_->keeper.handler = &handler;
  state_->reader.IterativeParseInit();
}

JsonStream::~JsonStream() = default;

std::optional<JsonStream::Failure> JsonStream::feed(std::string_view text, bool last) {
  State& state = *state_;
  if (state.buffer.size() > 2 * limits::kLineBytes)
    return Failure{"A value at " + place() + " is longer than 128 MB, which is the limit."};
  state.append(text);
  while (!state.reader.IterativeParseComplete() && (last || state.hasWholeToken())) {
    if (state.reader.IterativeParseNext<kFlags>(state.stream, state.keeper)) continue;
    if (state.keeper.depth > kMaxNesting) return Failure{limits::tooDeep()};
    // A cut can fall anywhere in the last token.
    const bool atEnd = state.buffer.find_first_of(",}]", state.stream.Tell()) == std::string::npos;
    if (last && atEnd && state.keeper.depth > 0) {
      return Failure{"The JSON stops short at " + place() + ".", true};
    }
    return Failure{fmt::format("The JSON is broken at {}: {}", place(),
                               rapidjson::GetParseError_En(state.reader.GetParseErrorCode()))};
  }
  if (state.reader.IterativeParseComplete() &&
      state.buffer.find_first_not_of(" \t\r\n", state.stream.Tell()) != std::string::npos) {
    return Failure{"More text follows the end of the JSON, after " + place() + "."};
  }
  state.forgetParsed();
  return std::nullopt;
}

std::string JsonStream::place() const {
  const std::size_t parsed = state_->stream.Tell();
  const std::string_view rest = std::string_view(state_->buffer).substr(parsed);
  return fmt::format("line {} (byte {})", state_->lineEnds - std::ranges::count(rest, '\n') + 1,
                     state_->bytesGone + static_cast<std::int64_t>(parsed));
}

}  // namespace impact
