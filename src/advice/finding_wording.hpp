/// What a finding says of its waste and its fix.
#pragma once

#include "advice/suspect.hpp"

namespace impact {

std::string_view kindOf(const Suspect& suspect);
/// Made of names alone, so the next recording of the same code gives the same.
std::string idOf(const Suspect& suspect);

/// Fills in the title, the evidence, the fix and what that changes.
void word(StoredFinding& finding, const Suspect& suspect, const Located& located, double threadShare);

/// The fix, with what it changes in the app's behaviour.
std::string fixOf(const StoredFinding& finding);

}  // namespace impact
