#pragma once

#include <optional>

#include "analysis/analysis.hpp"
#include "protocol/overlay.hpp"

namespace impact::ui {

/// All that is being looked at. Every panel follows it, and links and saved pages carry it.
struct View {
  Panel panel = Panel::Findings;
  Selection selection;
  /// A function, module, phase or wait, and those that are sped up together with it.
  NameId target = NameId::None;
  std::vector<NameId> together;
  /// The action that Findings leads with, and the id of the finding that is open. By default, the first of each.
  std::string action;
  std::string finding;
  /// The slider's step on the curves, and the time that they speed up.
  int step = kCurveSteps / 2;
  Basis basis = Basis::Total;
  /// A time that the timeline should show next.
  std::optional<Interval> reveal;

  void showInTimeline(Interval time) {
    reveal = time;
    panel = Panel::Timeline;
  }
  void choose(NameId name) {
    target = name;
    together.clear();
  }

  /// It may come from a link, so names that the profile does not have are left out.
  static View of(const Chosen& chosen, const Profile& profile);
  [[nodiscard]] Chosen named(const Profile& profile) const;
};

}  // namespace impact::ui
