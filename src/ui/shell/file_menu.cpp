#include "ui/shell/file_menu.hpp"

#include <fmt/format.h>

namespace impact::ui {
namespace {

/// After this much more has been recorded, undoing Clear is only in the menu.
constexpr Time kUndoInView = 10 * kSecond;

}  // namespace

void FileMenu::draw(Context& context) {
  if (!ImGui::BeginPopup(kPopup)) return;
  Painter::closeOnEscape();
  Painter& painter = context.painter;
  const auto item = [&](const char* label, const Command& command, const char* help, bool isPossible = true) {
    ImGui::BeginDisabled(!isPossible);
    if (painter.selectable(label, false)) painter.send(command);
    ImGui::EndDisabled();
    painter.explain(help);
  };
  item("Open…", command::Open{OpenAs::Profile},
       "A saved profile, a trace, a .cpuprofile, speedscope, collapsed stacks or Coz. Or drop one here.");
  if (context.host.canUndoClear) item("Bring back what was cleared", command::UndoClear{}, "And keep what came since");
  const Profile& profile = context.profile();
  const bool hasWork = profile.hasWork();
  item("Save", command::Save{DataFormat::ElmImpact}, "Everything, causes included", hasWork);
  item("Save as a web page", command::SavePage{}, "One file that opens from disk, with nothing to install", hasWork);
  if (!context.host.standalone) {
    item("Save a tape", command::SaveTape{},
         context.host.canTape ? "All that has entered the app since it started, for `elm-impact check` and `fix`. It "
                                "holds the app's data."
                              : "This page has no tape that would play. ElmImpact.tape() says why.",
         context.host.canTape);
  }
  item("Copy a link", command::CopyLink{},
       context.host.canLink ? "The profile travels in the link itself. Nothing is uploaded."
                            : "Give the tag a data-viewer with the address of a hosted viewer",
       context.host.canLink && hasWork);
  ImGui::Separator();
  item("Export Trace Event JSON", command::Save{DataFormat::Trace}, "For Perfetto and the browser's DevTools", hasWork);
  item("Export speedscope", command::Save{DataFormat::Speedscope}, "For speedscope", hasWork);
  item("Export collapsed stacks", command::Save{DataFormat::Collapsed}, "For flamegraph.pl", hasWork);
  item("Export Coz", command::Save{DataFormat::Coz}, "The impact curves, as experiments",
       !profile.tasks.empty() || !profile.cozExperiments.empty());
  ImGui::Separator();
  item("Pin as the baseline", command::Pin{}, "To compare with. It outlasts a reload.", hasWork);
  item("Open a baseline…", command::Open{OpenAs::Baseline}, "To compare with");
  ImGui::Separator();
  item("Merge a file…", command::Open{OpenAs::Merge, offset_},
       "Add a back end's trace or another profile as more tracks");
  painter.field("Offset in ms (optional)", offset_, painter.px(180));
  const Time start = context.host.merged.empty() ? profile.window.start : context.host.mergeStart;
  painter.pushFont(Font::Small);
  painter.paragraph(
      fmt::format("It counts from this profile's start, at {:.3f} s on the timeline. Without it, wall time is used.",
                  ratio(start, kSecond)),
      context.theme().muted, painter.px(200));
  ImGui::PopFont();
  for (const std::string& name : context.host.merged) {
    item(("Move " + name + " to that offset").c_str(), command::MoveMerged{name, offset_}, "Without one, by wall time");
    item(("Remove " + name).c_str(), command::Unmerge{name}, "Take its tracks out again");
  }
  ImGui::EndPopup();
}

void FileMenu::drawNotice(Context& context) {
  Painter& painter = context.painter;
  const HostState& host = context.host;
  if (host.notice.empty()) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width =
      std::min({screen.x - painter.px(24), painter.px(520), Painter::widthOf(host.notice) + painter.px(110)});
  ImGui::SetNextWindowPos({screen.x / 2, screen.y - painter.px(12)}, ImGuiCond_Always, {0.5F, 1});
  ImGui::SetNextWindowSize({width, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, painter.px(6));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, painter.px(1));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, context.theme().panel);
  ImGui::PushStyleColor(ImGuiCol_Border, context.theme().orange);
  ImGui::Begin("notice", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleColor(2);
  ImGui::PopStyleVar(2);
  const bool isBusy = host.progress >= 0;
  if (!isBusy || host.canCancel) {
    if (painter.button(isBusy ? "Cancel" : "OK"))
      painter.send(isBusy ? Command(command::CancelOpen{}) : command::DismissNotice{});
    ImGui::SameLine();
  }
  painter.paragraph(host.notice);
  if (isBusy) ImGui::ProgressBar(static_cast<float>(host.progress), {-1, painter.px(4)}, "");
  ImGui::End();
}

void FileMenu::drawOffers(Context& context) {
  Painter& painter = context.painter;
  const HostState& host = context.host;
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
