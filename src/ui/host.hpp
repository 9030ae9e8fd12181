/// What passes between the overlay and the page that hosts it.
#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "analysis/experiment.hpp"

namespace impact::ui {

/// Something that the user asked for, which only the bridge can do.
struct Command {
  /// `dock` and `copy` are obeyed in `overlay/overlay.ts`, and the rest in `overlay/commands.ts`.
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

/// What the bridge tells before each frame.
struct Status {
  bool paused = false;
  /// From 0 to 1 while an experiment runs, and otherwise negative.
  float verifying = -1;
  /// Why the latest experiment was refused.
  std::string refusal;
  /// From 0 to 1 while a file is read or written, and otherwise negative.
  float progress = -1;
  /// What is being done, or how the latest thing went.
  std::string notice;
  /// A baseline that the user may take.
  std::string offer;
  bool canLink = false;
  /// Whether this is the viewer, which has no app and no page around it.
  bool standalone = false;
};

struct HostState : Status {
  std::vector<Proof> proofs;
  /// The opened file and the baseline, if any, and how often each has changed.
  const Document* file = nullptr;
  Document* baseline = nullptr;
  int documents = 0;
  int baselines = 0;

  /// From the browser's pointer events, which know these even when the overlay has no focus.
  bool shiftHeld = false;
  bool doubleClicked = false;
};

}  // namespace impact::ui
