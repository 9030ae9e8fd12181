/// The panels that keep no state of their own. Each has a source file.
#pragma once

#include <span>

#include "ui/widgets/context.hpp"

namespace impact::ui {

void drawGrowthPanel(Context& context);
void drawMessagesPanel(Context& context);
void drawLazyPanel(Context& context);
void drawTrafficPanel(Context& context);
void drawWarningsPanel(Painter& painter, std::span<const std::string> warnings);
void drawHelpPanel(Painter& painter);

}  // namespace impact::ui
