/// An entry of a tape as JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/tape.hpp"

namespace impact::tape {

/// Values are read and written by recursion, so they may nest no deeper.
inline constexpr std::size_t kMaxNesting = 1000;

struct ParsedEntry {
  std::optional<Taped> entry;
  /// Why there is none: "it is not JSON".
  std::string fault;
};

/// A field that is missing is empty, and one that is not known is ignored.
ParsedEntry parseEntry(std::string_view line);

/// A file leaves out the fields that are empty, 0 or false. The player is given them all.
enum class Fields : std::uint8_t { Needed, All };
std::string jsonOf(const Taped& entry, Fields fields);

}  // namespace impact::tape
