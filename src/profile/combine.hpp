#pragma once

#include "profile/profile.hpp"

namespace impact {

/// Adds a recording of another process or page, whole and placed by wall time. Its first realm is named `title`.
/// Points of one name become one point. `profile` must have no imports.
void combine(Profile& profile, Profile other, const std::string& title);

/// The same profile in far fewer bytes. Within each phase, equal stacks are put together, which keeps every total but
/// not the order in the timeline. Names that nothing uses are left out.
Profile condensed(Profile profile);

}  // namespace impact
