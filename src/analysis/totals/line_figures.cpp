#include "analysis/totals/line_figures.hpp"

namespace impact {

std::vector<CallCost> costsIn(const Profile& profile, const Points& points, const std::string& module,
                              std::span<const std::string> only) {
  std::map<std::string, std::pair<Time, std::vector<CallCost>>> byHolder;
  for (const Census& census : profile.censuses) {
    const Point* point = points.find(census.point);
    if (point == nullptr || (!only.empty() && std::ranges::count(only, census.point) == 0)) continue;
    std::map<std::string, std::pair<Time, std::vector<CallCost>>> own;
    for (const CallCost& cost : census.costs) {
      if (cost.call.holder.substr(0, cost.call.holder.rfind('.')) != module) continue;
      auto& [time, costs] = own[cost.call.holder];
      time = std::max(time, scaled(point->totalLength, cost.share));
      // A definition that runs in both update and view has each call twice, and the costlier comes first.
      const auto isSame = [&](const CallCost& other) { return other.call == cost.call; };
      if (std::ranges::none_of(costs, isSame)) costs.push_back(cost);
    }
    for (auto& [holder, entry] : own) {
      if (entry.first >= byHolder[holder].first) byHolder[holder] = std::move(entry);
    }
  }
  std::vector<CallCost> costs;
  for (const auto& [holder, entry] : byHolder) costs.insert(costs.end(), entry.second.begin(), entry.second.end());
  return costs;
}

Listing listingOfNames(const Profile& profile, const FunctionTable& functions, const std::string& module,
                       std::span<const CallCost> costs) {
  Listing listing{.module = module};
  const auto add = [&](std::string text, SourcePlace place) {
    listing.lines.push_back(std::move(text));
    place.line = static_cast<std::int32_t>(listing.lines.size());
    listing.places.push_back(std::move(place));
  };
  for (const NameId id : functions.names()) {
    const Name& name = profile.names[id];
    if (!name.isFunction() || profile.names[name.module].text != module) continue;
    const auto parent = static_cast<std::int32_t>(listing.places.size());
    add(name.text, {.kind = PlaceKind::Function, .parent = -1, .name = name.text});
    for (std::size_t i = 0; i < costs.size(); ++i) {
      if (costs[i].call.holder != name.text) continue;
      add("    " + costs[i].call.callee,
          {.kind = PlaceKind::Call, .parent = parent, .call = static_cast<std::int32_t>(i)});
    }
  }
  return listing;
}

std::map<std::int32_t, LineFigures> figuresOf(const Listing& listing, const Profile& profile,
                                              const FunctionTable& functions, std::span<const CallCost> costs) {
  const auto idOf = [&](const std::string& name) { return profile.names.find(name).value_or(NameId::None); };
  const auto totalsOf = [&](NameId name) { return name == NameId::None ? FunctionTotals{} : functions[name]; };
  std::map<std::int32_t, LineFigures> byLine;
  std::map<std::int32_t, double> mostOnLine;
  for (const SourcePlace& place : listing.places) {
    if (place.kind != PlaceKind::Call || place.call < 0 || std::cmp_greater_equal(place.call, costs.size())) continue;
    const CallCost& cost = costs[static_cast<std::size_t>(place.call)];
    LineFigures& line = byLine[place.line];
    // Format version 2 has no call's own time, so its lines have only counts.
    if (const Time whole = totalsOf(idOf(cost.call.holder)).total; whole > 0 && cost.ofHolder > 0)
      line.time = line.time.value_or(0) + scaled(whole, cost.ofHolder);
    // Of the calls on one line, the costliest gives the count.
    if (cost.ofHolder >= mostOnLine[place.line]) {
      mostOnLine[place.line] = cost.ofHolder;
      line.calls = cost.count;
      line.function = idOf(cost.call.callee);
    }
    if (!place.once || place.parent < 0 || std::cmp_greater_equal(place.parent, listing.places.size())) continue;
    const SourcePlace& outer = listing.places[static_cast<std::size_t>(place.parent)];
    if (outer.kind != PlaceKind::Call && !byLine[outer.line].calls) byLine[outer.line].calls = cost.count;
  }
  for (const SourcePlace& place : listing.places) {
    if (place.kind != PlaceKind::Function) continue;
    const FunctionTotals totals = totalsOf(idOf(place.name));
    if (totals.total == 0 && !totals.callsAreKnown()) continue;
    byLine[place.line] = {totals.total > 0 ? std::optional(totals.total) : std::nullopt,
                          totals.callsAreKnown() ? std::optional(static_cast<double>(totals.calls)) : std::nullopt,
                          false, idOf(place.name)};
  }
  return byLine;
}

}  // namespace impact
