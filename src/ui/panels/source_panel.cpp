#include "ui/panels/source_panel.hpp"

#include <fmt/format.h>

#include "advice/ranking.hpp"
#include "base/units.hpp"

namespace impact::ui {
namespace {

constexpr float kCallsEnd = 128;
constexpr float kTimeEnd = 58;
constexpr float kCodeStart = 172;

/// The selected function, or else the one that the best finding would edit, or else the app's costliest.
NameId subjectOf(const Context& context, const FunctionTable& functions) {
  const Names& names = context.profile().names;
  const auto hasModule = [&](NameId id) { return names[id].isFunction() && names[id].module != NameId::None; };
  if (hasModule(context.view.target)) return context.view.target;
  for (const StoredFinding* finding : rankedFindingsAt(context.profile(), context.view.selection.point)) {
    if (const NameId holder = names.find(finding->recipe.holder).value_or(NameId::None); hasModule(holder))
      return holder;
  }
  for (const NameId id : functions.names()) {
    if (names[id].kind == NameKind::Function && hasModule(id)) return id;
  }
  return NameId::None;
}

}  // namespace

void SourcePanel::draw(Context& context) {
  Painter& painter = context.painter;
  const Profile& profile = context.profile();
  const FunctionTable& functions = context.analysis.functions(context.view.selection, context.deadline);
  const NameId subject = subjectOf(context, functions);
  if (subject == NameId::None) {
    painter.empty("No Elm function has run yet", "Use the app. Its code then appears here, with time and calls.");
    return;
  }
  const std::string& module = profile.names[profile.names[subject].module].text;
  const std::vector<CallCost> costs = costsIn(profile, context.analysis.points(), module, context.view.selection.point);
  std::string question = module;
  for (const CallCost& cost : costs)
    question += fmt::format(" {} {} {}", cost.call.holder, cost.call.callee, cost.call.ordinal);
  if (std::exchange(asked_, question) != question) {
    ListingRequest request{module, {}};
    for (const CallCost& cost : costs) request.calls.push_back(cost.call);
    painter.send(command::ReadSource{request});
    listingsBefore_ = context.host.listings;
  }
  if (context.host.listings == listingsBefore_) {
    painter.empty("Reading " + module + "…", {});
    return;
  }

  const bool hasText = !context.host.listing.file.empty();
  const Listing names = hasText ? Listing{} : listingOfNames(profile, functions, module, costs);
  const Listing& listing = hasText ? context.host.listing : names;
  painter.heading(hasText ? listing.file : module);
  painter.pushFont(Font::Small);
  painter.muted("A function has all that was recorded." +
                std::string(costs.empty() ? " Its lines get figures once a point has been inspected."
                                          : " A line has its own part of that (≈), and its calls in one step.") +
                (hasText ? " Double-click a line to edit it."
                         : " For the text of your own modules, use a plugin or elm-impact serve."));
  ImGui::PopFont();
  const auto place = std::ranges::find(listing.places, profile.names[subject].text, &SourcePlace::name);
  const bool isNew = std::exchange(revealed_, subject) != subject && place != listing.places.end();
  lines(context, listing, figuresOf(listing, profile, functions, costs), isNew ? place->line : 0);
}

void SourcePanel::lines(Context& context, const Listing& listing, const std::map<std::int32_t, LineFigures>& figures,
                        std::int32_t reveal) {
  Painter& painter = context.painter;
  const Theme& theme = context.theme();
  painter.pushFont(Font::Code);
  const float height = ImGui::GetFontSize() + painter.px(3);
  const auto longest = std::ranges::max_element(listing.lines, {}, &std::string::size);
  const float width = painter.px(kCodeStart) + (longest == listing.lines.end() ? 0 : Painter::widthOf(*longest));
  ImGui::SetNextWindowContentSize({width, height * static_cast<float>(listing.lines.size())});
  if (reveal > 0) ImGui::SetNextWindowScroll({0, height * static_cast<float>(std::max(0, reveal - 3))});
  ImGui::BeginChild("lines", {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  Time most = 1;
  for (const auto& [line, one] : figures) most = std::max(most, one.time.value_or(0));

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto first = static_cast<std::size_t>(ImGui::GetScrollY() / height);
  const auto count = static_cast<std::size_t>(ImGui::GetWindowHeight() / height) + 2;
  for (std::size_t i = first; i < std::min(listing.lines.size(), first + count); ++i) {
    const ImVec2 at = corner + ImVec2(0, height * static_cast<float>(i));
    const Box row{at, at + ImVec2(std::max(width, ImGui::GetWindowWidth()), height)};
    const auto rightOf = [&](float end) { return at + ImVec2(painter.px(end), height / 2); };
    const bool hovered = ImGui::IsWindowHovered() && row.contains(ImGui::GetMousePos());
    if (const auto found = figures.find(static_cast<std::int32_t>(i + 1)); found != figures.end()) {
      const auto& [time, calls, isEstimate, function] = found->second;
      const ImU32 ink = isEstimate ? theme.orange : theme.blue;
      const auto heat = static_cast<float>(ratio(time.value_or(0), most));
      ImGui::GetWindowDrawList()->AddRectFilled(row.min, row.max, withAlpha(ink, 0.2F * heat));
      painter.pushFont(Font::Small);
      if (time) painter.labelAt(rightOf(kTimeEnd), {1, 0.5F}, (isEstimate ? "≈" : "") + formatTime(*time), ink);
      if (calls) painter.labelAt(rightOf(kCallsEnd), {1, 0.5F}, formatNumber(*calls) + "×", ink);
      ImGui::PopFont();
      if (hovered && !isEstimate && ImGui::IsMouseReleased(ImGuiMouseButton_Left))
        context.view.choose(revealed_ = function);
    }
    if (!listing.file.empty()) {
      painter.labelAt(rightOf(kCodeStart - 8), {1, 0.5F}, std::to_string(i + 1), withAlpha(theme.muted, 0.7F));
      if (hovered && context.host.doubleClicked) painter.send(command::Edit{fmt::format("{}:{}", listing.file, i + 1)});
    }
    const float left = painter.px(listing.file.empty() ? kCallsEnd + 12 : kCodeStart);
    if (!listing.lines[i].empty()) painter.label({at + ImVec2(left, 0), row.max}, listing.lines[i], theme.text);
  }
  ImGui::EndChild();
  ImGui::PopFont();
}

}  // namespace impact::ui
