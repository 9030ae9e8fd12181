#pragma once

#include <optional>

#include "analysis/analysis.hpp"
#include "protocol/overlay.hpp"

namespace impact::ui {

/// The part of a flame graph's width that is in view.
struct FlameZoom {
  double from = 0;
  double to = 1;

  bool operator==(const FlameZoom&) const = default;
};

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
  Ranked ranked = Ranked::Functions;
  /// How many times today's data Findings is about.
  double scale = 1;
  /// The time that the timeline shows, unless it follows the app, and one that it should move to.
  std::optional<Interval> zoom;
  std::optional<Interval> reveal;
  /// Of the flame graph, and of the one in Compare.
  FlameZoom flameZoom;
  FlameZoom compareZoom;
  NameId focus = NameId::None;
  std::vector<Switch> switches;

  [[nodiscard]] bool isOn(Switch one) const { return std::ranges::count(switches, one) > 0; }

  void set(Switch one, bool on) {
    std::erase(switches, one);
    if (on) switches.push_back(one);
  }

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
