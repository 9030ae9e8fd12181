#include <fmt/format.h>

#include "base/units.hpp"
#include "ui/panels/simple_panels.hpp"
#include "ui/widgets/table.hpp"

namespace impact::ui {
namespace {

std::string causesOf(const LazyTally& tally) {
  std::string text;
  const auto add = [&](const std::string& cause) { text += (text.empty() ? "" : ", ") + cause; };
  for (std::size_t i = 0; i < tally.arguments.size(); ++i) {
    const LazyArgument& argument = tally.arguments[i];
    if (argument.changed > 0) add(fmt::format("argument {}{}", i + 1, argument.equalAnyway > 0 ? " (equal)" : ""));
  }
  if (tally.functionChanged > 0) add("the function");
  return text;
}

std::string missesOf(std::int64_t count) { return formatCount(count) + (count == 1 ? " miss" : " misses"); }

void details(Context& context, const LazyTally& tally) {
  Painter& painter = context.painter;
  painter.heading(context.profile().text(tally.function));
  if (tally.misses == 0) painter.muted("It never missed.");
  for (std::size_t i = 0; i < tally.arguments.size(); ++i) {
    const LazyArgument& argument = tally.arguments[i];
    if (argument.changed == 0) continue;
    const std::string changed = fmt::format("Argument {} was a different object in {} of {}", i + 1,
                                            formatCount(argument.changed), missesOf(tally.misses));
    if (argument.equalAnyway == 0) {
      painter.paragraph(changed + ".");
    } else {
      painter.paragraph(
          fmt::format(
              "{}, and in at least {} of them its value was equal anyway. It is being built anew: keep it in the "
              "model, or pass its fields one by one.",
              changed, formatCount(argument.equalAnyway)),
          context.theme().orange);
    }
  }
  if (tally.functionChanged > 0) {
    painter.paragraph(fmt::format("The function itself was different in {}. A lambda or partial application is new on "
                                  "every view: give lazy a top-level function.",
                                  missesOf(tally.functionChanged)),
                      context.theme().orange);
  }
}

}  // namespace

void drawLazyPanel(Context& context) {
  Painter& painter = context.painter;
  const std::vector<LazyTally> rows = context.analysis.functions(context.view.selection, context.deadline).lazy();
  if (rows.empty()) {
    painter.empty(
        "No lazy views were compared",
        "Functions under Html.Lazy, Element.Lazy or Html.Styled.Lazy appear here once the app has drawn them twice.");
    return;
  }
  ImGui::AlignTextToFramePadding();
  painter.muted("A miss runs the view function again");
  const bool copy = copyButton(painter);

  const auto countColumn = [&](const char* title, std::int64_t LazyTally::* field) {
    return Column{.title = title,
                  .width = 56,
                  .text = [&, field](std::size_t row) { return formatCount(rows[row].*field); },
                  .number = [&, field](std::size_t row) { return static_cast<double>(rows[row].*field); },
                  .spare = field == &LazyTally::hits};
  };
  const auto drawCauses = [&](std::size_t row, Box cell) {
    const bool avoidable =
        rows[row].functionChanged > 0 ||
        std::ranges::any_of(rows[row].arguments, [](const LazyArgument& one) { return one.equalAnyway > 0; });
    painter.label(cell, causesOf(rows[row]), avoidable ? context.theme().orange : context.theme().text);
  };
  const Table table{.id = "lazy",
                    .rows = rows.size(),
                    .columns = {{.title = "Function",
                                 .text = [&](std::size_t row) { return context.profile().text(rows[row].function); }},
                                countColumn("Hits", &LazyTally::hits),
                                countColumn("Misses", &LazyTally::misses),
                                {.title = "Cost",
                                 .width = 62,
                                 .text = [&](std::size_t row) { return formatTime(rows[row].missTime); },
                                 .number = [&](std::size_t row) { return toMs(rows[row].missTime); },
                                 .help = "The time that the view function ran because of misses"},
                                {.title = "What changed",
                                 .text = [&](std::size_t row) { return causesOf(rows[row]); },
                                 .draw = drawCauses,
                                 .spare = true}},
                    .sortedBy = 3,
                    .isSelected = [&](std::size_t row) { return rows[row].function == context.view.target; }};
  const float height = std::max(painter.px(100), ImGui::GetContentRegionAvail().y - painter.px(130));
  if (const auto click = table.draw(painter, height, copy)) context.view.choose(rows[click->row].function);
  const auto selected = std::ranges::find(rows, context.view.target, &LazyTally::function);
  details(context, selected != rows.end() ? *selected : rows.front());
}

}  // namespace impact::ui
