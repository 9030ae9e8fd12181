/// What passes between the overlay and the page that hosts it.
#pragma once

#include <string>
#include <vector>

#include "analysis/experiment.hpp"

namespace impact::ui {

/// Something that the user asked for, which only the bridge can do.
struct Command {
  /// `pause`, `resume`, `clear`, `hide`, `dock`, `copy`, `verify`, `cancel`, `watch` or `pair`.
  std::string action;
  std::string first;
  std::string second;
  double amount = 0;
};

struct Proof {
  std::string point;
  NameId function = NameId::None;
  double speedup = 0;
  Verdict verdict;
};

struct HostState {
  bool paused = false;
  /// From 0 to 1 while an experiment runs, and otherwise negative.
  float verifying = -1;
  /// Why the latest experiment was refused.
  std::string refusal;
  std::vector<Proof> proofs;

  /// From the browser's pointer events, which know these even when the overlay has no focus.
  bool shiftHeld = false;
  bool doubleClicked = false;
};

}  // namespace impact::ui
