/// What passes between the overlay and the page that hosts it.
#pragma once

#include <string>
#include <vector>

#include "protocol/overlay.hpp"
#include "workspace/workspace.hpp"

namespace impact::ui {

struct HostState : Status, Documents {
  /// The latest answer to `ReadSource`, and how many there have been.
  Listing listing;
  int listings = 0;

  /// By how much two fingers have moved apart since the last frame.
  double pinch = 1;
  /// From the browser's pointer events, which know these even when the overlay has no focus.
  bool shiftHeld = false;
  bool doubleClicked = false;
};

}  // namespace impact::ui
