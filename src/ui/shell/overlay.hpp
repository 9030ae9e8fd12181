#pragma once

#include "ui/panels/compare_panel.hpp"
#include "ui/panels/coz_panel.hpp"
#include "ui/panels/findings_panel.hpp"
#include "ui/panels/flame_graph_panel.hpp"
#include "ui/panels/functions_panel.hpp"
#include "ui/panels/impact_panel.hpp"
#include "ui/panels/source_panel.hpp"
#include "ui/panels/timeline_panel.hpp"
#include "ui/shell/file_menu.hpp"
#include "ui/shell/tabs.hpp"

namespace impact::ui {

/// The overlay's one window: its bars, and the chosen panel.
class Overlay {
 public:
  void draw(Painter& painter, Analysis& analysis, const HostState& host, Deadline& deadline);
  /// Forgets all that was about another profile.
  void startOver(const Profile& profile, bool isFile);

  View view;
  bool dark = true;
  /// The part of the title bar that drags the window, from its left edge.
  ImVec2 grip;

 private:
  void titleBar(Context& context);
  void layoutMenu(Painter& painter, const HostState& host);
  void selectionBar(Context& context);
  void shortcuts();
  void panel(Context& context, std::span<const std::string> warnings);
  void withLatestFlames(Context& context, void (*drawPanel)(Context&));

  Tabs tabs_;
  TimelinePanel timeline_;
  /// The small one that goes with Findings and Impact.
  TimelinePanel latest_;
  FlameGraphPanel flames_;
  FunctionsPanel functions_;
  SourcePanel source_;
  ComparePanel compare_;
  CozPanel coz_;
  FileMenu files_;
};

}  // namespace impact::ui
