#include "ui/file_menu.hpp"

namespace impact::ui {

void FileMenu::draw(Frame& frame) {
  if (!ImGui::BeginPopup(kPopup)) return;
  Painter& painter = frame.painter;
  const auto item = [&](const char* label, const Command& command, const char* help) {
    if (painter.selectable(label, false)) painter.commands.push_back(command);
    painter.explain(help);
  };
  item("Open…", {"open", "show"},
       "A saved profile, a trace, a .cpuprofile, speedscope, collapsed stacks or Coz. Or drop one here.");
  item("Save", {"export", "elm-impact"}, "Everything, causes included");
  item("Save as a web page", {"export", "html"}, "One file that opens from disk, with nothing to install");
  ImGui::BeginDisabled(!frame.host.canLink);
  item("Copy a link", {"link"},
       frame.host.canLink ? "The profile travels in the link itself. Nothing is uploaded."
                          : "Give the tag a data-viewer with the address of a hosted viewer");
  ImGui::EndDisabled();
  ImGui::Separator();
  item("Export Trace Event JSON", {"export", "trace"}, "For Perfetto and the browser's DevTools");
  item("Export speedscope", {"export", "speedscope"}, "For speedscope");
  item("Export collapsed stacks", {"export", "collapsed"}, "For flamegraph.pl");
  item("Export Coz", {"export", "coz"}, "The impact curves, as experiments");
  ImGui::Separator();
  item("Pin as the baseline", {"pin"}, "To compare with. It outlasts a reload.");
  item("Open a baseline…", {"open", "baseline"}, "To compare with");
  ImGui::Separator();
  item("Merge a file…", {"open", "merge", offset_}, "Add a back end's trace or another profile as more tracks");
  painter.searchBox("Offset in ms (optional)", offset_, painter.px(180));
  painter.explain("How long after this profile the merged one begins. Without it, they are placed by wall time.");
  ImGui::EndPopup();
}

void FileMenu::drawStatus(Frame& frame) {
  Painter& painter = frame.painter;
  const HostState& host = frame.host;
  if (host.progress >= 0) {
    painter.muted(host.notice);
    ImGui::ProgressBar(host.progress, {-1, painter.px(4)}, "");
  } else if (!host.notice.empty()) {
    if (painter.button("OK")) painter.commands.push_back({"dismiss"});
    ImGui::SameLine();
    painter.paragraph(host.notice, frame.theme().orange);
  }
  if (host.offer.empty()) return;
  if (painter.button("Compare with it", true)) {
    painter.commands.push_back({"accept"});
    frame.view.tab = Tab::Compare;
  }
  if (painter.flowButton("No")) painter.commands.push_back({"decline"});
  ImGui::SameLine();
  painter.paragraph(host.offer, frame.theme().muted);
}

}  // namespace impact::ui
