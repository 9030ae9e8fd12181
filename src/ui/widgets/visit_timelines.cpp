#include "ui/widgets/visit_timelines.hpp"

#include "base/units.hpp"
#include "ui/widgets/time_axis.hpp"

namespace impact::ui {
namespace {

std::string titleOf(const Profile& profile, const Task& task) {
  for (const Step& step : profile.stepsOf(task)) {
    if (step.role != Role::Draw) return profile.text(step.name);
  }
  return task.kind == TaskKind::Frame ? "frame" : profile.text(task.source);
}

/// Tasks as boxes, with the target's part of each in colour, and waits as lines that lead to their replies.
void drawRuns(Context& context, const Impact::Timeline& timeline, Box row, Time length, ImU32 color, bool hovered) {
  Painter& painter = context.painter;
  const Theme& theme = context.theme();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const TimeAxis axis{{timeline.visit.start, timeline.visit.start + length}, row.min.x, row.width()};
  const float height = row.height() - painter.px(6);
  list.PushClipRect(row.min, row.max, true);
  for (std::size_t i = 0; i < timeline.runs.size(); ++i) {
    const Run& run = timeline.runs[i];
    if (run.time.start >= timeline.visit.end) continue;
    const Timing& timing = context.analysis.schedule()[run.task];
    if (timing.waitName != NameId::None) {
      const auto cause = std::ranges::find(timeline.runs, timing.cause, &Run::task);
      const Time from = cause == timeline.runs.end() ? run.ready - timing.wait : std::min(cause->time.end, run.ready);
      const Box wait = axis.box({from, run.ready}, row.max.y - painter.px(4), painter.px(3));
      list.AddRectFilled(wait.min, wait.max, theme.series[2]);
      if (hovered && Box{wait.min - ImVec2(0, 3), row.max}.contains(ImGui::GetMousePos())) {
        painter.tooltip(context.profile().text(timing.waitName), "A wait");
      }
    }
    const Box box = axis.box(run.time, row.min.y, height);
    const Box part = axis.box({run.time.start, run.time.start + timeline.inTarget[i]}, row.min.y, height);
    list.AddRectFilled(box.min, box.max, theme.waiting);
    if (timeline.inTarget[i] > 0) list.AddRectFilled(part.min, part.max, withAlpha(color, 0.55F));
    const std::string title = titleOf(context.profile(), context.profile().tasks[run.task]);
    const Box label{{std::max(box.min.x, row.min.x) + painter.px(3), box.min.y}, box.max};
    if (label.width() > painter.px(24)) painter.label(label, title, theme.text);
    if (hovered && box.contains(ImGui::GetMousePos())) {
      painter.tooltip(title, formatTime(run.time.length()) + ", of which " + formatTime(timeline.inTarget[i]) +
                                 " is being sped up");
    }
  }
  list.PopClipRect();
  const float end = axis.x(timeline.visit.end);
  list.AddRectFilled({end, row.min.y - 1}, {end + painter.px(1.5F), row.min.y + height + 1}, theme.text);
  painter.labelAt({end + painter.px(5), row.min.y + (height / 2)}, {0, 0.5F}, formatTime(timeline.visit.length()),
                  theme.text);
}

}  // namespace

void drawVisitTimelines(Context& context, Impact& impact, const Visit& visit, NameId target, double speedup,
                        ImU32 color) {
  Painter& painter = context.painter;
  const Box whole =
      Painter::canvas("visit", {ImGui::GetContentRegionAvail().x, painter.px(kVisitTimelinesHeight) - painter.px(14)});
  const bool hovered = ImGui::IsItemHovered();
  if (hovered && context.host.doubleClicked) context.view.showInTimeline({visit.begin.time, visit.end.time});
  const Impact::Timeline recorded = impact.timeline(visit, target, 0);
  const Impact::Timeline replayed = impact.timeline(visit, target, speedup);
  const Time length = std::max({recorded.visit.length(), replayed.visit.length(), Time{1}});

  painter.pushFont(Font::Small);
  const Box ruler{whole.min + ImVec2(painter.px(78), 0), {whole.max.x - painter.px(56), whole.min.y + painter.px(18)}};
  drawRuler(painter, {{0, length}, ruler.min.x, ruler.width()}, ruler, 0, whole.max.y);
  painter.label({whole.min, {ruler.min.x, ruler.max.y}}, "A typical one", context.theme().muted);
  float top = ruler.max.y + painter.px(3);
  for (const auto& [title, timeline] : {std::pair("Recorded", &recorded), std::pair("Replayed", &replayed)}) {
    const Box row{{ruler.min.x, top}, {ruler.max.x, top + painter.px(26)}};
    painter.label({{whole.min.x, top}, {row.min.x, row.max.y - painter.px(6)}}, title, context.theme().text);
    drawRuns(context, *timeline, row, length, color, hovered);
    top = row.max.y + painter.px(2);
  }
  ImGui::PopFont();
}

}  // namespace impact::ui
