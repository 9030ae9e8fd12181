#include <fmt/format.h>

#include <numeric>

#include "base/units.hpp"
#include "ui/panels/simple_panels.hpp"
#include "ui/widgets/table.hpp"

namespace impact::ui {
namespace {

struct Row {
  const Point* point;
  const PointStats* stats;
};

void drawHistogram(const Theme& theme, const Histogram& histogram, Box box) {
  const auto most = static_cast<float>(std::ranges::max(histogram.counts));
  const float width = box.width() / static_cast<float>(histogram.counts.size());
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({box.min.x, box.max.y - 1}, box.max, theme.line);
  float left = box.min.x;
  for (const int count : histogram.counts) {
    const float height = std::ceil(box.height() * static_cast<float>(count) / most);
    list.AddRectFilled({std::floor(left), box.max.y - height},
                       {std::floor(left + width) - (width > 5 ? 1.0F : 0.0F), box.max.y}, theme.blue);
    left += width;
  }
}

/// The mean latency as a bar: the phases in their colours, and the rest, which is mostly waiting, in grey.
void drawSplit(const Theme& theme, const PointStats& stats, Box box) {
  const Time whole = std::max(stats.mean, std::accumulate(stats.phases.begin(), stats.phases.end(), Time{0}));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.min, box.max, withAlpha(theme.waiting, 0.6F));
  float left = box.min.x;
  for (std::size_t i = 0; i < stats.phases.size(); ++i) {
    const float right = left + (box.width() * static_cast<float>(ratio(stats.phases.at(i), whole)));
    list.AddRectFilled({left, box.min.y}, {right, box.max.y}, theme.series.at(i));
    left = right;
  }
}

std::string splitText(const PointStats& stats) {
  std::string text;
  for (std::size_t i = 0; i < stats.phases.size(); ++i) {
    text += std::string(i > 0 ? ", " : "") + std::string(wordOf(PointStats::kPhases.at(i))) + " " +
            formatTime(stats.phases.at(i));
  }
  return text;
}

/// The slowest times that it happened. Each leads to the timeline.
void slowest(Context& context, const Point& point) {
  constexpr std::size_t kListed = 100;
  const auto lengthOf = [](const Visit* visit) { return visit->duration / visit->periods; };
  std::vector<const Visit*> rows;
  for (const Visit& visit : point.visits) {
    if (!visit.isIn(context.view.selection.range) ||
        (rows.size() == kListed && lengthOf(&visit) <= lengthOf(rows.back())))
      continue;
    rows.insert(std::ranges::upper_bound(rows, lengthOf(&visit), std::greater{}, lengthOf), &visit);
    rows.resize(std::min(rows.size(), kListed));
  }
  const Table table{.id = "slowest",
                    .rows = rows.size(),
                    .columns = {{.title = "Click one to see it in the timeline",
                                 .text =
                                     [&](std::size_t row) {
                                       return fmt::format("at {:.3f} s", ratio(rows[row]->begin.time, kSecond));
                                     }},
                                {.title = "Took",
                                 .width = 64,
                                 .text = [&](std::size_t row) { return formatTime(lengthOf(rows[row])); },
                                 .number = [&](std::size_t row) { return toMs(lengthOf(rows[row])); },
                                 .help = "The slowest hundred are listed"}},
                    .sortedBy = 1};
  if (const auto click = table.draw(context.painter, 0, false))
    context.view.showInTimeline({rows[click->row]->begin.time, rows[click->row]->end.time});
}

void details(Context& context, const Row& row) {
  Painter& painter = context.painter;
  const Theme& theme = context.theme();
  ImGui::AlignTextToFramePadding();
  painter.heading(row.point->name);
  if (painter.flowButton("Show impact")) context.view.panel = Panel::Impact;

  painter.pushFont(Font::Small);
  const float width = ImGui::GetContentRegionAvail().x;
  const Box box = Painter::canvas("histogram", {width, painter.px(52)});
  drawHistogram(theme, row.stats->histogram, {box.min, box.max - ImVec2(0, painter.px(16))});
  painter.labelAt({box.min.x, box.max.y}, {0, 1}, "0 ms", theme.muted);
  painter.labelAt(box.max, {1, 1}, formatTime(row.stats->histogram.range.end), theme.muted);
  if (row.point->origin == PointOrigin::Message) {
    drawSplit(theme, *row.stats, Painter::canvas("split", {width, painter.px(10)}));
    for (std::size_t i = 0; i < row.stats->phases.size(); ++i) {
      const std::string text =
          std::string(wordOf(PointStats::kPhases.at(i))) + " " + formatTime(row.stats->phases.at(i));
      if (i > 0) Painter::flow(Painter::widthOf(text));
      painter.text(text, theme.series.at(i));
    }
  }
  slowest(context, *row.point);
  ImGui::PopFont();
}

}  // namespace

void drawMessagesPanel(Context& context) {
  Painter& painter = context.painter;
  std::vector<Row> rows;
  for (const Point& point : context.analysis.points().all()) {
    const PointStats& stats = context.analysis.stats(point, context.view.selection.range, context.deadline);
    if (stats.count > 0) rows.push_back({&point, &stats});
  }
  if (rows.empty()) {
    painter.empty("No messages here", "Use the app, or widen the selected range. Each Msg constructor gets a row.");
    return;
  }
  ImGui::AlignTextToFramePadding();
  painter.muted("From each event to the frame that shows it");
  const bool copy = copyButton(painter);

  const auto timeColumn = [&](const char* title, Time PointStats::* field) {
    return Column{.title = title,
                  .width = 60,
                  .text = [&, field](std::size_t row) { return formatTime(rows[row].stats->*field); },
                  .number = [&, field](std::size_t row) { return toMs(rows[row].stats->*field); }};
  };
  const auto isMessage = [&](std::size_t row) { return rows[row].point->origin == PointOrigin::Message; };
  const auto isSelected = [&](std::size_t row) { return rows[row].point->name == context.view.selection.point; };
  const Table table{
      .id = "messages",
      .rows = rows.size(),
      .columns = {{.title = "Msg", .text = [&](std::size_t row) { return rows[row].point->name; }},
                  {.title = "Count",
                   .width = 52,
                   .text =
                       [&](std::size_t row) { return formatCount(static_cast<std::int64_t>(rows[row].stats->count)); },
                   .number = [&](std::size_t row) { return static_cast<double>(rows[row].stats->count); }},
                  timeColumn("p50", &PointStats::p50),
                  timeColumn("p95", &PointStats::p95),
                  {.title = "Spread",
                   .width = 48,
                   .draw = [&](std::size_t row,
                               Box cell) { drawHistogram(context.theme(), rows[row].stats->histogram, cell); },
                   .spare = true},
                  {.title = "Phases",
                   .width = 64,
                   .text = [&](std::size_t row) { return isMessage(row) ? splitText(*rows[row].stats) : ""; },
                   .draw =
                       [&](std::size_t row, Box cell) {
                         if (!isMessage(row)) return;
                         drawSplit(context.theme(), *rows[row].stats,
                                   {cell.min + ImVec2(0, painter.px(3)), cell.max - ImVec2(0, painter.px(3))});
                         if (cell.contains(ImGui::GetMousePos())) painter.tooltip({}, splitText(*rows[row].stats));
                       },
                   .help = "update, view, diff, patch and the browser's rendering; grey is the rest",
                   .spare = true}},
      .sortedBy = 3,
      .isSelected = isSelected};

  const auto selected =
      std::ranges::find(rows, context.view.selection.point, [](const Row& row) { return row.point->name; });
  const float height = selected == rows.end() ? 0 : std::max(painter.px(100), std::floor(painter.rest(0) * 0.4F));
  if (const auto click = table.draw(painter, height, copy)) context.view.selection.point = rows[click->row].point->name;
  if (selected != rows.end()) details(context, *selected);
}

}  // namespace impact::ui
