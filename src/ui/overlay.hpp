#pragma once

#include "ui/compare_panel.hpp"
#include "ui/file_menu.hpp"
#include "ui/flame_graph_panel.hpp"
#include "ui/functions_panel.hpp"
#include "ui/impact_panel.hpp"
#include "ui/measured_panel.hpp"
#include "ui/timeline_panel.hpp"

namespace impact::ui {

/// The overlay's one window: its bars, and the chosen panel.
class Overlay {
 public:
  void draw(Painter& painter, Analysis& analysis, const HostState& host, Deadline& deadline);
  /// Forgets all that was about another profile.
  void startOver(const Profile& profile);

  View view;
  bool dark = true;
  /// The part of the title bar that drags the window, from its left edge.
  ImVec2 grip;

 private:
  void titleBar(Frame& frame);
  void layoutMenu(Painter& painter, bool docks);
  void tabs(Painter& painter, std::size_t warnings);
  void selectionBar(Frame& frame);
  void shortcuts();
  void panel(Frame& frame, std::span<const std::string> warnings);
  void impactWithFlames(Frame& frame);

  ImpactPanel impact_;
  TimelinePanel timeline_;
  FlameGraphPanel flames_;
  FunctionsPanel functions_;
  ComparePanel compare_;
  MeasuredPanel measured_;
  FileMenu files_;
  bool wasTyping_ = false;
};

}  // namespace impact::ui
