/// What passes between the overlay and the page that hosts it.
#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "protocol/overlay.hpp"

namespace impact::ui {

struct HostState : Status {
  /// The opened file and the baseline, if any, and how often each has changed.
  const Document* file = nullptr;
  Document* baseline = nullptr;
  int documents = 0;
  int baselines = 0;

  /// The files that are merged into what is shown.
  std::vector<std::string> merged;
  bool canUndoClear = false;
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
