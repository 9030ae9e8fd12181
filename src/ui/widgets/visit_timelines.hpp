#pragma once

#include "ui/widgets/context.hpp"

namespace impact::ui {

inline constexpr float kVisitTimelinesHeight = 92;

/// One visit as it was recorded, above the same visit replayed with `target` faster.
void drawVisitTimelines(Context& context, Impact& impact, const Visit& visit, NameId target, double speedup,
                        ImU32 color);

}  // namespace impact::ui
