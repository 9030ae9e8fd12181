#include "analysis/totals/line_figures.hpp"

namespace impact {
namespace {

/// Of the calls on one line, the innermost that has most of the time says more than the loop around it.
bool accountsFor(const LineFigures& inner, const LineFigures& outer) {
  constexpr double kMost = 0.7;
  return inner.isEstimate && outer.isEstimate && inner.time && *inner.time >= scaled(outer.time.value_or(0), kMost);
}

}  // namespace

std::vector<CallCost> costsIn(const Census* census, const std::string& module) {
  std::vector<CallCost> costs;
  if (census == nullptr) return costs;
  std::ranges::copy_if(census->costs, std::back_inserter(costs), [&](const CallCost& one) {
    return one.call.holder.substr(0, one.call.holder.rfind('.')) == module;
  });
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
                                              const FunctionTable& functions, std::span<const CallCost> costs,
                                              const PointStats& stats) {
  const auto [update, view, diff, patch, render] = stats.phases;
  std::vector<LineFigures> figures(listing.places.size());
  std::map<std::int32_t, LineFigures> byLine;
  // From the last, so that each place has heard of all those in it.
  for (std::size_t i = figures.size(); i-- > 0;) {
    const SourcePlace& place = listing.places[i];
    LineFigures& own = figures[i];
    if (place.kind == PlaceKind::Function) {
      const NameId name = profile.names.find(place.name).value_or(NameId::None);
      const FunctionTotals totals = name == NameId::None ? FunctionTotals{} : functions[name];
      own = {totals.total > 0 ? std::optional(totals.total) : std::nullopt,
             totals.callsAreKnown() ? std::optional(static_cast<double>(totals.calls)) : std::nullopt, false, name};
    } else if (place.kind == PlaceKind::Call && place.call >= 0 && std::cmp_less(place.call, costs.size())) {
      const CallCost& cost = costs[static_cast<std::size_t>(place.call)];
      own = {scaled(cost.inDraw ? view + diff : update, cost.share), cost.count, true,
             profile.names.find(cost.call.callee).value_or(NameId::None)};
    }
    if ((own.time || own.calls) && !accountsFor(byLine[place.line], own)) byLine[place.line] = own;
    if (!own.isEstimate || !own.time || place.parent < 0 || std::cmp_greater_equal(place.parent, i)) continue;
    LineFigures& outer = figures[static_cast<std::size_t>(place.parent)];
    outer.time = outer.time.value_or(0) + *own.time;
    if (place.once) outer.calls = own.calls;
  }
  return byLine;
}

}  // namespace impact
