#include "ui/panels/functions_panel.hpp"

#include "analysis/timeline/span_search.hpp"
#include "analysis/totals/callers.hpp"
#include "base/units.hpp"
#include "ui/widgets/table.hpp"

namespace impact::ui {
namespace {

constexpr float kDetailsShare = 0.42F;
constexpr float kLeastPartHeight = 110;

void edgeTable(Context& context, const char* title, const std::vector<Neighbours::Edge>& edges, Time total, float width,
               bool copy) {
  ImGui::BeginChild(title, {width, context.painter.rest(kLeastPartHeight)});
  const Table table{
      .id = title,
      .rows = edges.size(),
      .columns = {{.title = title, .text = [&](std::size_t row) { return context.profile().text(edges[row].name); }},
                  {.title = "Time",
                   .width = 92,
                   .text =
                       [&](std::size_t row) {
                         return formatAmount(context.profile(), edges[row].time) + "  " +
                                formatShare(ratio(edges[row].time, total));
                       },
                   .number = [&](std::size_t row) { return toMs(edges[row].time); }}},
      .sortedBy = 1};
  const auto click = table.draw(context.painter, 0, copy);
  if (click && context.profile().names[edges[click->row].name].kind != NameKind::Message)
    context.view.choose(edges[click->row].name);
  ImGui::EndChild();
}

void countTable(Context& context, const CountedCallers& counted, float width, bool copy) {
  ImGui::BeginChild("counted", {width, context.painter.rest(kLeastPartHeight)});
  const std::string help = counted.point.empty() ? "Counted exactly" : "In one " + counted.point + ", run again";
  const Table table{
      .id = "counted",
      .rows = counted.callers.size(),
      .columns = {{.title = "Callers",
                   .text = [&](std::size_t row) { return context.profile().text(counted.callers[row].first); }},
                  {.title = counted.point.empty() ? "Calls" : "Each time",
                   .width = 92,
                   .text = [&](std::size_t row) { return formatCount(counted.callers[row].second); },
                   .number = [&](std::size_t row) { return static_cast<double>(counted.callers[row].second); },
                   .help = help.c_str()}},
      .sortedBy = 1};
  if (const auto click = table.draw(context.painter, 0, copy)) context.view.choose(counted.callers[click->row].first);
  ImGui::EndChild();
}

void details(Context& context, const FunctionTable& functions, NameId function, bool& callersByCount) {
  const Time total = functions[function].total;
  Painter& painter = context.painter;
  const std::string& name = context.profile().text(function);
  ImGui::AlignTextToFramePadding();
  painter.heading(name);
  if (painter.flowButton("Show impact")) context.view.panel = Panel::Impact;
  const bool watched = std::ranges::count(context.profile().watched, name) > 0;
  if (painter.flowButton("Measure up to here", watched)) painter.send(command::Watch{name, !watched});
  painter.explain("Measure the time from each event until this function has finished, with curves of its own");
  const CountedCallers counted = countCallers(context.profile(), functions, function, context.points());
  if (total > 0 && !counted.callers.empty()) painter.toggle("Count callers", callersByCount);
  const bool copyCallers = painter.flowButton("Copy callers");
  const bool copyCallees = painter.flowButton("Copy callees");

  const Neighbours& neighbours = context.analysis.neighbours(context.view.selection, function, context.deadline);
  const float width = std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2);
  painter.pushFont(Font::Small);
  // What is too brief to be seen in stacks has no callers by time.
  if (total == 0 && counted.callers.empty()) {
    painter.muted(
        "It is too brief to be seen in stacks. Its callers are counted when a Msg that calls it is inspected for "
        "findings.");
  } else {
    const bool byCount = !counted.callers.empty() && (total == 0 || callersByCount);
    const float callersWidth = neighbours.callees().empty() ? 0 : width;
    if (byCount) countTable(context, counted, callersWidth, copyCallers);
    if (!byCount) edgeTable(context, "Callers", neighbours.callers(), total, callersWidth, copyCallers);
    if (callersWidth > 0) ImGui::SameLine();
    if (callersWidth > 0) edgeTable(context, "Callees", neighbours.callees(), total, width, copyCallees);
  }
  ImGui::PopFont();
}

}  // namespace

void FunctionsPanel::draw(Context& context) {
  Painter& painter = context.painter;
  const Names& names = context.profile().names;
  painter.field("Filter", filter_, painter.px(170));
  context.toggle("By module", Switch::ByModule);
  const bool byModule = context.view.isOn(Switch::ByModule);
  const bool copy = copyButton(painter);

  const FunctionTable& functions = context.analysis.functions(context.view.selection, context.deadline);
  std::vector<NameId> rows = functions.names();
  std::erase_if(rows, [&](NameId id) {
    const bool listed = byModule ? names[id].kind == NameKind::Module : names[id].isFunction();
    return !listed || !matchesQuery(names[id].text, filter_);
  });
  if (rows.empty()) {
    painter.empty(
        "No functions here",
        filter_.empty()
            ? "Use the app, or widen the selection."
            : "Nothing that ran in the selection holds that text. Shorten the filter, or widen the selection.");
    return;
  }

  // A function without a curve, such as one of a merged back end, has no gain that can be told.
  std::vector<std::optional<double>> gains(names.size());
  const Point* point = context.point();
  if (point != nullptr) {
    for (const Curve& curve :
         context.analysis.impact({point->name, Basis::Total, context.view.selection.range, {}}, context.deadline)
             .curves()) {
      gains[indexOf(curve.target)] = curve.points.at(kCurveSteps / 2).gain;
    }
  }
  const std::string gainHelp =
      "What " + (point != nullptr ? point->name : "a message") + " would gain if it were 2× faster";
  const auto timeColumn = [&](const char* title, Time FunctionTotals::* field, const char* help) {
    return Column{.title = title,
                  .width = 66,
                  .text =
                      [&, field](std::size_t row) {
                        return functions[rows[row]].isTimed()
                                   ? formatAmount(context.profile(), functions[rows[row]].*field)
                                   : "in caller";
                      },
                  .number = [&, field](std::size_t row) { return toMs(functions[rows[row]].*field); },
                  .help = help,
                  .spare = field == &FunctionTotals::total};
  };
  const Table table{
      .id = "functions",
      .rows = rows.size(),
      .columns =
          {{.title = byModule ? "Module" : "Function", .text = [&](std::size_t row) { return names[rows[row]].text; }},
           {.title = "Calls",
            .width = 78,
            .text =
                [&](std::size_t row) {
                  return functions[rows[row]].callsAreKnown() ? formatCount(functions[rows[row]].calls) : "–";
                },
            .number = [&](std::size_t row) { return static_cast<double>(functions[rows[row]].calls); },
            .help = "Counted exactly. A value that only holds lambdas has none. A task that the selected range cuts "
                    "counts whole."},
           timeColumn("Self", &FunctionTotals::self, "In its own code, and in library code that has no probes"),
           timeColumn("Total", &FunctionTotals::total,
                      "With all that it calls, recursion counted once. A function that is too brief to time is part of "
                      "its caller."),
           {.title = "Gain",
            .width = 52,
            .text =
                [&](std::size_t row) {
                  const auto gain = gains[indexOf(rows[row])];
                  return gain ? formatShare(*gain) : "–";
                },
            .number = [&](std::size_t row) { return gains[indexOf(rows[row])].value_or(0); },
            .help = gainHelp.c_str()}},
      .sortedBy = 2,
      .isSelected = [&](std::size_t row) { return rows[row] == context.view.target; }};

  const NameId selected = context.view.target;
  const bool detailed = names[selected].isFunction() || names[selected].kind == NameKind::Phase;
  const float height =
      detailed ? std::max(painter.px(kLeastPartHeight), std::floor(painter.rest(0) * (1 - kDetailsShare))) : 0;
  if (const auto click = table.draw(painter, height, copy)) context.view.choose(rows[click->row]);
  if (detailed) details(context, functions, selected, callersByCount_);
}

}  // namespace impact::ui
