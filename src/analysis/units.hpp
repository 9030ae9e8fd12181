/// Numbers as people read them, with their units.
#pragma once

#include <string>

#include "profile/time.hpp"

namespace impact {

/// "840 µs", "4.2 ms", "44 ms", "1.25 s".
std::string formatTime(Time time);
/// "4.2%", "44%".
std::string formatShare(double share);
/// "1,234,567".
std::string formatCount(std::int64_t count);
std::string formatBytes(double bytes);
/// "2× faster", "free" at a speedup of 1.
std::string formatSpeedup(double speedup);

}  // namespace impact
