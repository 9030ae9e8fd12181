#include "ui/panels/timeline_panel.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/units.hpp"
#include "ui/widgets/flame_painter.hpp"

namespace impact::ui {
namespace {

constexpr Time kNarrowestView = kMicrosecond;
constexpr double kZoomPerNotch = 0.75;
constexpr float kLowTimeline = 240;
constexpr float kGutter = 136;
constexpr float kNarrowGutter = 84;
/// With the keys: views panned, and doublings of the zoom, in a second.
constexpr double kKeyPanRate = 1.2;
constexpr double kKeyZoomRate = 4;

Time widestView(const Profile& profile) { return std::max(kSecond, 3 * profile.window.length()); }

void drawRange(Context& context, const TimeAxis& axis, Box ruler, float bottom) {
  const Interval range = context.view.selection.range;
  if (range == kAllTime || !range.touches(axis.view)) return;
  const Box box = axis.box(range.clippedTo(axis.view), ruler.min.y, bottom - ruler.min.y);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.min, box.max, withAlpha(context.theme().blue, 0.12F));
  const std::string text = formatAmount(context.profile(), range.length());
  const ImVec2 half{(Painter::widthOf(text) / 2) + context.painter.px(5), ruler.height() / 2};
  const ImVec2 middle{(box.min.x + box.max.x) / 2, ruler.min.y + half.y};
  list.AddRectFilled({std::min(box.min.x, middle.x - half.x), ruler.min.y},
                     {std::max(box.max.x, middle.x + half.x), ruler.max.y}, context.theme().blue,
                     context.painter.px(3));
  context.painter.labelAt(middle, {0.5F, 0.5F}, text, context.theme().background);
}

}  // namespace

void TimelinePanel::draw(Context& context) {
  Painter& painter = context.painter;
  const Profile& profile = context.profile();
  View& view = context.view;
  if (profile.tasks.empty() && profile.events.empty() && !profile.hasImports()) {
    painter.empty("Nothing recorded yet", "Use the app. Each message appears here as a flame chart.");
    return;
  }
  search_.update(profile, query_, context.deadline);
  following_ = !view.zoom && !view.reveal;
  if (following_) show(context.host.file != nullptr ? profile.window : latestBurst(profile));
  view_ = view.zoom.value_or(view_);
  if (const auto reveal = std::exchange(view.reveal, std::nullopt)) {
    show(*reveal);
    scroll_ = 0;
  }
  const float gutter = painter.px(ImGui::GetContentRegionAvail().x < painter.px(560) ? kNarrowGutter : kGutter);
  toolbar(context);
  minimap(context, gutter);
  chart(context, gutter, painter.rest(0));
  view.zoom = following_ ? std::nullopt : std::optional(view_);
}

void TimelinePanel::drawLatest(Context& context, std::span<const Visit> visits, float height) {
  Painter& painter = context.painter;
  const Interval range = context.view.selection.range;
  const Visit* visit = context.latestOf(visits);
  // Of an animation's run of frames, only the last two, so that their boxes have room for names.
  const int periods = visit != nullptr ? std::max(visit->periods, 2) : 0;
  if (following_ && visit != nullptr)
    show({visit->end.time - ((visit->end.time - visit->begin.time) * 2 / periods), visit->end.time});
  if (following_ && visit == nullptr) show(range == kAllTime ? latestBurst(context.profile()) : range);
  chart(context, 0, height);
  if (following_) return;
  painter.pushFont(Font::Small);
  ImGui::SetCursorScreenPos(ImGui::GetItemRectMax() - ImVec2(painter.px(62), ImGui::GetFrameHeight()));
  following_ = painter.button("Follow");
  ImGui::PopFont();
}

/// Without a gutter for their titles, the other tracks are left out.
void TimelinePanel::chart(Context& context, float gutter, float height) {
  Painter& painter = context.painter;
  const Profile& profile = context.profile();
  const bool compact = gutter == 0;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + gutter);
  ImGui::SetNextItemAllowOverlap();
  const Box whole = Painter::canvas("timeline", {ImGui::GetContentRegionAvail().x, height});
  const bool hovered = ImGui::IsItemHovered();
  const Box ruler{whole.min, {whole.max.x, whole.min.y + painter.px(18)}};
  const Box area{{whole.min.x, ruler.max.y + painter.px(2)}, whole.max};
  navigate(context, {view_, whole.min.x, whole.width()}, ruler, hovered);

  const TimeAxis axis{view_, whole.min.x, whole.width()};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  painter.pushFont(Font::Small);
  list.PushClipRect(whole.min, whole.max, true);
  drawRuler(painter, axis, ruler, 0, whole.max.y, profile.conditions.perCount);
  list.PushClipRect(area.min, area.max, true);
  TrackPainter tracks(context, axis, area, area.min.y - scroll_,
                      hovered && !dragged_ && area.contains(ImGui::GetMousePos()));
  // Under a deep flame chart the other tracks would be out of sight, but in a low timeline it would be under them.
  const bool leadsWithFlames = compact || (area.height() < painter.px(kLowTimeline) && !profile.tasks.empty());
  if (leadsWithFlames) tracks.flames(search_);
  if (!compact) {
    tracks.frames();
    tracks.counters();
    tracks.asyncTasks();
    tracks.transfers();
    tracks.messages();
  }
  tracks.otherRealms(search_, folded_);
  if (!leadsWithFlames) tracks.flames(search_);
  tracks.marks();
  if (match_ && search_.active()) {
    const float row = painter.px(kFlameRowHeight);
    const Box box = match_->depth
                        ? axis.box(match_->time,
                                   tracks.flameTop(match_->realm) + (row * static_cast<float>(*match_->depth)), row - 1)
                        : axis.box(match_->time, tracks.waitsTop(), tracks.waitsHeight());
    list.AddRect(box.min, box.max, context.theme().orange, 0, 0, painter.px(2));
    if (std::exchange(scrollToMatch_, false) && !area.contains({area.min.x, box.max.y})) {
      scroll_ += box.min.y - area.min.y - std::floor(area.height() / 2);
    }
  }
  list.PopClipRect();
  drawRange(context, axis, ruler, whole.max.y);
  list.PopClipRect();
  const float content = tracks.bottom() + scroll_ - area.min.y;
  scroll_ = std::round(std::clamp(scroll_, 0.0F, std::max(0.0F, content - area.height() + painter.px(20))));
  if (hovered) pick(context, tracks.hovered());
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) dragged_ = false;

  ImGui::PopFont();
}

void TimelinePanel::toolbar(Context& context) {
  Painter& painter = context.painter;
  if (painter.button("Show all")) {
    show(context.profile().window);
    following_ = false;
  }
  if (context.host.file == nullptr) {
    painter.toggle("Follow", following_);
    painter.explain("Keep the latest work in view (F)");
  }
  Painter::flow(painter.px(150));
  const std::string before = query_;
  const int step = painter.field("Search", query_, painter.px(150), ImGui::IsKeyPressed(ImGuiKey_Slash, false));
  if (query_ != before) match_.reset();
  if (query_.empty()) return;

  const bool back = painter.flowButton("Previous") || step < 0;
  const bool next = painter.flowButton("Next") || step > 0 || back;
  if (next) match_ = search_.beside(context.profile(), match_, back);
  const std::string count = formatCount(search_.count());
  const std::string place =
      match_ ? formatCount(match_->number) + " of " + count : count + (search_.count() == 1 ? " match" : " matches");
  Painter::flow(Painter::widthOf(place));
  painter.muted(place);
  if (next && match_) {
    for (const AsyncTask& wait : context.analysis.tracks().asyncTasks) {
      if (!match_->depth && wait.time.contains(match_->time.start) &&
          (search_.matches(wait.name) || match_->time.length() == 0))
        match_->time.end = wait.time.end;
    }
    show({match_->time.start - match_->time.length(), match_->time.end + match_->time.length()});
    following_ = false;
    scrollToMatch_ = true;
    folded_.erase(match_->realm);
  }
}

/// The whole recording, with a bar for each task and a frame around what is in view.
void TimelinePanel::minimap(Context& context, float gutter) {
  Painter& painter = context.painter;
  const Theme& theme = context.theme();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + gutter);
  const Box box = Painter::canvas("minimap", {ImGui::GetContentRegionAvail().x, painter.px(26)});
  const Interval window = context.profile().window;
  const TimeAxis axis{{window.start, std::max(window.end, window.start + 1)}, box.min.x, box.width()};
  if (ImGui::IsItemActive()) {
    pan(axis.at(ImGui::GetMousePos().x) - (view_.start + (view_.length() / 2)));
  }
  painter.pushFont(Font::Small);
  painter.label({corner, {box.min.x, box.max.y}}, "All " + formatAmount(context.profile(), window.length()),
                theme.muted);
  ImGui::PopFont();
  painter.note("(minimap)", box);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.min, box.max, theme.panel, painter.px(3));
  const float step = painter.px(2);
  const auto peaks =
      context.analysis.tracks().load.peaks(axis.view, static_cast<std::size_t>(std::max(1.0F, box.width() / step)));
  const double top = std::ranges::max(peaks).value_or(0);
  for (std::size_t i = 0; i < peaks.size() && top > 0; ++i) {
    const float x = box.min.x + (static_cast<float>(i) * step);
    const float height = std::ceil(box.height() * static_cast<float>(std::sqrt(peaks[i].value_or(0) / top)));
    if (height > 0) painter.rects->add({x, box.max.y - height}, {x + step, box.max.y}, theme.muted, RectStyle::Merged);
  }
  painter.rects->submit(list);
  const Box seen = axis.box(view_.clippedTo(axis.view), box.min.y, box.height());
  list.AddRectFilled(seen.min, seen.max, withAlpha(theme.blue, 0.25F));
  list.AddRect(seen.min - ImVec2(1, 0), seen.max + ImVec2(1, 0), theme.blue, 0, 0, painter.px(1));
}

void TimelinePanel::navigate(Context& context, const TimeAxis& axis, Box ruler, bool hovered) {
  const ImGuiIO& io = ImGui::GetIO();
  const Time underMouse = ImGui::IsMousePosValid() ? axis.at(io.MousePos.x) : view_.start;
  if (ImGui::IsItemActivated() && (context.host.shiftHeld || ruler.contains(io.MousePos))) measuringFrom_ = underMouse;
  if (!ImGui::IsItemActive()) measuringFrom_.reset();

  if (ImGui::IsItemActive() && (dragged_ || ImGui::IsMouseDragging(ImGuiMouseButton_Left, context.painter.px(3)))) {
    const ImVec2 moved = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0);
    ImGui::ResetMouseDragDelta();
    dragged_ = true;
    following_ = false;
    if (measuringFrom_) {
      context.view.selection.range = {std::min(*measuringFrom_, underMouse), std::max(*measuringFrom_, underMouse)};
    } else {
      pan(-scaled(view_.length(), moved.x / axis.width));
      scroll_ -= moved.y;
    }
  }
  if (hovered && context.host.shiftHeld) {
    scroll_ -= (io.MouseWheel + io.MouseWheelH) * context.painter.px(3 * kFlameRowHeight);
  } else if (hovered) {
    const double factor = std::pow(kZoomPerNotch, io.MouseWheel) / context.host.pinch;
    if (factor != 1) zoom(context.profile(), underMouse, factor);
    if (io.MouseWheelH != 0) pan(-scaled(view_.length(), io.MouseWheelH * context.painter.px(100) / axis.width));
  }
  steerByKeys(context, axis, hovered);
  scroll_ = std::max(0.0F, std::round(scroll_));

  // The recording stays within reach.
  const Interval window = context.profile().window;
  const Time length = std::min(view_.length(), widestView(context.profile()));
  const Time start = std::clamp(view_.start, window.start - length + (length / 8), window.end);
  view_ = {start, start + length};
}

void TimelinePanel::steerByKeys(Context& context, const TimeAxis& axis, bool hovered) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.KeyCtrl || io.KeySuper || io.KeyAlt) return;
  if (ImGui::IsKeyPressed(ImGuiKey_F, false)) following_ = !following_;
  const auto direction = [](ImGuiKey forward, ImGuiKey back) {
    return static_cast<double>(ImGui::IsKeyDown(forward)) - static_cast<double>(ImGui::IsKeyDown(back));
  };
  // A tap counts as much as a slow frame.
  const double seconds = std::clamp(static_cast<double>(io.DeltaTime), 1.0 / 240, 0.05);
  const double sideways = direction(ImGuiKey_D, ImGuiKey_A);
  const double inwards = direction(ImGuiKey_W, ImGuiKey_S);
  const double downwards = direction(ImGuiKey_DownArrow, ImGuiKey_UpArrow);
  if (sideways != 0) pan(scaled(view_.length(), sideways * kKeyPanRate * seconds));
  if (inwards != 0) {
    zoom(context.profile(), hovered ? axis.at(io.MousePos.x) : view_.start + (view_.length() / 2),
         std::exp2(-inwards * kKeyZoomRate * seconds));
  }
  scroll_ += static_cast<float>(downwards * seconds) * context.painter.px(700);
  context.painter.animating |= sideways != 0 || inwards != 0 || downwards != 0;
}

/// A click selects, and a double click fits.
void TimelinePanel::pick(Context& context, const std::optional<Hovered>& hovered) {
  if (context.host.doubleClicked) {
    show(hovered && hovered->time.length() > 0 ? hovered->time : context.profile().window);
    following_ = false;
    context.painter.animating = true;
  }
  if (!ImGui::IsMouseReleased(ImGuiMouseButton_Left) || dragged_ || !hovered) return;
  if (hovered->realm > 0 && folded_.erase(hovered->realm) == 0) folded_.insert(hovered->realm);
  if (hovered->name == NameId::None) return;
  const Name& name = context.profile().names[hovered->name];
  if (name.kind == NameKind::Message) {
    context.view.selection.point = name.text;
  } else {
    context.view.choose(hovered->name);
  }
}

void TimelinePanel::show(Interval time) {
  const Time margin = std::max(time.length() / 50, (kNarrowestView - time.length()) / 2);
  view_ = {time.start - margin, time.end + margin};
}

void TimelinePanel::zoom(const Profile& profile, Time around, double factor) {
  factor = std::clamp(factor, ratio(kNarrowestView, view_.length()), ratio(widestView(profile), view_.length()));
  view_ = {around - scaled(around - view_.start, factor), around + scaled(view_.end - around, factor)};
  following_ = false;
}

void TimelinePanel::pan(Time by) {
  view_ = {view_.start + by, view_.end + by};
  following_ = false;
}

}  // namespace impact::ui
