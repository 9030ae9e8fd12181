/// What a comparison means, in plain sentences.
#pragma once

#include "analysis/compare/diff.hpp"

namespace impact {

/// "Typed takes 31 ms instead of 44 ms: 30% faster."
std::string changeSentence(const Profile& profile, const Comparison& comparison);
std::string hindsightSentence(const Hindsight& hindsight);
/// "+12%", "new", "gone".
std::string formatChange(const Change& change);

/// `same`, `slower` or `faster`.
std::string_view verdictOf(const Change& change);

}  // namespace impact
