/// The panels that keep no state of their own. Each has a source file.
#pragma once

#include <span>

#include "ui/panel.hpp"

namespace impact::ui {

void drawMessagesPanel(Frame& frame);
void drawLazyPanel(Frame& frame);
void drawTrafficPanel(Frame& frame);
void drawWarningsPanel(Painter& painter, std::span<const std::string> warnings);
void drawHelpPanel(Painter& painter);

}  // namespace impact::ui
