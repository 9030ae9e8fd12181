/// Numbers as people read them, with their units.
#pragma once

#include <string>
#include <string_view>

#include "base/time.hpp"

namespace impact {

/// "840 µs", "4.2 ms", "44 ms", "1.25 s".
std::string formatTime(Time time);
/// In the unit of the time that it belongs to: "0.7 ms" beside 44 ms.
std::string formatMargin(Time margin, Time of);
/// "0.25", "59.9", "1,234".
std::string formatNumber(double number);
/// "4.2%", "44%".
std::string formatShare(double share);
/// "1,234,567".
std::string formatCount(std::int64_t count);
/// "1 call", "2,000 calls".
std::string counted(std::int64_t count, std::string_view noun);
std::string formatBytes(double bytes);
/// "2× faster", "free" at a speedup of 1.
std::string formatSpeedup(double speedup);

}  // namespace impact
