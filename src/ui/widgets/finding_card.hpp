#pragma once

#include "ui/widgets/context.hpp"

namespace impact::ui {

/// What is wasted and what its fix gains. An `open` one also has its curve, its evidence, its buttons and its patch.
void drawFindingCard(Context& context, const StoredFinding& finding, bool open);

}  // namespace impact::ui
