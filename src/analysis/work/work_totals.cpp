#include "analysis/work/work_totals.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/work/outlook.hpp"
#include "analysis/work/weights.hpp"
#include "base/sort.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

double inAll(const ActionWork& action, double ofOneVisit) { return ofOneVisit * static_cast<double>(action.visits); }

ActionWork workOf(const PlayedAction& action, std::span<const WorkLog> logs, std::span<const std::string> names) {
  using Sums = std::array<std::int64_t, 2>;
  std::map<std::int32_t, Sums> byFunction;
  Sums whole{};
  std::array<double, 2> ms{};
  for (std::size_t side = 0; side < 2; ++side) {
    const WorkLog& log = side == 0 ? logs.front() : logs.back();
    for (const std::size_t at : action.inputs) {
      ms.at(side) += log.inputs()[at].ms;
      for (const auto [function, work] : log.inputs()[at].shares) {
        byFunction[function].at(side) += work;
        whole.at(side) += work;
      }
    }
  }
  const auto visits = static_cast<double>(action.visits);
  const auto mean = [&](const Sums& sums) {
    return BeforeAndAfter{static_cast<double>(sums[0]) / kStep / visits, static_cast<double>(sums[1]) / kStep / visits};
  };
  ActionWork result{action.name, action.visits, mean(whole), {ms[0] / visits, ms[1] / visits}};
  for (const auto& [function, sums] : byFunction)
    result.functions.push_back({names[static_cast<std::size_t>(function)], mean(sums)});
  sortStably(result.functions, {}, [](const FunctionWork& one) {
    return std::tuple(-std::abs(one.work.difference()), -one.work.before, std::string_view(one.name));
  });
  return result;
}

WorkTotals::Place placeIn(const WorkLog& log, std::size_t at) {
  for (const PlayedAction& action : actionsOf(log.inputs())) {
    if (std::ranges::binary_search(action.inputs, at)) return {at + 1, action.name, log.inputs()[at]};
  }
  return {};
}

}  // namespace

bool WorkTotals::isLost() const {
  return std::ranges::any_of(builds, [](const Build& build) { return build.loss.kind != LossKind::None; });
}

std::optional<BeforeAndAfter> WorkTotals::workAtScale(const std::string& action) const {
  if (growths.empty()) return std::nullopt;
  const Growth* before = growthOf(growths.front().all, action);
  const Growth* after = growthOf(growths.back().all, action);
  if (before == nullptr || after == nullptr || !before->obstacle.empty() || !after->obstacle.empty())
    return std::nullopt;
  return BeforeAndAfter{outlookOf(*before, scale).work, outlookOf(*after, scale).work};
}

bool WorkTotals::growsPast(const ActionWork& action, double share) const {
  const auto isDire = [&](const Growths& side) {
    const Growth* growth = growthOf(side.all, action.name);
    return growth != nullptr && (outlookOf(*growth, scale).overflows || growth->work.order == Order::Worse);
  };
  if (std::isfinite(share) && !growths.empty() && isDire(growths.back()) && !isDire(growths.front())) return true;
  return workAtScale(action.name).value_or(action.work).growsPast(share);
}

WorkTotals totalsOf(std::span<const WorkLog> logs, const Ending& ending) {
  const std::vector<WorkLog::Input>& inputs = logs.front().inputs();
  WorkTotals totals{
      .parting = ending.parting, .leftOut = ending.leftOut, .growths = ending.growths, .scale = ending.scale};
  for (std::size_t side = 0; side < logs.size(); ++side) {
    WorkTotals::Build& build = totals.builds.emplace_back(WorkTotals::Build{ending.losses.at(side)});
    // The other build may have made more of that input.
    const bool isOtherLost = ending.losses.at(logs.size() - 1 - side).kind != LossKind::None;
    if (build.loss.kind != LossKind::None)
      build.lostAt = placeIn(logs[isOtherLost ? side : logs.size() - 1 - side], inputs.size() - 1);
    build.crashes = std::ranges::count(logs[side].inputs(), true, &PlayedInput::crashed);
    build.unheard = std::ranges::count(logs[side].inputs(), true, &PlayedInput::unheard);
    build.retimed = std::ranges::count(logs[side].inputs(), true, &PlayedInput::retimed);
  }
  if (ending.parting.difference != Difference::None)
    totals.partedAt = placeIn(logs.front(), static_cast<std::size_t>(ending.parting.input));

  totals.inputs = inputs.size() - (totals.isLost() ? 1 : 0);
  for (const PlayedAction& action : actionsOf(std::span(inputs).first(totals.inputs))) {
    ActionWork work = workOf(action, logs, ending.functions);
    if (work.work.before > 0 || work.work.after > 0) totals.actions.push_back(std::move(work));
  }
  sortStably(totals.actions, {},
             [](const ActionWork& one) { return std::pair(-inAll(one, one.work.before), std::string_view(one.name)); });
  return totals;
}

FixWorth worthOfFix(const WorkTotals& totals) {
  FixWorth worth;
  for (const ActionWork& action : totals.actions) {
    const BeforeAndAfter& work = action.work;
    if (work.before > 0 && work.after <= work.before * (1 - limit::kLeastWorkGain)) worth.gains.push_back(&action);
  }
  sortStably(worth.gains, {}, [](const ActionWork* one) { return inAll(*one, one->work.difference()); });
  for (const ActionWork& action : totals.actions) {
    if (worth.gains.empty() || worth.loses != nullptr || !action.work.growsPast(limit::kLeastWorkGain)) continue;
    const ActionWork& best = *worth.gains.front();
    if (inAll(action, action.work.difference()) > -inAll(best, best.work.difference()) * limit::kMostLossOfGain)
      worth.loses = &action;
  }
  return worth;
}

}  // namespace impact
