/// What a file may hold. The limit on its size is in the bridge, which decompresses it.
#pragma once

#include <cstddef>
#include <string>

namespace impact::limits {

inline constexpr std::size_t kDepth = 250'000;
inline constexpr std::size_t kSpans = 25'000'000;
inline constexpr std::size_t kEvents = 6'000'000;
inline constexpr std::size_t kNames = 2'000'000;
inline constexpr std::size_t kThreads = 10'000;
inline constexpr std::size_t kLineBytes = std::size_t{64} << 20U;

inline std::string tooDeep() { return "It has a stack more than 250,000 frames deep, which is the limit."; }
inline std::string tooManySpans() { return "It has more than 25 million spans or samples, which is the limit."; }
inline std::string tooManyEvents() {
  return "It has more than 6 million marks, intervals and counter values, which is the limit.";
}
inline std::string tooManyNames() { return "It has more than 2 million different names, which is the limit."; }
inline std::string tooManyThreads() { return "It has more than 10,000 threads, which is the limit."; }
inline std::string tooLong() { return "It covers more than 52 days, which is the limit."; }

}  // namespace impact::limits
