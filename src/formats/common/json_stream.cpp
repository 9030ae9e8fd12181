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

constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseTrailingCommasFlag;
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

}  // namespace

bool matches(JsonPath path, std::initializer_list<std::string_view> keys) { return std::ranges::equal(path, keys); }

struct JsonStream::State {
  rapidjson::Reader reader;
  PathKeeper keeper;
  std::string buffer;
  rapidjson::StringStream stream{""};
  std::int64_t bytesGone = 0;
  std::int64_t linesGone = 0;

  /// RapidJSON cannot pause inside a token. A step that begins before the last but one comma outside
  /// a string ends by the last, so it is safe.
  bool inString = false;
  bool escaped = false;
  std::size_t safeEnd = 0;
  std::size_t lastComma = 0;

  void append(std::string_view text) {
    const std::size_t start = buffer.size();
    buffer.append(text);
    // In locals, which the compiler can keep in registers.
    bool quoted = inString;
    std::size_t safe = safeEnd;
    std::size_t comma = lastComma;
    std::size_t i = escaped ? 1 : 0;
    for (; i < text.size(); ++i) {
      const char letter = text[i];
      if (letter == '"') {
        quoted = !quoted;
      } else if (letter == '\\') {
        ++i;
      } else if (letter == ',' && !quoted) {
        safe = std::exchange(comma, start + i);
      }
    }
    std::tie(inString, escaped, safeEnd, lastComma) = std::tuple(quoted, i > text.size(), safe, comma);
  }

  void forgetParsed() {
    const std::size_t parsed = stream.Tell();
    bytesGone += static_cast<std::int64_t>(parsed);
    linesGone += std::ranges::count(std::string_view(buffer).substr(0, parsed), '\n');
    buffer.erase(0, parsed);
    safeEnd -= std::min(safeEnd, parsed);
    lastComma -= std::min(lastComma, parsed);
    stream = {buffer.c_str()};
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
  state.stream = {state.buffer.c_str()};
  while (!state.reader.IterativeParseComplete() && (last || state.stream.Tell() < state.safeEnd)) {
    if (state.reader.IterativeParseNext<kFlags>(state.stream, state.keeper)) continue;
    if (state.keeper.depth > kMaxNesting) return Failure{limits::tooDeep()};
    // A cut can fall anywhere in the last token.
    const bool atEnd = state.buffer.find_first_of(",}]", state.stream.Tell()) == std::string::npos || state.inString;
    if (last && atEnd && state.keeper.depth > 0 && state.stream.Tell() >= state.lastComma) {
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
  const std::string_view parsed = std::string_view(state_->buffer).substr(0, state_->stream.Tell());
  return fmt::format("line {} (byte {})", state_->linesGone + std::ranges::count(parsed, '\n') + 1,
                     state_->bytesGone + std::ssize(parsed));
}

}  // namespace impact
