#include "ui/panels/timeline_tracks.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/units.hpp"
#include "render/level_of_detail.hpp"

namespace impact::ui {
namespace {

/// Of the things that are drawn one by one, only this many are.
constexpr std::size_t kMaxItems = 400;
constexpr std::ptrdiff_t kCrowd = 40;
constexpr std::size_t kAsyncLanes = 3;
/// A frame this much longer than the display's interval is late.
constexpr double kLate = 1.15;

constexpr std::array<const char*, kRealmKindCount> kRealmTitles{"Page",    "Iframe", "Worker",
                                                                "Process", "Thread", "Merged"};

/// The latest items that begin before `end`.
template <typename Item, typename Start>
std::span<const Item> latestBefore(const std::vector<Item>& items, Time end, Start startOf) {
  const std::span<const Item> before(items.begin(), std::ranges::upper_bound(items, end, {}, startOf));
  return before.last(std::min(before.size(), kMaxItems));
}

}  // namespace

TrackPainter::TrackPainter(Context& context, const TimeAxis& axis, Box area, float top, bool mouseInside)
    : context_(&context),
      painter_(&context.painter),
      theme_(&context.theme()),
      list_(ImGui::GetWindowDrawList()),
      axis_(axis),
      area_(area),
      y_(top),
      flameTops_(context.profile().realms.size()),
      mouseInside_(mouseInside) {}

Box TrackPainter::beginTrack(std::string_view title, float height) {
  const Box track{{area_.min.x, y_}, {area_.max.x, y_ + height}};
  y_ += height + painter_->px(3);
  // The titles stand left of the area, where the clip does not reach.
  const float gutter = ImGui::GetWindowPos().x + ImGui::GetStyle().WindowPadding.x;
  list_->PushClipRect({gutter, area_.min.y}, {area_.min.x, area_.max.y});
  const Box label{{gutter, track.min.y},
                  {area_.min.x - painter_->px(4), track.min.y + painter_->px(kFlameRowHeight - 2)}};
  painter_->label(label, title, theme_->muted);
  if (ImGui::IsWindowHovered() && label.contains(ImGui::GetMousePos())) painter_->tooltip(title);
  list_->PopClipRect();
  return track;
}

bool TrackPainter::hover(Box box, Hovered what, std::string_view title, const std::string& details) {
  if (!isUnderMouse(box)) return false;
  hovered_ = what;
  painter_->tooltip(title, details);
  return true;
}

void TrackPainter::frames() {
  const std::vector<FrameSlot>& slots = context_->analysis.tracks().frames;
  if (slots.empty()) return;
  const Box track = beginTrack("Frames", painter_->px(14));
  const auto endOf = [](const FrameSlot& slot) { return slot.time.start + std::max(slot.period, slot.time.length()); };
  float drawnUntil = -FLT_MAX;
  bool drewLate = false;
  for (auto slot = std::ranges::lower_bound(slots, axis_.view.start, {}, endOf);
       slot != slots.end() && slot->time.start < axis_.view.end; ++slot) {
    const Box box = axis_.box({slot->time.start, endOf(*slot)}, track.min.y, track.height());
    const double slowness = ratio(slot->period, slot->displayInterval);
    // Of the frames that share a pixel, a late one shows.
    if (box.max.x < drawnUntil + 1 && (drewLate || slowness <= kLate)) continue;
    drawnUntil = box.max.x;
    drewLate = slowness > kLate;
    const float strength = std::min(1.0F, 0.25F + (0.25F * static_cast<float>(slowness)));
    painter_->rects->add(box.min, box.max, withAlpha(drewLate ? theme_->orange : theme_->blue, strength),
                         RectStyle::Exact);
    if (!isUnderMouse(box)) continue;
    const double rate = ratio(kSecond, std::max(slot->period, slot->displayInterval));
    hover(box, {slot->time}, fmt::format("Frame at {:.0f} fps", rate),
          fmt::format("{} of work; the display allows {}", formatTime(slot->time.length()),
                      formatTime(slot->displayInterval)));
  }
  painter_->rects->submit(*list_);
}

void TrackPainter::messages() {
  if (context_->profile().tasks.empty()) return;
  const Box track = beginTrack("Messages", painter_->px(kFlameRowHeight));
  std::vector<Bar> bars;
  appendBars(context_->analysis.tracks().messages, axis_.view, axis_.width, bars);
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const Span& span = *bars[i].span;
    const std::string& name = context_->profile().text(span.name());
    const ImU32 color = context_->view.selection.point.empty() || context_->isSelected(span.start(), span.name())
                            ? theme_->blue
                            : theme_->muted;
    // A message may be too short to see, so its name runs on until the next one.
    const float left = axis_.left + std::max(0.0F, bars[i].left);
    const float next = i + 1 < bars.size() ? axis_.left + bars[i + 1].left : track.max.x;
    const float right = std::max(axis_.left + bars[i].right, left + painter_->px(2));
    list_->AddRectFilled({left, track.max.y - painter_->px(3)}, {right, track.max.y}, color);
    const Box label{{left, track.min.y},
                    {std::min(next - 2, left + Painter::widthOf(name) + 1), track.max.y - painter_->px(3)}};
    if (label.width() > painter_->px(20)) painter_->label(label, name, color);
    const Box whole{{left, track.min.y}, {std::max(right, label.max.x), track.max.y}};
    if (isUnderMouse(whole)) spanTooltip(span, whole);
  }
}

void TrackPainter::counters() {
  for (const Counter& one : context_->analysis.tracks().counters) counter(one);
}

void TrackPainter::counter(const Counter& counter) {
  const Box track = beginTrack(counter.name, painter_->px(20));
  if (track.max.y < area_.min.y || track.min.y > area_.max.y) return;
  const float step = painter_->px(3);
  std::vector<std::optional<double>> peaks =
      counter.series.peaks(axis_.view, static_cast<std::size_t>(axis_.width / step));
  const Series::Sample* before = counter.series.at(axis_.view.start);
  std::optional<double> held = before != nullptr ? std::optional(before->value) : std::nullopt;
  std::optional<double> top;
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    const Time end = axis_.at(axis_.left + (static_cast<float>(i + 1) * step));
    if (const Series::Sample* last = peaks[i] && counter.holds ? counter.series.at(end) : nullptr) held = last->value;
    if (!peaks[i] && counter.holds) peaks[i] = held;
    top = std::max(top, peaks[i]);
  }
  list_->AddRectFilled({track.min.x, track.max.y - 1}, track.max, theme_->line);
  if (!top) return;
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    const float share = *top > 0 ? static_cast<float>(peaks[i].value_or(0) / *top) : 0;
    const float x = axis_.left + (static_cast<float>(i) * step);
    if (share <= 0) continue;
    painter_->rects->add({x, track.max.y - std::max(1.0F, share * track.height())}, {x + step, track.max.y},
                         withAlpha(theme_->series[2], counter.holds ? 0.3F : 0.9F), RectStyle::Merged);
  }
  painter_->rects->submit(*list_);
  const std::string most = "max " + formatNumber(*top);
  list_->AddRectFilled({track.max.x - Painter::widthOf(most) - painter_->px(6), track.min.y},
                       {track.max.x, track.min.y + ImGui::GetFontSize()}, withAlpha(theme_->background, 0.75F));
  painter_->labelAt({track.max.x - painter_->px(2), track.min.y}, {1, 0}, most, theme_->muted);
  const Series::Sample* sample = counter.series.at(axis_.at(ImGui::GetMousePos().x + step));
  if (sample != nullptr && isUnderMouse(track)) {
    hover(track, {{sample->time, sample->time}}, counter.name, fmt::format("{:.6g}", sample->value));
  }
}

void TrackPainter::asyncTasks() {
  const std::vector<AsyncTask>& tasks = context_->analysis.tracks().asyncTasks;
  if (tasks.empty()) return;
  std::vector<std::pair<const AsyncTask*, std::size_t>> placed;
  std::vector<Time> laneEnds;
  for (const AsyncTask& task :
       latestBefore(tasks, axis_.view.end, [](const AsyncTask& one) { return one.time.start; })) {
    if (!task.time.touches(axis_.view)) continue;
    auto lane = std::ranges::find_if(laneEnds, [&](Time end) { return end <= task.time.start; });
    if (lane == laneEnds.end())
      lane = laneEnds.size() < kAsyncLanes ? laneEnds.insert(lane, 0) : std::ranges::min_element(laneEnds);
    *lane = task.time.end;
    placed.emplace_back(&task, lane - laneEnds.begin());
  }
  const float height = painter_->px(kFlameRowHeight);
  const Box track = waits_ =
      beginTrack("Async tasks", height * static_cast<float>(std::max<std::size_t>(1, laneEnds.size())));
  for (const auto& [task, lane] : placed) {
    const float top = track.min.y + (height * static_cast<float>(lane));
    const Box box = axis_.box(task->time, top, height - 1);
    const std::string& outcome = context_->profile().text(task->outcome);
    list_->AddRectFilled(box.min, box.max,
                         isFailure(outcome) ? withAlpha(theme_->orange, 0.4F) : withAlpha(theme_->waiting, 0.7F));
    Time active = 0;
    for (const Interval turn : task->active) {
      const Box part = axis_.box(turn, top, height - 1);
      list_->AddRectFilled(part.min, part.max + ImVec2(1, 0), withAlpha(theme_->series[2], 0.8F));
      active += turn.length();
    }
    const std::string& name = context_->profile().text(task->name);
    const std::string title =
        isFailure(outcome) || outcome == "cancelled" ? fmt::format("{} ({})", name, outcome) : name;
    painter_->label({{std::max(box.min.x, area_.min.x) + painter_->px(4), top}, box.max}, title, theme_->text);
    hover(box, {task->time, task->name}, title,
          task->active.empty()
              ? (task->time.length() > 0 ? formatTime(task->time.length())
                                         : (outcome.empty() ? "Still waiting" : "Ended at once"))
              : fmt::format("Waited {}, active {}", formatTime(task->time.length() - active), formatTime(active)));
  }
}

void TrackPainter::transfers() {
  if (!context_->profile().tasks.empty()) transfers("Ports, HTTP", context_->analysis.tracks().traffic);
  transfers("Flows", context_->analysis.tracks().flows);
}

void TrackPainter::transfers(std::string_view title, const std::vector<Transfer>& traffic) {
  if (traffic.empty()) return;
  const Box track = beginTrack(title, painter_->px(20));
  const float radius = painter_->px(3.5F);
  const float middle = track.max.y - radius - 1;
  // A reply after the view may answer a request inside it.
  for (const Transfer& transfer : latestBefore(traffic, axis_.view.end + axis_.view.length(), &Transfer::time)) {
    if (transfer.from == transfer.to ||
        !axis_.view.touches({transfer.requested.value_or(transfer.time), transfer.time}))
      continue;
    const bool incoming = transfer.to == Party::Elm;
    const ImU32 color = context_->colorOf(transfer);
    const ImVec2 at{axis_.x(transfer.time), middle};
    if (transfer.requested) {
      const ImVec2 from{axis_.x(*transfer.requested), middle};
      const ImVec2 tip = at - ImVec2(0, radius);
      list_->AddBezierCubic(from, {from.x, track.min.y - radius}, {at.x, track.min.y - radius}, tip, theme_->muted,
                            painter_->scale);
      list_->AddTriangleFilled(tip, tip + ImVec2(-1.8F * radius, -0.8F * radius), tip + ImVec2(0, -1.8F * radius),
                               theme_->muted);
    }
    list_->AddCircleFilled(at, radius, color);
    const Box box{{at.x - (2 * radius), track.min.y}, {at.x + (2 * radius), track.max.y}};
    painter_->note(incoming ? "(into Elm)" : "(out of Elm)", box);
    if (!isUnderMouse(box)) continue;
    const std::string& outcome = context_->profile().text(transfer.outcome);
    const std::string wait =
        transfer.requested ? ", " + formatTime(transfer.time - *transfer.requested) + " after its request" : "";
    hover(box, {{transfer.requested.value_or(transfer.time), transfer.time}, transfer.name},
          context_->profile().text(transfer.name),
          transfer.task == kNoTask
              ? "A flow" + wait
              : (incoming ? "Into Elm" : "Out of Elm") + wait + (outcome.empty() ? "" : ": " + outcome));
  }
}

void TrackPainter::otherRealms(const SpanSearch& search, const std::set<std::size_t>& folded) {
  const Profile& profile = context_->profile();
  const float height = painter_->px(kFlameRowHeight);
  FlamePainter flames(*context_);
  for (std::size_t number = 1; number < profile.realms.size(); ++number) {
    const Realm& realm = profile.realms[number];
    if (realm.spans.size() == 0) continue;
    const std::size_t rows = folded.contains(number) ? 1 : realm.spans.depth();
    const Box track =
        beginTrack(kRealmTitles.at(static_cast<std::size_t>(realm.kind)), height * static_cast<float>(rows + 1));
    flameTops_[number] = track.min.y + height;
    if (track.max.y < area_.min.y || track.min.y > area_.max.y) continue;
    const Box heading{track.min, {track.max.x, track.min.y + height - 2}};
    list_->AddRectFilled(heading.min, heading.max, theme_->panel);
    painter_->label({heading.min + ImVec2(painter_->px(4), 0), heading.max}, realm.name, theme_->text);
    hover(heading, {realm.spans.extent(), NameId::None, number}, realm.name,
          folded.contains(number) ? "Click to unfold" : "Click to fold");
    spans(flames, realm.spans, flameTops_[number], rows, search);
  }
  flames.flush();
}

void TrackPainter::flames(const SpanSearch& search) {
  const SpanStore& main = context_->profile().realms.front().spans;
  if (main.size() == 0 && context_->profile().realms.size() > 1) return;
  const float height = painter_->px(kFlameRowHeight);
  flameTops_[0] = beginTrack("Main thread", height * static_cast<float>(std::max<std::size_t>(1, main.depth()))).min.y;
  ownTime(flameTops_[0], height - 1);
  FlamePainter flames(*context_);
  spans(flames, main, flameTops_[0], main.depth(), search);
  flames.flush();
}

void TrackPainter::spans(FlamePainter& flames, const SpanStore& spans, float top, std::size_t rows,
                         const SpanSearch& search) {
  const float height = painter_->px(kFlameRowHeight);
  std::vector<Bar> bars;
  for (auto depth = static_cast<std::size_t>(std::max(0.0F, (area_.min.y - top) / height)); depth < rows; ++depth) {
    const float y = top + (height * static_cast<float>(depth));
    if (y > area_.max.y) break;
    bars.clear();
    appendBars(spans.row(depth), axis_.view, axis_.width, bars);
    for (const Bar& bar : bars) {
      const Box box{{axis_.left + bar.left, y}, {axis_.left + bar.right, y + height}};
      const RectStyle own = bar.span->exact() ? RectStyle::Exact : RectStyle::Sampled;
      flames.add(box, bar.span->name(), bar.merged ? RectStyle::Merged : own,
                 search.active() && !search.matches(bar.span->name()));
      if (!isUnderMouse(box)) continue;
      const Span* exactly = spans.at(depth, axis_.at(ImGui::GetMousePos().x));
      spanTooltip(exactly != nullptr ? *exactly : *bar.span, box);
    }
  }
}

/// The profiler's own turns, so that a gap that it caused does not look like the app's.
void TrackPainter::ownTime(float top, float height) {
  const Log<Interval>& own = context_->profile().ownTime;
  const auto first = own.partitionPoint([&](const Interval& one) { return one.end < axis_.view.start; });
  const auto end = own.partitionPoint([&](const Interval& one) { return one.start < axis_.view.end; });
  if (std::cmp_greater(end - first, kMaxItems)) return;
  for (auto i = first; i < end; ++i) {
    const Box box = axis_.box(own[i], top, height);
    list_->AddRectFilled({box.min.x, box.max.y - painter_->px(3)}, box.max, theme_->line);
    if (isUnderMouse(box))
      hover(box, {own[i]}, "elm-impact", formatTime(own[i].length()) + " of its own work, left out of all results");
  }
}

void TrackPainter::spanTooltip(const Span& span, Box box) {
  hover(box, {span.time(), span.name()}, context_->profile().text(span.name()),
        formatAmount(context_->profile(), span.time().length()) +
            (span.exact() ? ", timed exactly" : ", sampled: one span may hold many calls"));
}

void TrackPainter::marks() {
  const Profile& profile = context_->profile();
  const auto timeOf = [&](std::int32_t index) { return profile.events[index].time; };
  float labelledUntil = -FLT_MAX;
  const std::span<const std::int32_t> marks = latestBefore(context_->analysis.tracks().marks, axis_.view.end, timeOf);
  // A browser's trace has thousands, which would hide the spans.
  const bool crowded =
      std::ranges::count_if(marks, [&](std::int32_t index) { return timeOf(index) >= axis_.view.start; }) > kCrowd;
  const ImU32 lineColor = withAlpha(theme_->series[3], crowded ? 0.12F : 1);
  for (const std::int32_t index : marks) {
    const Event& mark = profile.events[index];
    const bool isMeasure = mark.kind == EventKind::Measure;
    const Interval time = mark.extent();
    if (!time.touches(axis_.view)) continue;
    const ImU32 color = theme_->series[3];
    const std::string& name = profile.text(mark.name);
    const Box extent = axis_.box(time, area_.max.y - painter_->px(16), painter_->px(16));
    list_->AddRectFilled({extent.min.x, area_.min.y}, {extent.min.x + painter_->px(1), area_.max.y}, lineColor);
    if (isMeasure) list_->AddRectFilled(extent.min, extent.max, withAlpha(color, 0.3F));

    const float left = std::max(extent.min.x, area_.min.x) + painter_->px(4);
    const Box label{{left, extent.min.y}, {left + Painter::widthOf(name) + 1, extent.max.y}};
    const bool labelled = left >= labelledUntil;
    if (labelled) {
      list_->AddRectFilled(label.min, label.max, withAlpha(theme_->background, 0.7F));
      painter_->label(label, name, color);
      labelledUntil = label.max.x;
    }
    const Box line{{extent.min.x - painter_->px(3), area_.min.y}, {extent.min.x + painter_->px(4), area_.max.y}};
    const std::string details = (isMeasure ? formatTime(time.length()) + "  " : "") + mark.text;
    if (!hover(line, {time}, name, details) && labelled) hover(label, {time}, name, details);
  }
}

}  // namespace impact::ui
