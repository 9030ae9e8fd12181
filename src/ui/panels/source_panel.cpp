#include "ui/panels/source_panel.hpp"

#include <fmt/format.h>

#include "advice/ranking.hpp"
#include "base/units.hpp"

namespace impact::ui {
namespace {

constexpr float kCallsEnd = 128;
constexpr float kTimeEnd = 58;
constexpr float kCodeStart = 172;

/// The selected function, or else the one that the best finding would edit, or else the costliest: of the
/// selected module, or of the app. A module in which nothing ran stands for itself.
NameId subjectOf(const Context& context, const FunctionTable& functions) {
  const Names& names = context.profile().names;
  const auto hasModule = [&](NameId id) { return names[id].isFunction() && names[id].module != NameId::None; };
  if (hasModule(context.view.target)) return context.view.target;
  const bool isModule = names[context.view.target].kind == NameKind::Module;
  const auto fits = [&](NameId id) {
    return hasModule(id) && (isModule ? names[id].module == context.view.target : names[id].kind == NameKind::Function);
  };
  for (const StoredFinding* finding : rankedFindings(context.profile(), context.points())) {
    if (const NameId holder = names.find(finding->recipe.holder).value_or(NameId::None); fits(holder)) return holder;
  }
  for (const NameId id : functions.names()) {
    if (fits(id)) return id;
  }
  return isModule ? context.view.target : NameId::None;
}

/// The indices of a function's first line, and of the first after it that is not indented further.
std::pair<std::size_t, std::size_t> linesOf(const Listing& listing, const std::string& function) {
  const auto place = std::ranges::find(listing.places, function, &SourcePlace::name);
  if (function.empty() || place == listing.places.end() || place->line < 1 ||
      std::cmp_greater(place->line, listing.lines.size()))
    return {};
  const auto first = static_cast<std::size_t>(place->line - 1);
  const auto indentOf = [&](std::size_t line) { return listing.lines[line].find_first_not_of(' '); };
  std::size_t end = first + 1;
  for (std::size_t line = end; line < listing.lines.size() && indentOf(line) > indentOf(first); ++line) {
    if (indentOf(line) != std::string::npos) end = line + 1;
  }
  return {first, end};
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
  const Name& name = profile.names[subject];
  const std::string& module = name.kind == NameKind::Module ? name.text : profile.names[name.module].text;
  const std::vector<CallCost> costs = costsIn(profile, context.analysis.points(), module, context.points());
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
                std::string(costs.empty() ? " Its lines get figures once a Msg has been inspected."
                                          : " A line has its own part of that (≈), and its calls in one step.") +
                (hasText && context.host.canEdit ? " Double-click a line to edit it." : "") +
                (hasText ? "" : " For the text of your own modules, use a plugin or elm-impact serve."));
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
  ImGui::BeginChild("lines", {0, painter.rest(160)}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  Time most = 1;
  for (const auto& [line, one] : figures) most = std::max(most, one.time.value_or(0));

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (const auto [from, to] = linesOf(listing, context.profile().text(context.view.target)); from < to) {
    const Box mark{corner + ImVec2(0, height * static_cast<float>(from)),
                   corner + ImVec2(painter.px(3), height * static_cast<float>(to))};
    ImGui::GetWindowDrawList()->AddRectFilled(mark.min, mark.max, theme.blue);
    ImGui::GetWindowDrawList()->AddRectFilled(
        mark.min, {corner.x + std::max(width, ImGui::GetWindowWidth()), mark.max.y}, withAlpha(theme.text, 0.06F));
    painter.note("(selected function)", mark);
  }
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
      if (hovered && context.host.doubleClicked && context.host.canEdit)
        painter.send(command::Edit{fmt::format("{}:{}", listing.file, i + 1)});
    }
    const float left = painter.px(listing.file.empty() ? kCallsEnd + 12 : kCodeStart);
    if (!listing.lines[i].empty()) painter.label({at + ImVec2(left, 0), row.max}, listing.lines[i], theme.text);
  }
  ImGui::EndChild();
  ImGui::PopFont();
}

}  // namespace impact::ui
