#include <fmt/format.h>

#include "base/markdown.hpp"
#include "base/units.hpp"
#include "ui/panels/simple_panels.hpp"
#include "ui/widgets/table.hpp"

namespace impact::ui {
namespace {

constexpr std::array kParties{"JavaScript", "Elm", "Server"};
constexpr float kRowHeight = 42;
constexpr float kTimeColumn = 64;

const char* nameOf(Party party) { return kParties.at(static_cast<std::size_t>(party)); }

std::string timeOf(const Transfer& transfer) { return fmt::format("{:.3f} s", ratio(transfer.time, kSecond)); }

std::string describe(const Profile& profile, const Transfer& transfer) {
  const std::string& name = profile.text(transfer.name);
  const std::string& message = profile.text(transfer.message);
  if (transfer.from == transfer.to) return name + " took " + formatTime(transfer.length);
  if (transfer.to != Party::Elm) return name;
  const std::string wait = transfer.requested && transfer.from != Party::Server
                               ? " after " + formatTime(transfer.time - *transfer.requested)
                               : "";
  return name + (message.empty() ? "" : " → " + message) + wait;
}

/// What led to something that Elm sent, or what came of something that it got.
std::string detailsOf(const Analysis& analysis, const Transfer& transfer) {
  constexpr double kFewBytes = 1000;
  const Profile& profile = analysis.profile();
  const bool hasMessage = transfer.message != NameId::None;
  std::vector<std::string> details;
  if (transfer.from == Party::Elm) {
    if (transfer.to == Party::Server && transfer.outcome == NameId::None && analysis.tracks().knowsOutcomes)
      details.emplace_back("no reply yet");
    if (hasMessage) details.push_back("from " + profile.text(transfer.message));
  } else {
    const std::string& outcome = profile.text(transfer.outcome);
    if (transfer.from == Party::Server && transfer.requested)
      details.push_back(fmt::format("{}{} after {}", isFailure(outcome) ? "failed: " : "",
                                    outcome.empty() ? "answered" : outcome,
                                    formatTime(transfer.time - *transfer.requested)));
    if (transfer.bytes > 0)
      details.push_back(transfer.bytes < kFewBytes ? formatNumber(transfer.bytes) + " B" : formatBytes(transfer.bytes));
    const TaskId frame = hasMessage ? analysis.schedule()[transfer.task].nextFrame : kNoTask;
    if (frame != kNoTask) details.push_back("drawn in " + formatTime(profile.tasks[frame].time.end - transfer.time));
  }
  std::string text;
  for (const std::string& detail : details) text += (text.empty() ? "" : ", ") + detail;
  return text;
}

float lifeline(const Painter& painter, Box row, Party party) {
  const float left = row.min.x + painter.px(kTimeColumn + 34);
  return std::floor(left + ((row.max.x - painter.px(34) - left) * static_cast<float>(party) / 2));
}

void drawArrow(Context& context, const Transfer& transfer, Box row) {
  Painter& painter = context.painter;
  const Theme& theme = context.theme();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const Party party : {Party::JavaScript, Party::Elm, Party::Server}) {
    const float x = lifeline(painter, row, party);
    list.AddRectFilled({x, row.min.y}, {x + painter.px(1), row.max.y}, theme.waiting);
  }
  painter.label({{row.min.x, row.min.y + painter.px(4)}, row.max}, timeOf(transfer), theme.muted);
  const float from = lifeline(painter, row, transfer.from);
  if (transfer.from == transfer.to) {
    list.AddRectFilled({from - painter.px(3), row.min.y + painter.px(3)},
                       {from + painter.px(4), row.max.y - painter.px(3)}, theme.series[2]);
    painter.labelAt({from - painter.px(9), row.min.y + (row.height() / 2)}, {1, 0.5F},
                    describe(context.profile(), transfer), theme.series[2]);
    return;
  }
  const float to = lifeline(painter, row, transfer.to);
  const float y = row.min.y + painter.px(23);
  const float back = to > from ? -painter.px(8) : painter.px(8);
  const ImU32 color = context.colorOf(transfer);
  list.AddRectFilled({std::min(from, to), y}, {std::max(from, to), y + painter.px(1)}, color);
  list.AddTriangleFilled({to, y + 0.5F}, {to + back, y - (back / 2) + 0.5F}, {to + back, y + (back / 2) + 0.5F}, color);
  // Where half of the width is too little, a text may begin further left, and run on to the right.
  const auto write = [&](const std::string& text, float top, float bottom, ImU32 ink) {
    const float left = std::max(row.min.x + painter.px(kTimeColumn),
                                std::min(std::min(from, to) + painter.px(10), row.max.x - Painter::widthOf(text) - 1));
    painter.label({{left, top}, {row.max.x, bottom}}, text, ink);
  };
  write(describe(context.profile(), transfer), row.min.y, y, theme.text);
  if (const std::string details = detailsOf(context.analysis, transfer); !details.empty())
    write(details, y, row.max.y, color == theme.orange ? color : theme.muted);
}

/// What can be done with the selected port.
void portActions(Context& context, std::span<const Transfer> traffic) {
  Painter& painter = context.painter;
  const Profile& profile = context.profile();
  const NameId port = context.view.target;
  if (profile.names[port].kind != NameKind::Port) return;
  const std::string& name = profile.text(port);
  const bool watched = std::ranges::count(profile.watched, name) > 0;
  if (painter.flowButton("Measure up to here", watched)) painter.send(command::Watch{name, !watched});
  painter.explain("Measure the time from each event until a value passes through " + name);

  // The likeliest request is the last one sent before this port's first value.
  const auto reply = std::ranges::find(traffic, port, &Transfer::name);
  if (reply == traffic.end() || reply->to != Party::Elm ||
      std::ranges::count(profile.portPairs, name, &PortPair::reply) > 0)
    return;
  for (auto request = reply; request-- != traffic.begin();) {
    if (request->to != Party::JavaScript) continue;
    const std::string& requestName = profile.text(request->name);
    if (painter.flowButton("It answers " + requestName)) painter.send(command::PairPorts{requestName, name});
    painter.explain(
        "Declare that each request gets one reply, in order, so that an earlier request brings an earlier reply");
    return;
  }
}

}  // namespace

void drawTrafficPanel(Context& context) {
  Painter& painter = context.painter;
  const Profile& profile = context.profile();
  const std::vector<Transfer>& all = context.analysis.tracks().traffic;
  const Selection& selection = context.view.selection;
  const std::span<const Transfer> traffic(std::ranges::lower_bound(all, selection.range.start, {}, &Transfer::time),
                                          std::ranges::upper_bound(all, selection.range.end, {}, &Transfer::time));
  if (traffic.empty()) {
    painter.empty("No traffic here",
                  "Values sent through ports, and elm/http requests with their replies, appear here in order.");
    return;
  }
  ImGui::AlignTextToFramePadding();
  painter.muted("Double-click to see one in time");
  if (copyButton(painter)) {
    std::vector<std::vector<std::string>> rows{{"Time", "From", "To", "What", "Details"}};
    for (const Transfer& one : traffic)
      rows.push_back(
          {timeOf(one), nameOf(one.from), nameOf(one.to), describe(profile, one), detailsOf(context.analysis, one)});
    painter.send(command::Copy{markdownTable(rows)});
  }
  portActions(context, all);

  const float width = ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ScrollbarSize;
  const Box header = Painter::canvas("parties", {width, ImGui::GetFontSize()});
  painter.pushFont(Font::Bold);
  for (const Party party : {Party::JavaScript, Party::Elm, Party::Server}) {
    painter.labelAt({lifeline(painter, header, party), header.min.y}, {0.5F, 0}, nameOf(party), context.theme().text);
  }
  ImGui::PopFont();

  ImGui::BeginChild("sequence", {0, painter.rest(4 * kRowHeight)});
  painter.pushFont(Font::Small);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  const bool atEnd = ImGui::GetScrollY() >= ImGui::GetScrollMaxY();
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(traffic.size()), painter.px(kRowHeight));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Transfer& transfer = traffic[static_cast<std::size_t>(i)];
      const ImVec2 at = ImGui::GetCursorScreenPos();
      const ImVec2 size{width, painter.px(kRowHeight)};
      const bool selected = transfer.name == context.view.target || context.isSelected(transfer.time, transfer.message);
      ImGui::PushID(i);
      if (ImGui::Selectable("##transfer", selected, 0, size)) context.view.choose(transfer.name);
      ImGui::PopID();
      if (ImGui::IsItemHovered() && context.host.doubleClicked) {
        const Interval task = transfer.task != kNoTask ? profile.tasks[transfer.task].time
                                                       : Interval{transfer.time, transfer.time + transfer.length};
        context.view.showInTimeline({transfer.requested.value_or(task.start), task.end});
      }
      if (selected) painter.note("(selected)", {at, at + size});
      drawArrow(context, transfer, {at, at + size});
    }
  }
  if (atEnd) ImGui::SetScrollHereY(1);
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::EndChild();
}

}  // namespace impact::ui
