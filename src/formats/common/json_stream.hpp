#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace impact {

/// The keys that lead to a value. An item of an array has an empty key.
using JsonPath = std::span<const std::string>;

/// Whether a path has exactly these keys.
inline bool matches(JsonPath path, std::initializer_list<std::string_view> keys) {
  return std::ranges::equal(path, keys);
}

/// A string's contents, or the text of a number, `true`, `false` or `null`.
struct JsonValue {
  std::string_view text;
  bool isString = false;
};

class JsonHandler {
 public:
  virtual ~JsonHandler() = default;
  /// An object or array begins, or has ended.
  virtual void open(JsonPath /*path*/) {}
  virtual void close(JsonPath /*path*/) {}
  virtual void value(JsonPath path, JsonValue value) = 0;
};

/// Parses JSON that comes in pieces, without recursion, and keeping only what is not parsed yet.
class JsonStream {
 public:
  explicit JsonStream(JsonHandler& handler);
  ~JsonStream();

  struct Failure {
    std::string message;
    /// Whether the text only stopped too soon.
    bool cutShort = false;
  };

  std::optional<Failure> feed(std::string_view text, bool last);
  /// "line 3 (byte 120)": how far the parser has come.
  [[nodiscard]] std::string place() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace impact
