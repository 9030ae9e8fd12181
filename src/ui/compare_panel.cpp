#include "ui/compare_panel.hpp"

#include <fmt/format.h>

#include <ranges>

#include "analysis/units.hpp"
#include "ui/table.hpp"

namespace impact::ui {
namespace {

constexpr double kRefreshSeconds = 0.5;
constexpr int kWarningsShown = 2;
constexpr float kSideBySideWidth = 900;

ImU32 inkOf(const Theme& theme, const Change& change) {
  if (change.isNoise()) return theme.muted;
  return change.difference() > 0 ? theme.orange : theme.blue;
}

/// The stronger, the larger the change beside the two times together.
ImU32 fillOf(const Theme& theme, const Change& change) {
  if (change.isNoise()) return theme.waiting;
  const auto strength = static_cast<float>(std::sqrt(std::abs(change.difference()) / (change.before + change.after)));
  return blend(theme.waiting, blend(inkOf(theme, change), theme.background, 0.3F), 0.25F + (0.75F * strength));
}

void offerBaseline(Painter& painter) {
  if (painter.button("Pin this as the baseline", true)) painter.commands.push_back({"pin"});
  if (painter.flowButton("Open a baseline…")) painter.commands.push_back({"open", "baseline"});
  painter.empty("Nothing to compare with yet",
                "Use the app, and pin the recording. Then change the code, reload, and do the same again: the baseline "
                "outlasts the reload.");
}

}  // namespace

void ComparePanel::draw(Frame& frame) {
  Painter& painter = frame.painter;
  if (frame.host.baseline == nullptr) {
    offerBaseline(painter);
    return;
  }
  refresh(frame);
  ImGui::AlignTextToFramePadding();
  painter.muted("Against " + frame.host.baseline->title);
  if (painter.flowButton("Pin this instead")) painter.commands.push_back({"pin"});
  if (painter.flowButton("Unpin")) painter.commands.push_back({"unpin"});
  if (!shown_ || !shown_->obstacle.empty()) {
    painter.empty(shown_ ? "No comparison" : "Comparing…", shown_ ? shown_->obstacle : "");
    return;
  }

  painter.pushFont(Font::Large);
  painter.paragraph(changeSentence(frame.profile(), *shown_),
                    shown_->whole.isNoise() ? 0 : inkOf(frame.theme(), shown_->whole));
  ImGui::PopFont();
  for (const Hindsight& hindsight : shown_->hindsight) painter.paragraph(hindsightSentence(*shown_, hindsight));
  painter.pushFont(Font::Small);
  for (const std::string& warning : shown_->warnings | std::views::take(kWarningsShown))
    painter.paragraph(warning, frame.theme().muted);
  ImGui::PopFont();

  if (painter.button("Merged", !inOrder_)) inOrder_ = false;
  if (painter.flowButton("In time order", inOrder_)) inOrder_ = true;
  if (!shown_->points.empty()) painter.toggle("List messages", ofPoints_);
  const bool copy = copyButton(painter);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const bool beside = room.x >= painter.px(kSideBySideWidth);
  graph(frame, beside ? ImVec2(std::floor(room.x * 0.56F), room.y) : ImVec2(room.x, std::floor(room.y * 0.52F)));
  if (beside) ImGui::SameLine();
  table(frame, copy);
}

void ComparePanel::refresh(Frame& frame) {
  const auto question = std::tuple(frame.host.baselines, frame.profile().generation, frame.view.selection.point);
  const bool different = std::exchange(question_, question) != question;
  const bool outdated = tasks_ != frame.profile().tasks.endIndex();
  if (different) {
    shown_.reset();
    canvas_.zoomOut();
  }
  if (different || (!work_ && (!shown_ || (outdated && ImGui::GetTime() - begunAt_ > kRefreshSeconds)))) {
    work_.reset();
    next_ = std::make_unique<Comparison>();
    work_ = std::make_unique<Work>(
        compare(frame.host.baseline->analysis, frame.analysis, frame.view.selection.point, *next_));
    tasks_ = frame.profile().tasks.endIndex();
    begunAt_ = ImGui::GetTime();
  }
  if (work_ && work_->runUntil(frame.deadline)) {
    work_.reset();
    shown_ = std::move(*next_);
  }
  frame.painter.animating |= outdated;
}

void ComparePanel::graph(Frame& frame, ImVec2 size) {
  const std::vector<DiffBox>& boxes = inOrder_ ? shown_->inOrder : shown_->merged;
  double whole = 0;
  for (const DiffBox& box : boxes) whole = std::max(whole, box.start + box.width());
  const auto amount = [&](double length) { return formatAmount(frame.profile(), std::llround(length)); };
  const auto placeOf = [&](std::size_t i) {
    return FlameCanvas::Place{boxes[i].start / whole, boxes[i].width() / whole, boxes[i].depth};
  };
  const auto paint = [&](FlamePainter& flames, std::size_t i, Box drawn, bool hovered) {
    const auto& [name, depth, start, change] = boxes[i];
    flames.add(drawn, name, fillOf(frame.theme(), change), name == frame.profile().text(frame.view.target));
    if (!hovered) return;
    frame.painter.tooltip(name, fmt::format("{} → {} ({}{})", amount(change.before), amount(change.after),
                                            formatChange(change), change.isNoise() ? ", within noise" : ""));
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left))
      frame.view.target = frame.profile().names.find(name).value_or(NameId::None);
  };
  ImGui::BeginChild("graph", size);
  canvas_.draw(frame, "Orange is slower, blue is faster", boxes.size(), placeOf, paint);
  ImGui::EndChild();
}

void ComparePanel::table(Frame& frame, bool copy) {
  const bool ofPoints = ofPoints_ && !shown_->points.empty();
  const auto nameOf = [&](std::size_t row) {
    return ofPoints ? shown_->points[row].name : shown_->functions[row].name;
  };
  const auto changeOf = [&](std::size_t row) {
    return ofPoints ? shown_->points[row].change : shown_->functions[row].total;
  };
  const auto amountColumn = [&](const char* title, double Change::* side) {
    return Column{
        .title = title,
        .width = 64,
        .text = [&, side](std::size_t row) { return formatAmount(frame.profile(), std::llround(changeOf(row).*side)); },
        .number = [&, side](std::size_t row) { return changeOf(row).*side; },
        .help = shown_->point.empty() ? "Total" : "The mean for one visit"};
  };
  const auto drawChange = [&](std::size_t row, Box cell) {
    frame.painter.label(cell, formatChange(changeOf(row)), inkOf(frame.theme(), changeOf(row)));
  };
  const std::string& selected = ofPoints ? shown_->point : frame.profile().text(frame.view.target);
  const Table table{.id = "changes",
                    .rows = ofPoints ? shown_->points.size() : shown_->functions.size(),
                    .columns = {{.title = ofPoints ? "Msg or point" : "Function", .text = nameOf},
                                amountColumn("Before", &Change::before),
                                amountColumn("After", &Change::after),
                                {.title = "Change",
                                 .width = 70,
                                 .text =
                                     [&](std::size_t row) {
                                       return formatChange(changeOf(row)) + (changeOf(row).isNoise() ? " (noise)" : "");
                                     },
                                 .number = [&](std::size_t row) { return std::abs(changeOf(row).difference()); },
                                 .draw = drawChange,
                                 .help = "Grey is within noise"}},
                    .sortedBy = 3,
                    .isSelected = [&](std::size_t row) { return nameOf(row) == selected; }};
  const auto click = table.draw(frame.painter, 0, copy);
  if (click && ofPoints) frame.view.selection.point = nameOf(click->row);
  if (click && !ofPoints) frame.view.target = frame.profile().names.find(nameOf(click->row)).value_or(NameId::None);
}

}  // namespace impact::ui
