#pragma once

#include <array>
#include <string_view>

#include "protocol/ring.hpp"

namespace impact {

/// The `cat` of our own spans in a trace, for each kind of name. `kSampledCategory` may follow.
inline constexpr std::array<std::string_view, kNameKindCount> kTraceCategories{
    "elm.function", "elm.library", "elm.kernel", "elm.phase", "elm.message",
    "elm.module",   "elm.wait",    "elm.port",   "elm.label"};
inline constexpr std::string_view kSampledCategory = ",sampled";
/// A key of `otherData`: the microseconds since 1970 at time 0, as a string.
inline constexpr std::string_view kTimeOriginKey = "timeOriginMicroseconds";

}  // namespace impact
