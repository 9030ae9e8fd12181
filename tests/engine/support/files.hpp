/// Reads and writes whole files, and tells what a profile holds in a line of text.
#pragma once

#include <catch2/matchers/catch_matchers_string.hpp>

#include "report/exports.hpp"
#include "support/recording.hpp"

namespace impact::test {

using Catch::Matchers::ContainsSubstring;

/// From tests/files.
std::string fixture(const std::string& name);
/// It is fed in pieces of this many bytes.
Profile opened(std::string_view bytes, std::size_t piece = 7);
std::string refusal(std::string_view bytes);
std::string written(DataFormat format, const Profile& profile);

/// "a 1, a;b 2.5": each stack in time order, with its self time in `unit`.
std::string stacksOf(const Profile& profile, std::size_t realm = 1, Time unit = kMicrosecond);
std::string problemsOf(const Profile& profile);

}  // namespace impact::test
