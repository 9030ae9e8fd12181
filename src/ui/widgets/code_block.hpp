/// Draws Elm code.
#pragma once

#include "ui/widgets/painter.hpp"

namespace impact::ui {

/// A unified diff, with what is added in blue and what is removed in orange. Long lines scroll sideways.
void drawPatch(Painter& painter, std::string_view patch);

/// A paragraph whose parts in backticks are set as code.
void drawTextWithCode(Painter& painter, std::string_view text);

}  // namespace impact::ui
