/// Converts between the protocol's enumerations and the words that stand for them in TypeScript and in files.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

namespace impact {

template <typename Enum>
concept Worded = requires(Enum value) { wordsOf(value); };

template <Worded Enum>
constexpr std::string_view wordOf(Enum value) {
  return wordsOf(value).at(static_cast<std::size_t>(value));
}

template <Worded Enum>
constexpr std::optional<Enum> fromWord(std::string_view word) {
  const auto words = wordsOf(Enum{});
  const auto found = std::ranges::find(words, word);
  return found == words.end() ? std::nullopt : std::optional(static_cast<Enum>(found - words.begin()));
}

}  // namespace impact
