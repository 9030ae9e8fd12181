#include "ui/widgets/action_list.hpp"

#include <fmt/format.h>

#include "advice/verdict.hpp"
#include "base/units.hpp"
#include "ui/widgets/table.hpp"

namespace impact::ui {
namespace {

constexpr std::size_t kOtherActions = 4;
constexpr std::size_t kShownViews = 6;
constexpr double kShownShare = 0.02;

ImU32 colorOfPart(const Theme& theme, Part part) {
  switch (part) {
    case Part::Constants: return blend(theme.series[0], theme.text, 0.45F);
    case Part::Flags:
    case Part::Init:
    case Part::Update: return theme.series[0];
    case Part::View: return theme.series[1];
    case Part::Diff: return theme.series[2];
    case Part::Patch: return theme.series[3];
    case Part::Layout:
    case Part::Rendering: return theme.series[4];
    case Part::Paint: return blend(theme.series[4], theme.text, 0.45F);
    case Part::Parse: return blend(theme.series[5], theme.text, 0.45F);
    case Part::Download:
    case Part::Port:
    case Part::Network:
    case Part::Scripts: return theme.series[5];
    case Part::InputDelay:
    case Part::Timers:
    case Part::Untold:
    case Part::Frame: break;
  }
  return theme.muted;
}

void drawParts(Painter& painter, const Breakdown& breakdown, Time whole) {
  const Box bar = Painter::canvas("parts", {ImGui::GetContentRegionAvail().x, painter.px(10)});
  float left = bar.min.x;
  bool first = true;
  painter.pushFont(Font::Small);
  for (std::size_t i = 0; i < kPartCount; ++i) {
    const auto part = static_cast<Part>(i);
    const double share = ratio(breakdown[part], whole);
    const ImU32 color = colorOfPart(*painter.theme, part);
    const float right = left + (bar.width() * static_cast<float>(share));
    if (right - left >= 2) ImGui::GetWindowDrawList()->AddRectFilled({left, bar.min.y}, {right - 1, bar.max.y}, color);
    left = right;
    if (share < kShownShare) continue;
    const std::string text = fmt::format("{} {}", titleOf(part), formatTime(breakdown[part]));
    if (!std::exchange(first, false)) Painter::flow(Painter::widthOf(text));
    painter.text(text, color);
    if (part == Part::Layout)
      painter.explain(
          "No browser tells a page how much of this is style. It includes the page's own frame callbacks that follow "
          "Elm's.");
    if (part == Part::Scripts) painter.explain("Ports' subscribers, and the long scripts that Chromium tells of");
    if (part == Part::Untold)
      painter.explain("Something held the thread: the browser's own work, the garbage collector, or short scripts");
  }
  ImGui::PopFont();
}

}  // namespace

const Action* drawActionList(Context& context) {
  Painter& painter = context.painter;
  std::vector<const Action*> actions = context.actions();
  if (actions.empty()) return nullptr;
  const Action& shown = *actions.front();

  painter.paragraph(verdictOn(context.analysis, shown, true, context.deadline).sentences);
  drawParts(painter, context.analysis.breakdown(shown), shown.mean());
  painter.pushFont(Font::Small);
  if (painter.button("Copy as prompt"))
    painter.send(command::Copy{promptFor(context.analysis, shown, context.deadline)});
  painter.explain("The verdict, the finding and its patch, for a coding agent");
  std::erase(actions, &shown);
  for (const Action* other : actions | std::views::take(kOtherActions)) {
    if (painter.flowButton(fmt::format("{} · {}", other->name, formatTime(other->mean())))) {
      context.view.action = other->name;
      context.view.finding.clear();
    }
    painter.explain(other->background ? "A timer, which nobody waits for" : "Show this action's verdict");
  }
  ImGui::PopFont();
  ImGui::Spacing();
  return &shown;
}

void drawViewWork(Context& context, const Action& action) {
  Painter& painter = context.painter;
  const std::vector<Census>& censuses = context.profile().censuses;
  for (const Point* point : pointsOf(action, context.analysis.points())) {
    const auto census = std::ranges::find(censuses, point->name, &Census::point);
    if (census == censuses.end() || census->views.empty()) continue;
    const auto counts = [&](const char* title, float width, double ViewWork::* field, const char* help) {
      return Column{.title = title,
                    .width = width,
                    .text = [&, field](std::size_t row) { return formatNumber(census->views[row].*field); },
                    .number = [&, field](std::size_t row) { return census->views[row].*field; },
                    .help = help};
    };
    const Table table{
        .id = "views",
        .rows = census->views.size(),
        .columns = {{.title = "View", .text = [&](std::size_t row) { return census->views[row].function; }},
                    counts("Built", 40, &ViewWork::built, "New nodes in the DOM"),
                    counts("Gone", 40, &ViewWork::removed, "Nodes taken out of the DOM"),
                    counts("Patched", 54, &ViewWork::patched, "Nodes whose text, attributes or place changed"),
                    counts("In vain", 58, &ViewWork::unchanged,
                           "Nodes that were made again and compared, and changed nothing")},
        .sortedBy = 4};
    painter.pushFont(Font::Small);
    painter.paragraph(
        fmt::format("One draw of {}, which leaves {} in the DOM:", point->name, counted(census->nodes, "node")),
        context.theme().muted);
    const auto rows = static_cast<float>(std::min(census->views.size(), kShownViews) + 1);
    if (const auto click = table.draw(painter, (rows * ImGui::GetFrameHeight()) + painter.px(4), false))
      context.view.choose(context.profile().names.find(census->views[click->row].function).value_or(NameId::None));
    ImGui::PopFont();
    return;
  }
}

}  // namespace impact::ui
