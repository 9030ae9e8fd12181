#include "ui/shell/file_menu.hpp"

namespace impact::ui {
namespace {

/// After this much more has been recorded, undoing Clear is only in the menu.
constexpr Time kUndoInView = 10 * kSecond;

}  // namespace

void FileMenu::draw(Context& context) {
  if (!ImGui::BeginPopup(kPopup)) return;
  Painter::closeOnEscape();
  Painter& painter = context.painter;
  const auto item = [&](const char* label, const Command& command, const char* help) {
    if (painter.selectable(label, false)) painter.send(command);
    painter.explain(help);
  };
  item("Open…", command::Open{OpenAs::Profile},
       "A saved profile, a trace, a .cpuprofile, speedscope, collapsed stacks or Coz. Or drop one here.");
  if (context.host.canUndoClear) item("Bring back what was cleared", command::UndoClear{}, "And keep what came since");
  item("Save", command::Save{DataFormat::ElmImpact}, "Everything, causes included");
  item("Save as a web page", command::SavePage{}, "One file that opens from disk, with nothing to install");
  if (!context.host.standalone) {
    item("Save a tape", command::SaveTape{},
         "All that has entered the app since it started, for `elm-impact check` and `fix`. It holds the app's data.");
  }
  ImGui::BeginDisabled(!context.host.canLink);
  item("Copy a link", command::CopyLink{},
       context.host.canLink ? "The profile travels in the link itself. Nothing is uploaded."
                            : "Give the tag a data-viewer with the address of a hosted viewer");
  ImGui::EndDisabled();
  ImGui::Separator();
  item("Export Trace Event JSON", command::Save{DataFormat::Trace}, "For Perfetto and the browser's DevTools");
  item("Export speedscope", command::Save{DataFormat::Speedscope}, "For speedscope");
  item("Export collapsed stacks", command::Save{DataFormat::Collapsed}, "For flamegraph.pl");
  item("Export Coz", command::Save{DataFormat::Coz}, "The impact curves, as experiments");
  ImGui::Separator();
  item("Pin as the baseline", command::Pin{}, "To compare with. It outlasts a reload.");
  item("Open a baseline…", command::Open{OpenAs::Baseline}, "To compare with");
  ImGui::Separator();
  item("Merge a file…", command::Open{OpenAs::Merge, offset_},
       "Add a back end's trace or another profile as more tracks");
  painter.searchBox("Offset in ms (optional)", offset_, painter.px(180));
  painter.explain("How long after this profile the merged one begins. Without it, they are placed by wall time.");
  for (const std::string& name : context.host.merged) {
    item(("Move " + name + " to that offset").c_str(), command::MoveMerged{name, offset_}, "Without one, by wall time");
    item(("Remove " + name).c_str(), command::Unmerge{name}, "Take its tracks out again");
  }
  ImGui::EndPopup();
}

void FileMenu::drawStatus(Context& context) {
  Painter& painter = context.painter;
  const HostState& host = context.host;
  if (host.progress >= 0) {
    if (host.canCancel) {
      if (painter.button("Cancel")) painter.send(command::CancelOpen{});
      ImGui::SameLine();
    }
    painter.muted(host.notice);
    ImGui::ProgressBar(static_cast<float>(host.progress), {-1, painter.px(4)}, "");
  } else if (!host.notice.empty()) {
    if (painter.button("OK")) painter.send(command::DismissNotice{});
    ImGui::SameLine();
    painter.paragraph(host.notice, context.theme().orange);
  }
  if (host.canUndoClear && host.file == nullptr && context.profile().window.length() < kUndoInView) {
    if (painter.button("Undo Clear")) painter.send(command::UndoClear{});
    painter.explain("Bring back what was recorded before, and keep what has been since");
  }
  if (host.offer.empty()) return;
  if (painter.button("Compare with it", true)) {
    painter.send(command::AcceptBaseline{});
    context.view.panel = Panel::Compare;
  }
  if (painter.flowButton("No")) painter.send(command::DeclineBaseline{});
  ImGui::SameLine();
  painter.paragraph(host.offer, context.theme().muted);
}

}  // namespace impact::ui
