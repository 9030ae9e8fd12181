#include "ui/overlay.hpp"

#include <fmt/format.h>

#include "analysis/units.hpp"
#include "analysis/warnings.hpp"
#include "ui/simple_panels.hpp"

namespace impact::ui {
namespace {

constexpr std::array kTabs{"Impact", "Timeline", "Flame graph", "Functions", "Messages",
                           "Lazy",   "Traffic",  "Compare",     "Warnings"};

/// A child window that pads its contents.
void beginPane(const char* id, ImVec2 size, ImGuiWindowFlags flags = 0) {
  ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding, flags);
}

constexpr ImGuiWindowFlags kFixedPane = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

}  // namespace

void Overlay::draw(Painter& painter, Analysis& analysis, const HostState& host, Deadline& deadline) {
  Frame frame{painter, view, analysis, deadline, host};
  const std::vector<std::string> warnings = warningsFor(analysis.profile(), analysis.functions({}, deadline));
  shortcuts();

  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("overlay", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | kFixedPane);
  ImGui::PopStyleVar();
  painter.pushFont(Font::Regular);

  ImGui::PushStyleColor(ImGuiCol_ChildBg, painter.theme->panel);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, 0);
  ImGui::BeginChild("bars", {0, 0}, ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_AutoResizeY, kFixedPane);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  titleBar(frame);
  tabs(painter, warnings.size());
  if (!frame.analysis.points().all().empty() || view.selection != Selection{} || view.target != NameId::None)
    selectionBar(frame);
  FileMenu::drawStatus(frame);
  ImGui::EndChild();
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
  panel(frame, warnings);

  ImGui::PopFont();
  ImGui::End();
}

void Overlay::startOver(const Profile& profile) {
  Overlay fresh;
  fresh.dark = dark;
  fresh.view.tab = view.tab;
  // A file without causes has nothing for most panels, and a Coz file has only curves.
  if (!profile.trials.empty()) {
    fresh.view.tab = Tab::Impact;
  } else if (profile.tasks.empty() && !profile.threads.empty() && view.tab != Tab::Compare) {
    fresh.view.tab = profile.conditions.perCount > 0 ? Tab::Flames : Tab::Timeline;
  }
  *this = std::move(fresh);
}

void Overlay::titleBar(Frame& frame) {
  Painter& painter = frame.painter;
  const Profile& profile = frame.profile();
  const HostState& host = frame.host;
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  ImGui::AlignTextToFramePadding();
  painter.heading("elm-impact");
  const Box name{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};

  std::vector<std::pair<const char*, const char*>> buttons{{"File", nullptr}};
  if (host.file == nullptr && !host.standalone) {
    buttons.insert(buttons.end(),
                   {host.paused ? std::pair("Resume", "resume") : std::pair("Pause", "pause"), {"Clear", "clear"}});
  } else if (!host.standalone) {
    buttons.emplace_back("Back to the app", "close");
  }
  buttons.insert(buttons.end(), {{"Layout", nullptr}, {"?", nullptr}});
  if (!host.standalone) buttons.emplace_back("×", "hide");
  float left = right + ImGui::GetStyle().ItemSpacing.x;
  for (const auto& [label, action] : buttons) {
    left -= Painter::widthOf(label) + (2 * ImGui::GetStyle().FramePadding.x) + ImGui::GetStyle().ItemSpacing.x;
  }
  grip = {left - painter.px(4), name.max.y + painter.px(5)};

  const bool amiss = host.file == nullptr && (profile.evicted || host.paused);
  std::string state = profile.conditions.capture == Capture::Sampled ? "recording, sampled" : "recording, polled";
  if (amiss) state = host.paused ? "paused" : "oldest data dropped";
  if (host.file != nullptr || host.standalone) state = host.file != nullptr ? host.file->title : "viewer";
  painter.label({{name.max.x + painter.px(8), name.min.y}, {grip.x, name.max.y}}, state,
                amiss ? frame.theme().orange : frame.theme().muted);

  for (const auto& [text, action] : buttons) {
    const std::string_view label = text;
    ImGui::SameLine(std::exchange(left, 0));
    const bool pressed = painter.button(label, label == "?" && view.tab == Tab::Help);
    if (label == "Clear")
      painter.explain("Forget the " + formatBytes(static_cast<double>(profile.bytes())) + " recorded so far");
    if (pressed && action != nullptr) painter.commands.push_back({action});
    if (pressed && label == "File") ImGui::OpenPopup(FileMenu::kPopup);
    if (pressed && label == "Layout") ImGui::OpenPopup("layout");
    if (pressed && label == "?") view.tab = view.tab == Tab::Help ? Tab::Impact : Tab::Help;
  }
  // Under the buttons, rather than over them at the mouse.
  const ImVec2 corner{right, ImGui::GetItemRectMax().y + painter.px(4)};
  const auto placeMenu = [&] {
    ImGui::SetNextWindowPos(corner, ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {right, ImGui::GetIO().DisplaySize.y - corner.y});
  };
  placeMenu();
  files_.draw(frame);
  placeMenu();
  layoutMenu(painter, !host.standalone);
}

void Overlay::layoutMenu(Painter& painter, bool docks) {
  if (!ImGui::BeginPopup("layout")) return;
  for (const char* edge : {"right", "left", "bottom", "top"}) {
    if (docks && painter.selectable(fmt::format("Dock {}", edge), false)) painter.commands.push_back({"dock", edge});
  }
  if (docks && painter.selectable("Float", false)) painter.commands.push_back({"dock", "float"});
  if (painter.selectable(dark ? "Light theme" : "Dark theme", false)) dark = !dark;
  ImGui::EndPopup();
}

void Overlay::tabs(Painter& painter, std::size_t warnings) {
  ImGui::PushStyleColor(ImGuiCol_Button, ImU32{0});
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, 0);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, painter.px(6));
  for (std::size_t i = 0; i < kTabs.size(); ++i) {
    const auto tab = static_cast<Tab>(i);
    const bool warns = tab == Tab::Warnings && warnings > 0;
    const std::string label = warns ? fmt::format("Warnings ({})", warnings) : kTabs.at(i);
    if (warns) ImGui::PushStyleColor(ImGuiCol_Button, withAlpha(painter.theme->orange, 0.25F));
    if (i == 0 ? painter.button(label, view.tab == tab) : painter.flowButton(label, view.tab == tab)) view.tab = tab;
    if (warns) ImGui::PopStyleColor();
  }
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
}

void Overlay::selectionBar(Frame& frame) {
  Painter& painter = frame.painter;
  Selection& selection = view.selection;
  const Point* automatic = view.tab == Tab::Impact ? frame.point() : nullptr;
  const std::string everything = automatic != nullptr ? "Most costly: " + automatic->name : "All messages";
  const std::string& chosen = selection.point.empty() ? everything : selection.point;

  ImGui::SetNextItemWidth(painter.px(210));
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const Box preview{at + ImVec2(ImGui::GetStyle().FramePadding.x, 0),
                    at + ImVec2(painter.px(186), ImGui::GetFrameHeight())};
  if (ImGui::BeginCombo("##point", "", ImGuiComboFlags_HeightLarge)) {
    if (painter.selectable("All messages", selection.point.empty())) selection.point.clear();
    for (const Point& point : frame.analysis.points().all()) {
      if (painter.selectable(point.name, point.name == selection.point)) selection.point = point.name;
    }
    ImGui::EndCombo();
  }
  painter.label(preview, chosen, frame.theme().text);

  if (selection.range != kAllTime &&
      painter.flowButton("Range of " + formatAmount(frame.profile(), selection.range.length()) + "  ×", true)) {
    selection.range = kAllTime;
  }
  if (view.target != NameId::None && painter.flowButton(frame.profile().text(view.target) + "  ×", true))
    view.target = NameId::None;
  const std::string& source = frame.profile().names[view.target].source;
  if (source.empty()) return;
  if (painter.flowButton(source)) painter.commands.push_back({"edit", source});
  painter.explain("Open it in your editor");
}

void Overlay::shortcuts() {
  const ImGuiIO& io = ImGui::GetIO();
  if (std::exchange(wasTyping_, io.WantTextInput) || io.WantTextInput) return;
  for (const ImWchar letter : io.InputQueueCharacters) {
    if (letter >= '1' && letter < '1' + kTabs.size()) view.tab = static_cast<Tab>(letter - '1');
    if (letter == '?') view.tab = Tab::Help;
  }
  if (!ImGui::IsKeyPressed(ImGuiKey_Escape, false)) return;
  if (view.target != NameId::None) {
    view.target = NameId::None;
  } else if (view.selection.range != kAllTime) {
    view.selection.range = kAllTime;
  } else {
    view.selection.point.clear();
  }
}

void Overlay::panel(Frame& frame, std::span<const std::string> warnings) {
  const Tab tab = view.tab;
  if (frame.host.standalone && frame.host.file == nullptr && tab != Tab::Help) {
    beginPane("welcome", {0, 0});
    if (frame.painter.button("Open a profile…", true)) frame.painter.commands.push_back({"open", "show"});
    frame.painter.empty("Drop a profile here",
                        "One saved by elm-impact, a DevTools or Trace Event file, a .cpuprofile, speedscope, collapsed "
                        "stacks or Coz, gzipped or not. Drop two to compare them. Nothing is uploaded.");
    ImGui::EndChild();
    return;
  }
  if (tab == Tab::Impact && frame.profile().trials.empty()) {
    impactWithFlames(frame);
    return;
  }
  ImGui::PushID(static_cast<int>(tab));
  beginPane("panel", {0, 0}, tab == Tab::Timeline ? kFixedPane : 0);
  switch (tab) {
    case Tab::Timeline: timeline_.draw(frame, false); break;
    case Tab::Flames: flames_.draw(frame); break;
    case Tab::Functions: functions_.draw(frame); break;
    case Tab::Messages: drawMessagesPanel(frame); break;
    case Tab::Lazy: drawLazyPanel(frame); break;
    case Tab::Traffic: drawTrafficPanel(frame); break;
    case Tab::Compare: compare_.draw(frame); break;
    case Tab::Warnings: drawWarningsPanel(frame.painter, warnings); break;
    case Tab::Impact: measured_.draw(frame); break;
    case Tab::Help: drawHelpPanel(frame.painter); break;
  }
  ImGui::EndChild();
  ImGui::PopID();
}

/// The live flame chart goes under the curves in a tall window, and beside them in a wide one.
void Overlay::impactWithFlames(Frame& frame) {
  const Painter& painter = frame.painter;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const bool recorded = !frame.profile().tasks.empty();
  const bool beside = recorded && room.x >= painter.px(1000) && room.y < painter.px(600);
  const bool under = recorded && !beside && room.y >= painter.px(540);
  const float flameHeight = std::floor(std::max(painter.px(130), (room.y - painter.px(440)) * 0.75F));

  beginPane("impact", {beside ? std::floor(room.x * 0.58F) : 0, under ? room.y - flameHeight : 0});
  impact_.draw(frame);
  ImGui::EndChild();
  if (!beside && !under) return;
  if (beside) ImGui::SameLine();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + (beside ? ImVec2(1, room.y) : ImVec2(room.x, 1)),
                                            painter.theme->line);
  beginPane("live", {0, 0}, kFixedPane);
  timeline_.draw(frame, true);
  ImGui::EndChild();
}

}  // namespace impact::ui
