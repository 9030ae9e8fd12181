/// Plain text for the command line.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.hpp"

namespace impact::terminal {

using Lines = std::vector<std::string>;
using Rows = std::vector<std::vector<std::string>>;

/// The last column of a table is cut to this many letters.
inline constexpr std::size_t kMaxNameWidth = 80;

/// Three digits, or all those of the whole part: "51.9 ms", "1,250 ms". A profile of counts has no unit.
std::string amount(const Profile& profile, double length);
/// "12.5%".
std::string percent(double share);
/// The last column is a name, and the others are aligned to the right.
Lines table(const Rows& rows);
void append(Lines& lines, const Lines& more);
/// Control characters are replaced, so that a name from a file cannot steer the terminal.
std::string joined(const Lines& lines);

}  // namespace impact::terminal
