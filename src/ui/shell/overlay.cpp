#include "ui/shell/overlay.hpp"

#include <fmt/format.h>

#include "advice/warnings.hpp"
#include "base/units.hpp"
#include "ui/panels/simple_panels.hpp"
#include "ui/widgets/fitting.hpp"

namespace impact::ui {
namespace {

/// A child window that pads its contents.
void beginPane(const char* id, ImVec2 size, ImGuiWindowFlags flags = 0) {
  ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding, flags);
}

constexpr ImGuiWindowFlags kFixedPane = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

}  // namespace

void Overlay::draw(Painter& painter, Analysis& analysis, const HostState& host, Deadline& deadline) {
  Context context{painter, view, analysis, deadline, host};
  const std::vector<std::string> warnings = warningsFor(analysis.profile(), analysis.functions({}, deadline));
  shortcuts();
  painter.fields.clear();
  painter.pushFont(Font::Regular);

  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin(
      "overlay", nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus | kFixedPane);
  ImGui::PopStyleVar();

  ImGui::PushStyleColor(ImGuiCol_ChildBg, painter.theme->panel);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, 0);
  ImGui::BeginChild("bars", {0, 0}, ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_AutoResizeY, kFixedPane);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  titleBar(context);
  tabs_.drawHeadings(context, warnings.size());
  painter.pushFont(Font::Small);
  selectionBar(context);
  FileMenu::drawOffers(context);
  ImGui::PopFont();
  ImGui::EndChild();
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
  panel(context, warnings);

  ImGui::End();
  FileMenu::drawNotice(context);
  ImGui::PopFont();
  painter.typed.clear();
}

void Overlay::startOver(const Profile& profile, bool isFile) {
  Overlay fresh;
  fresh.dark = dark;
  fresh.view.panel = view.panel;
  fresh.view.switches = view.switches;
  // A file without causes has nothing for most panels, and a Coz file, or one that was never inspected, has only
  // curves.
  const bool isUninspected = isFile && profile.inspections.empty() && !profile.tasks.empty();
  if (!profile.cozExperiments.empty() || (view.panel == Panel::Findings && isUninspected)) {
    fresh.view.panel = Panel::Impact;
  } else if (profile.tasks.empty() && profile.hasImports() && view.panel != Panel::Compare) {
    fresh.view.panel = profile.conditions.perCount > 0 ? Panel::Flames : Panel::Timeline;
  }
  *this = std::move(fresh);
}

void Overlay::titleBar(Context& context) {
  Painter& painter = context.painter;
  const Profile& profile = context.profile();
  const HostState& host = context.host;
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  ImGui::AlignTextToFramePadding();
  painter.heading("elm-impact");
  const Box name{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};

  std::vector<std::pair<const char*, std::optional<Command>>> buttons{{"File", {}}};
  if (host.file == nullptr && !host.standalone) {
    buttons.emplace_back(host.paused ? "Resume" : "Pause", host.paused ? Command(command::Resume{}) : command::Pause{});
    buttons.emplace_back("Clear", command::Clear{});
  } else if (!host.standalone) {
    buttons.emplace_back("Back to the app", command::CloseFile{});
  }
  buttons.insert(buttons.end(), {{"Layout", {}}, {"?", {}}});
  if (!host.standalone) buttons.emplace_back("×", command::Hide{});
  float left = right + ImGui::GetStyle().ItemSpacing.x;
  for (const auto& [label, action] : buttons) {
    left -= Painter::widthOf(label) + (2 * ImGui::GetStyle().FramePadding.x) + ImGui::GetStyle().ItemSpacing.x;
  }
  grip = {left - painter.px(4), name.max.y + painter.px(5)};

  const bool amiss = host.file == nullptr && (profile.evicted || host.paused);
  std::string state = profile.conditions.capture == Capture::Sampled ? "recording, sampled" : "recording, polled";
  if (!host.tried.empty()) state = "recording, with a fix in force";
  if (amiss) state = host.paused ? "paused" : "oldest data dropped";
  if (host.file != nullptr || host.standalone) state = host.file != nullptr ? host.file->title : "viewer";
  const Box beside{{name.max.x + painter.px(8), name.min.y}, {grip.x, name.max.y}};
  const bool fits = Painter::widthOf(state) <= beside.width();
  const ImU32 ink = amiss ? context.theme().orange : context.theme().muted;
  if (fits) painter.label(beside, state, ink);

  for (const auto& [text, action] : buttons) {
    const std::string_view label = text;
    ImGui::SameLine(std::exchange(left, 0));
    // Clear appears where "Back to the app" was, and a double click on that is not meant for it.
    const bool pressed = painter.button(label, label == "?" && view.panel == Panel::Help) &&
                         (label != "Clear" || ImGui::GetIO().MouseClickedLastCount[ImGuiMouseButton_Left] < 2);
    if (label == "Clear")
      painter.explain("Forget the " + formatBytes(static_cast<double>(profile.bytes())) + " recorded so far");
    if (pressed && action) painter.send(*action);
    if (pressed && label == "File") ImGui::OpenPopup(FileMenu::kPopup);
    if (pressed && label == "Layout") ImGui::OpenPopup("layout");
    if (pressed && label == "?") view.panel = view.panel == Panel::Help ? Panel::Findings : Panel::Help;
  }
  // Under the buttons, rather than over them at the mouse.
  const ImVec2 corner{right, ImGui::GetItemRectMax().y + painter.px(4)};
  const auto placeMenu = [&] {
    ImGui::SetNextWindowPos(corner, ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {right, ImGui::GetIO().DisplaySize.y - corner.y});
  };
  placeMenu();
  files_.draw(context);
  placeMenu();
  layoutMenu(painter, host);
  // That it is recording goes without saying.
  if (!fits && (amiss || host.file != nullptr)) painter.paragraph(state, ink);
}

void Overlay::layoutMenu(Painter& painter, const HostState& host) {
  if (!ImGui::BeginPopup("layout")) return;
  Painter::closeOnEscape();
  const bool docks = !host.standalone;
  for (const Dock edge : {Dock::Right, Dock::Left, Dock::Bottom, Dock::Top}) {
    const bool fits = host.hasRoom || edge == Dock::Bottom || edge == Dock::Top;
    if (docks && fits && painter.selectable(fmt::format("Dock {}", wordOf(edge)), false))
      painter.send(command::Dock{edge});
  }
  if (docks && host.hasRoom && painter.selectable("Float", false)) painter.send(command::Dock{Dock::Float});
  if (docks && host.hasRoom && !host.poppedOut && painter.selectable("A window of its own", false))
    painter.send(command::PopOut{});
  if (painter.selectable(dark ? "Light theme" : "Dark theme", false)) dark = !dark;
  ImGui::EndPopup();
}

void Overlay::selectionBar(Context& context) {
  constexpr float kLeastPicker = 130;
  constexpr float kWidestPicker = 360;
  Painter& painter = context.painter;
  Selection& selection = view.selection;
  const bool hasChoices = Tabs::drawChoices(context);
  if (context.analysis.points().all().empty() && selection == Selection{} && view.target == NameId::None) return;
  const Point* automatic = view.panel == Panel::Impact ? context.point() : nullptr;
  const std::string everything = automatic != nullptr ? "Most costly: " + automatic->name : "All messages";
  const std::string& chosen = selection.point.empty() ? everything : selection.point;
  if (hasChoices) Painter::flow(painter.px(kLeastPicker));
  const float padding = ImGui::GetStyle().FramePadding.x;
  const float around = (2 * padding) + ImGui::GetFrameHeight();
  const float width = std::min({std::max(Painter::widthOf(chosen) + around, painter.px(kLeastPicker)),
                                painter.px(kWidestPicker), ImGui::GetContentRegionAvail().x});
  ImGui::SetNextItemWidth(width);
  const ImVec2 at = ImGui::GetCursorScreenPos() + ImVec2(padding, 0);
  const Box preview{at, at + ImVec2(width - around + 1, ImGui::GetFrameHeight())};
  if (ImGui::BeginCombo("##point", "", ImGuiComboFlags_HeightLarge)) {
    Painter::closeOnEscape();
    if (painter.selectable("All messages", selection.point.empty())) selection.point.clear();
    for (const Point& point : context.analysis.points().all()) {
      if (painter.selectable(point.name, point.name == selection.point)) selection.point = point.name;
    }
    ImGui::EndCombo();
  }
  painter.label(preview, shortened(chosen, preview.width()), context.theme().text);

  if (selection.range != kAllTime &&
      painter.flowButton("Range of " + formatAmount(context.profile(), selection.range.length()) + "  ×", true)) {
    selection.range = kAllTime;
  }
  if (view.target != NameId::None && painter.flowButton(context.profile().text(view.target) + "  ×", true))
    view.choose(NameId::None);
  if (const std::string& source = context.profile().names[view.target].source; !source.empty()) context.place(source);
}

void Overlay::shortcuts() {
  for (const ImWchar letter : ImGui::GetIO().InputQueueCharacters) {
    if (letter >= '1' && letter < '1' + Tabs::kHeadingCount) tabs_.go(view, letter - '1');
    if (letter == '?') view.panel = Panel::Help;
  }
  if (!ImGui::IsKeyPressed(ImGuiKey_Escape, false) || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  if (view.target != NameId::None) {
    view.choose(NameId::None);
  } else if (view.selection.range != kAllTime) {
    view.selection.range = kAllTime;
  } else {
    view.selection.point.clear();
  }
}

void Overlay::panel(Context& context, std::span<const std::string> warnings) {
  const Panel tab = view.panel;
  if (context.host.standalone && context.host.file == nullptr && tab != Panel::Help) {
    beginPane("welcome", {0, 0});
    if (context.painter.button("Open a profile…", true)) context.painter.send(command::Open{OpenAs::Profile});
    context.painter.empty(
        "Drop a profile here",
        "One saved by elm-impact, a DevTools or Trace Event file, a .cpuprofile, speedscope, collapsed "
        "stacks or Coz, gzipped or not. Drop two to compare them. Nothing is uploaded.");
    ImGui::EndChild();
    return;
  }
  if ((tab == Panel::Impact && context.profile().cozExperiments.empty()) ||
      (tab == Panel::Findings && view.scale == 1)) {
    withLatestFlames(context, tab == Panel::Impact ? ImpactPanel::draw : drawFindingsPanel);
    return;
  }
  ImGui::PushID(static_cast<int>(tab));
  beginPane("panel", {0, 0}, tab == Panel::Timeline ? kFixedPane : 0);
  switch (tab) {
    case Panel::Findings: drawGrowthPanel(context); break;
    case Panel::Timeline: timeline_.draw(context); break;
    case Panel::Flames: flames_.draw(context); break;
    case Panel::Functions: functions_.draw(context); break;
    case Panel::Source: source_.draw(context); break;
    case Panel::Messages: drawMessagesPanel(context); break;
    case Panel::Lazy: drawLazyPanel(context); break;
    case Panel::Traffic: drawTrafficPanel(context); break;
    case Panel::Compare: compare_.draw(context); break;
    case Panel::Warnings: drawWarningsPanel(context.painter, warnings); break;
    case Panel::Impact: coz_.draw(context); break;
    case Panel::Help: drawHelpPanel(context.painter); break;
  }
  ImGui::EndChild();
  ImGui::PopID();
}

/// The flame chart of the chosen action goes under the panel in a tall window, and beside it in a wide one. In a small
/// one it is the panel's end.
void Overlay::withLatestFlames(Context& context, void (*drawPanel)(Context&)) {
  Painter& painter = context.painter;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const Point* point = context.point();
  const std::vector<const Action*> actions = context.actions();
  std::span<const Visit> visits;
  if (point != nullptr) visits = point->visits;
  if (view.panel == Panel::Findings && !actions.empty()) visits = actions.front()->visits;
  const bool recorded = !context.profile().tasks.empty();
  const bool beside = recorded && room.x >= painter.px(1000) && room.y < painter.px(600);
  const bool under = recorded && !beside && room.y >= painter.px(540);
  const float flameHeight = std::floor(std::max(painter.px(130), (room.y - painter.px(460)) * 0.75F));
  beginPane(view.panel == Panel::Findings ? "findings" : "impact",
            {beside ? std::floor(room.x * 0.58F) : 0, under ? room.y - flameHeight : 0});
  drawPanel(context);
  if (recorded && !beside && !under) latest_.drawLatest(context, visits, painter.px(170));
  ImGui::EndChild();
  if (!beside && !under) return;
  if (beside) ImGui::SameLine();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + (beside ? ImVec2(1, room.y) : ImVec2(room.x, 1)),
                                            painter.theme->line);
  beginPane("live", {0, 0}, kFixedPane);
  latest_.drawLatest(context, visits, painter.rest(0));
  ImGui::EndChild();
}

}  // namespace impact::ui
