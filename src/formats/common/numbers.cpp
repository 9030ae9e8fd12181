#include "formats/common/numbers.hpp"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <cmath>

namespace impact {
namespace {

/// The year 2096. Sums and differences of two such times still fit.
constexpr std::int64_t kMaxNanoseconds = 4'000'000'000'000'000'000;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names
struct NumberTaker : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, NumberTaker> {
  double value = 0;

  static bool Default() { return false; }
  bool Double(double number) { return std::isfinite(value = number); }
  bool Int(int number) { return Double(number); }
  bool Uint(unsigned number) { return Double(number); }
  bool Int64(std::int64_t number) { return Double(static_cast<double>(number)); }
  bool Uint64(std::uint64_t number) { return Double(static_cast<double>(number)); }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

std::optional<double> parseNumber(std::string_view text) {
  constexpr std::size_t kExactDigits = 15;
  double whole = 0;
  std::size_t digits = 0;
  for (; digits < text.size() && digits < kExactDigits && isDigit(text[digits]); ++digits)
    whole = (whole * 10) + (text[digits] - '0');
  if (digits == text.size()) return digits > 0 ? std::optional(whole) : std::nullopt;

  rapidjson::MemoryStream stream(text.data(), text.size());
  NumberTaker taker;
  if (rapidjson::Reader().Parse(stream, taker).IsError() || stream.Tell() != text.size()) return std::nullopt;
  return taker.value;
}

std::optional<std::int64_t> parseMicroseconds(std::string_view text) {
  const bool negative = text.starts_with('-');
  std::int64_t value = 0;
  std::size_t at = negative ? 1 : 0;
  for (; at < text.size() && isDigit(text[at]); ++at) {
    value = (value * 10) + (text[at] - '0');
    if (value > kMaxNanoseconds / 1000) return std::nullopt;
  }
  const bool hasDigits = at > (negative ? 1U : 0U);
  value *= 1000;
  if (at < text.size() && text[at] == '.') {
    // The fourth decimal only rounds.
    ++at;
    for (std::int64_t worth = 100; at < text.size() && isDigit(text[at]); ++at, worth = worth > 0 ? worth / 10 : -1) {
      value += worth > 0 ? worth * (text[at] - '0') : static_cast<int>(worth == 0 && text[at] >= '5');
    }
  }
  if (hasDigits && at == text.size()) return negative ? -value : value;

  const std::optional<double> number = parseNumber(text);
  if (!number || std::abs(*number) > static_cast<double>(kMaxNanoseconds) / 1000) return std::nullopt;
  return std::llround(*number * 1000);
}

}  // namespace impact
