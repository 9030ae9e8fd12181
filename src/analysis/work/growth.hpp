#pragma once

#include "analysis/work/trials.hpp"

namespace impact {

/// How each action grows, from trials that have all been played.
std::vector<Growth> growthsOf(const Trials& trials);

}  // namespace impact
