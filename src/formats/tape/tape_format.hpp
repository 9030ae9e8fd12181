/// A tape is text: a line that names the format, a line of JSON for each entry, and a line with their checksum.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/tape.hpp"

namespace impact::tape {

inline constexpr std::string_view kOpening = R"({"format":"elm-impact tape","version":)";
inline constexpr int kVersion = 1;
/// Half of the longest string that every JavaScript engine can hold.
inline constexpr std::size_t kMaxBytes = std::size_t{256} << 20U;

/// `recorded` has a line for each entry, as a realm hands them over.
WrittenTape write(std::string_view recorded, bool keepSecrets);

/// Reads a tape that comes in pieces. Its entries must not be used before `finish` has found it whole.
class TapeReader {
 public:
  /// Returns the entries that these bytes complete.
  std::vector<Taped> feed(std::string_view bytes);
  void finish();
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

 private:
  void readLine(std::string_view line, std::vector<Taped>& entries);
  void readOpening(std::string_view line);
  void fail(const std::string& cause);

  std::string rest_;
  std::size_t bytes_ = 0;
  std::size_t line_ = 0;
  std::size_t entries_ = 0;
  std::uint32_t checksum_ = 0;
  bool hasBegun_ = false;
  bool hasEnded_ = false;
  std::optional<std::string> failure_;
};

/// The last line.
std::string closingLine(std::size_t entries, std::uint32_t checksum);

}  // namespace impact::tape
