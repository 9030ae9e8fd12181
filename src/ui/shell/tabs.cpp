#include "ui/shell/tabs.hpp"

#include <fmt/format.h>

#include "base/units.hpp"

namespace impact::ui {
namespace {

struct Tab {
  Panel panel;
  const char* title;
};

struct Heading {
  const char* title;
  std::span<const Tab> tabs;

  [[nodiscard]] std::size_t indexOf(Panel panel) const {
    return static_cast<std::size_t>(std::ranges::find(tabs, panel, &Tab::panel) - tabs.begin());
  }
  [[nodiscard]] bool has(Panel panel) const { return indexOf(panel) < tabs.size(); }
};

constexpr std::array kFindingsTabs{Tab{Panel::Findings, ""}};
constexpr std::array kImpactTabs{Tab{Panel::Impact, ""}};
constexpr std::array kTimelineTabs{Tab{Panel::Timeline, "Flame chart"}, Tab{Panel::Messages, "Messages"},
                                   Tab{Panel::Traffic, "Traffic"}};
constexpr std::array kCodeTabs{Tab{Panel::Flames, "Flame graph"}, Tab{Panel::Functions, "Functions"},
                               Tab{Panel::Source, "Source"}, Tab{Panel::Lazy, "Lazy"}};
constexpr std::array kCompareTabs{Tab{Panel::Compare, ""}};
constexpr std::array<Heading, Tabs::kHeadingCount> kHeadings{{{"Findings", kFindingsTabs},
                                                              {"Impact", kImpactTabs},
                                                              {"Timeline", kTimelineTabs},
                                                              {"Code", kCodeTabs},
                                                              {"Compare", kCompareTabs}}};

constexpr float kRoomyHeadings = 480;

void drawScales(Context& context) {
  for (const double scale : {1, 10, 100}) {
    const std::string label = scale == 1 ? "Data ×1" : "×" + formatNumber(scale);
    if (scale > 1) ImGui::SameLine();
    if (context.painter.button(label, context.view.scale == scale)) context.view.scale = scale;
    context.painter.explain(scale == 1 ? "What was recorded" : "Estimate each action with so many times the data");
  }
}

}  // namespace

void Tabs::drawHeadings(Context& context, std::size_t warnings) {
  Painter& painter = context.painter;
  View& view = context.view;
  const bool isRoomy = ImGui::GetWindowWidth() >= painter.px(kRoomyHeadings);
  painter.pushFont(isRoomy ? Font::Regular : Font::Small);
  ImGui::PushStyleColor(ImGuiCol_Button, ImU32{0});
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, 0);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, painter.px(isRoomy ? 10 : 6));
  for (std::size_t i = 0; i < kHeadings.size(); ++i) {
    const Heading& heading = kHeadings.at(i);
    if (heading.has(view.panel)) latest_.at(i) = heading.indexOf(view.panel);
    if (i > 0) ImGui::SameLine();
    if (painter.button(heading.title, heading.has(view.panel))) view.panel = heading.tabs[latest_.at(i)].panel;
  }
  if (warnings > 0 || view.panel == Panel::Warnings) {
    ImGui::PushStyleColor(ImGuiCol_Button, withAlpha(painter.theme->orange, 0.25F));
    if (painter.flowButton(fmt::format("Warnings ({})", warnings), view.panel == Panel::Warnings))
      view.panel = Panel::Warnings;
    ImGui::PopStyleColor();
  }
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

bool Tabs::drawChoices(Context& context) {
  View& view = context.view;
  const bool canGrow =
      (context.host.file == nullptr ? context.host.canTape : !context.profile().growths.empty()) || view.scale > 1;
  const std::span<const Heading> headings = kHeadings;
  const auto heading = std::ranges::find_if(headings, [&](const Heading& one) { return one.has(view.panel); });
  const bool hasTabs = heading != headings.end() && heading->tabs.size() > 1;
  const bool hasScales = view.panel == Panel::Findings && canGrow;
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, context.painter.px(2));
  if (hasScales) drawScales(context);
  for (const Tab& tab : hasTabs ? heading->tabs : std::span<const Tab>()) {
    if (&tab != heading->tabs.data()) ImGui::SameLine();
    if (context.painter.button(tab.title, view.panel == tab.panel)) view.panel = tab.panel;
  }
  ImGui::PopStyleVar();
  return hasTabs || hasScales;
}

void Tabs::go(View& view, std::size_t heading) {
  const Heading& chosen = kHeadings.at(heading);
  if (chosen.has(view.panel)) latest_.at(heading) = (chosen.indexOf(view.panel) + 1) % chosen.tabs.size();
  view.panel = chosen.tabs[latest_.at(heading)].panel;
}

}  // namespace impact::ui
