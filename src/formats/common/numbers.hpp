#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace impact {

/// A finite decimal number, with nothing around it.
std::optional<double> parseNumber(std::string_view text);

/// Microseconds as whole nanoseconds, digit by digit: a double would blur a time since 1970.
std::optional<std::int64_t> parseMicroseconds(std::string_view text);

}  // namespace impact
