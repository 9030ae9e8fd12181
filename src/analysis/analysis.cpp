#include "analysis/analysis.hpp"

namespace impact {
namespace {

constexpr std::size_t kKeptSums = 3;

}  // namespace

Analysis::State::State(const Profile& profile)
    : generation(profile.generation),
      schedule(profile),
      points(schedule),
      tracks(schedule),
      actions(schedule),
      costs(profile, Basis::Total),
      selfCosts(profile, Basis::Self) {}

Analysis::Analysis(const Profile& profile) : profile_(&profile), state_(std::make_unique<State>(profile)) {}

void Analysis::update(Deadline& deadline) {
  if (state_->generation != profile_->generation) state_ = std::make_unique<State>(*profile_);
  trim();
  while (state_->schedule.end() < profile_->tasks.endIndex()) {
    state_->schedule.addNext();
    state_->points.addTask(state_->schedule.end() - 1);
    state_->tracks.addTask(state_->schedule.end() - 1);
    if (deadline.passed()) return;
  }
  state_->points.addEventsUntil(profile_->events.endIndex());
  state_->tracks.addEventsUntil(profile_->events.endIndex());
}

Work Analysis::updateInSlices() {
  for (;; co_yield {}) {
    Deadline slice = Deadline::after(2);
    update(slice);
    if (!slice.cutShort()) co_return;
  }
}

void Analysis::trim() {
  state_->functions.keep(kKeptSums);
  state_->neighbours.keep(1);
  state_->trees.keep(1);
  state_->impacts.keep(kKeptImpacts);
  state_->stats.keep(2);
}

template <typename Sum>
const Sum& Analysis::catchUp(Summed<Sum>& summed, const Selection& selection, Deadline& deadline) {
  const Point* point = points().find(selection.point);
  while (const std::optional<TaskId> task = summed.cursor.next(schedule(), selection, point)) {
    const Task& selected = profile_->tasks[*task];
    for (const Share& share : sharesOf(*profile_, selected, summed.cursor.message())) {
      summed.sum.add(*profile_, selected, {share.time.clippedTo(selection.range), share.calls, share.isFirst});
    }
    if (deadline.passed()) return summed.sum;
  }
  while (const auto stretch =
             selection.point.empty() ? summed.imports.next(*profile_, selection.range) : std::nullopt) {
    summed.sum.add(profile_->names, *stretch->spans, stretch->time);
    if (deadline.passed()) break;
  }
  return summed.sum;
}

const std::vector<Crash>& Analysis::crashes() {
  state_->crashes.update(*profile_);
  return state_->crashes.all();
}

const Actions& Analysis::actions(Deadline& deadline) {
  state_->actions.update(points(), deadline);
  return state_->actions;
}

const Breakdown& Analysis::breakdown(const Action& action) {
  auto& [of, breakdown] = state_->breakdowns[action.name];
  if (const std::pair now(action.total, profile_->events.endIndex()); std::exchange(of, now) != now)
    breakdown = breakdownOf(schedule(), action, state_->costs, state_->selfCosts);
  return breakdown;
}

const FunctionTable& Analysis::functions(const Selection& selection, Deadline& deadline) {
  return catchUp(state_->functions.get(selection, [] { return Summed<FunctionTable>{}; }), selection, deadline);
}

const Neighbours& Analysis::neighbours(const Selection& selection, NameId function, Deadline& deadline) {
  const auto make = [&] { return Summed<Neighbours>{Neighbours(function), {}}; };
  return catchUp(state_->neighbours.get({selection, function}, make), selection, deadline);
}

const CallTree& Analysis::tree(const Selection& selection, const TreeOptions& options, Deadline& deadline) {
  const auto make = [&] { return Summed<CallTree>{CallTree(options), {}}; };
  return catchUp(state_->trees.get({selection, options}, make), selection, deadline);
}

Impact& Analysis::impact(const ImpactQuery& query, Deadline& deadline) {
  Impact& impact = state_->impacts.get(query, [&] { return Impact(schedule(), state_->actions, query); });
  if (Deadline never = Deadline::never(); !query.action.empty()) actions(never);
  if (const Point* point = points().find(query.point)) impact.update(*point, deadline);
  return impact;
}

const PointStats& Analysis::stats(const Point& point, Interval range, Deadline& deadline) {
  PointStats& stats = state_->stats.get(range, [] { return std::map<std::string, PointStats>{}; })[point.name];
  stats.update(*profile_, point, range, state_->costs, state_->selfCosts, deadline);
  return stats;
}

}  // namespace impact
