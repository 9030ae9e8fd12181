#pragma once

#include "ui/widgets/context.hpp"

namespace impact::ui {

/// The first screen: what is wasted, the evidence, the change, and what that gains.
void drawFindingsPanel(Context& context);

}  // namespace impact::ui
