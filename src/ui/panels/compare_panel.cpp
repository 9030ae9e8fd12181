#include "ui/panels/compare_panel.hpp"

#include <fmt/format.h>

#include <ranges>

#include "advice/comparison_wording.hpp"
#include "base/units.hpp"
#include "ui/widgets/table.hpp"

namespace impact::ui {
namespace {

constexpr double kRefreshSeconds = 0.5;
constexpr int kWarningsShown = 2;
constexpr float kSideBySideWidth = 900;
constexpr float kLeastGraphHeight = 150;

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

void offerBaseline(Painter& painter, bool hasWork) {
  ImGui::BeginDisabled(!hasWork);
  if (painter.button("Pin this as the baseline", true)) painter.send(command::Pin{});
  ImGui::EndDisabled();
  if (painter.flowButton("Open a baseline…")) painter.send(command::Open{OpenAs::Baseline});
  painter.empty("Nothing to compare with yet",
                "Use the app, and pin the recording. Then change the code, reload, and do the same again: the baseline "
                "outlasts the reload.");
}

}  // namespace

void ComparePanel::draw(Context& context) {
  Painter& painter = context.painter;
  const bool hasBaseline = context.host.baseline != nullptr;
  if (!hasBaseline && !hasFixes(context.analysis)) {
    offerBaseline(painter, context.profile().hasWork());
    return;
  }
  refresh(context);
  ImGui::AlignTextToFramePadding();
  painter.muted(hasBaseline ? "Against " + context.host.baseline->title : "With the fix, against without it");
  if (hasBaseline && context.host.file != nullptr && painter.flowButton("Swap")) painter.send(command::Swap{});
  if (painter.flowButton(hasBaseline ? "Pin this instead" : "Pin this as the baseline")) painter.send(command::Pin{});
  if (hasBaseline && painter.flowButton("Unpin")) painter.send(command::Unpin{});
  if (!shown_ || !shown_->obstacle.empty()) {
    painter.empty(shown_ ? "No comparison" : "Comparing…", shown_ ? shown_->obstacle : "");
    return;
  }

  painter.pushFont(Font::Large);
  painter.paragraph(changeSentence(context.profile(), *shown_),
                    shown_->whole.isNoise() ? 0 : inkOf(context.theme(), shown_->whole));
  ImGui::PopFont();
  for (const Hindsight& hindsight : shown_->hindsight) painter.paragraph(hindsightSentence(hindsight));
  painter.pushFont(Font::Small);
  if (context.view.selection.range != kAllTime)
    painter.muted("Only the selected range is compared, with all of the other side.");
  for (const std::string& warning : shown_->warnings | std::views::take(kWarningsShown))
    painter.paragraph(warning, context.theme().muted);
  ImGui::PopFont();

  View& view = context.view;
  if (painter.button("Merged", !view.isOn(Switch::InOrder))) view.set(Switch::InOrder, false);
  if (painter.flowButton("In time order", view.isOn(Switch::InOrder))) view.set(Switch::InOrder, true);
  if (!shown_->points.empty()) context.toggle("List messages", Switch::ListMessages);
  const bool copy = copyButton(painter);
  const ImVec2 room{ImGui::GetContentRegionAvail().x, painter.rest(kLeastGraphHeight)};
  const bool beside = room.x >= painter.px(kSideBySideWidth);
  graph(context, beside ? ImVec2(std::floor(room.x * 0.56F), room.y)
                        : ImVec2(room.x, std::max(painter.px(kLeastGraphHeight), std::floor(room.y * 0.52F))));
  if (beside) ImGui::SameLine();
  table(context, copy);
}

void ComparePanel::refresh(Context& context) {
  const auto question = std::tuple(context.host.baselines, context.profile().generation, context.view.selection);
  const bool different = std::exchange(question_, question) != question;
  const bool outdated = tasks_ != context.profile().tasks.endIndex();
  if (different) {
    shown_.reset();
    canvas_.zoomOut(context.view.compareZoom);
  }
  if (different || (!work_ && (!shown_ || (outdated && ImGui::GetTime() - begunAt_ > kRefreshSeconds)))) {
    work_.reset();
    next_ = std::make_unique<Comparison>();
    work_ = std::make_unique<Work>(
        compare(context.host.baseline != nullptr ? context.host.baseline->analysis : context.analysis, context.analysis,
                context.view.selection.point, *next_, context.view.selection.range));
    tasks_ = context.profile().tasks.endIndex();
    begunAt_ = ImGui::GetTime();
  }
  if (work_ && work_->runUntil(context.deadline)) {
    work_.reset();
    shown_ = std::move(*next_);
  }
  context.painter.animating |= outdated;
}

void ComparePanel::graph(Context& context, ImVec2 size) {
  const std::vector<DiffBox>& boxes = context.view.isOn(Switch::InOrder) ? shown_->inOrder : shown_->merged;
  double whole = 0;
  for (const DiffBox& box : boxes) whole = std::max(whole, box.start + box.width());
  const auto amount = [&](double length) { return formatAmount(context.profile(), std::llround(length)); };
  const auto placeOf = [&](std::size_t i) {
    return FlameCanvas::Place{boxes[i].start / whole, boxes[i].width() / whole, boxes[i].depth};
  };
  const auto paint = [&](FlamePainter& flames, std::size_t i, Box drawn, bool hovered) {
    const auto& [name, depth, start, change] = boxes[i];
    flames.add(drawn, name, fillOf(context.theme(), change), name == context.profile().text(context.view.target));
    if (!hovered) return;
    context.painter.tooltip(name, fmt::format("{} → {} ({}{})", amount(change.before), amount(change.after),
                                              formatChange(change), change.isNoise() ? ", within noise" : ""));
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left))
      context.view.choose(context.profile().names.find(name).value_or(NameId::None));
  };
  ImGui::BeginChild("graph", size);
  canvas_.draw(context, context.view.compareZoom, "Orange is slower, blue is faster", boxes.size(), placeOf, paint);
  ImGui::EndChild();
}

void ComparePanel::table(Context& context, bool copy) {
  const bool ofPoints = context.view.isOn(Switch::ListMessages) && !shown_->points.empty();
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
        .text = [&,
                 side](std::size_t row) { return formatAmount(context.profile(), std::llround(changeOf(row).*side)); },
        .number = [&, side](std::size_t row) { return changeOf(row).*side; },
        .help = shown_->point.empty() ? "Total" : "The mean for one time"};
  };
  const auto drawChange = [&](std::size_t row, Box cell) {
    context.painter.label(cell, formatChange(changeOf(row)), inkOf(context.theme(), changeOf(row)));
  };
  const std::string& selected = ofPoints ? shown_->point : context.profile().text(context.view.target);
  const Table table{.id = "changes",
                    .rows = ofPoints ? shown_->points.size() : shown_->functions.size(),
                    .columns = {{.title = ofPoints ? "Msg" : "Function", .text = nameOf},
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
  const auto click = table.draw(context.painter, 0, copy);
  if (click && ofPoints) context.view.selection.point = nameOf(click->row);
  if (click && !ofPoints) context.view.choose(context.profile().names.find(nameOf(click->row)).value_or(NameId::None));
}

}  // namespace impact::ui
