#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace impact::tape {

struct JsonLeaf {
  enum class Kind : std::uint8_t { Key, String, Number };

  Kind kind;
  std::string_view text;
  /// What it is called: its key, or that of its list. In `["a", "b"]` and `{"name": "a", "value": "b"}`, "b" is "a".
  std::string_view name;
  std::string_view pairedName;
  /// What the object that holds it is called.
  std::string_view outerName;
};

/// The same JSON with each key, string and number as `change` gives it. Nothing if the text is not JSON.
std::optional<std::string> rewriteJson(const std::string& json, std::string_view name,
                                       const std::function<std::string(const JsonLeaf&)>& change);

}  // namespace impact::tape
