#pragma once

#include "ui/widgets/context.hpp"

namespace impact::ui {

/// The actions that people waited for, with the verdict and the bar of the one that `open` names, or else of the first.
/// Returns that one, if there is any.
const Action* drawActionList(Context& context);

/// What the draws of an action did to the DOM, for each view function, if its points have been inspected.
void drawViewWork(Context& context, const Action& action);

}  // namespace impact::ui
