/// From the timed pairs of a fix to what it saves.
#pragma once

#include "advice/suspect.hpp"

namespace impact {

void addTrial(Suspect& suspect, const Proof& proof);

/// The shares that all of a suspect's pairs saved.
Savings savingsOf(SavingsReplay& replay, const Profile& profile, const Suspect& suspect);

/// Half the width of the 95% interval of the gain, from how its rounds differ.
double marginOf(SavingsReplay& replay, const Profile& profile, const Suspect& suspect);

}  // namespace impact
