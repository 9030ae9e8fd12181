#include "analysis/totals/function_table.hpp"

#include "base/sort.hpp"

namespace impact {
namespace {

struct Totaller {
  const Names* names;
  std::span<FunctionTotals> totals;
  std::span<std::uint32_t> onStack;

  void enter(NameId name, Interval time) const {
    for (const NameId one : {name, (*names)[name].module}) {
      if (onStack[indexOf(one)]++ == 0) totals[indexOf(one)].total += time.length();
    }
  }
  void leave(NameId name, Interval /*time*/) const {
    for (const NameId one : {name, (*names)[name].module}) --onStack[indexOf(one)];
  }
  void self(NameId name, Interval time) const {
    for (const NameId one : {name, (*names)[name].module}) totals[indexOf(one)].self += time.length();
  }
};

struct NeighbourFinder {
  /// One call of the function, or a run of direct recursion, with what stands below and above it.
  struct Call {
    std::size_t depth;
    NameId caller;
  };

  NameId function;
  std::map<NameId, Time>* callers;
  std::map<NameId, Time>* callees;
  std::vector<NameId> stack;
  std::vector<Call> calls;

  void enter(NameId name, Interval /*time*/) {
    if (name == function) {
      const NameId below = stack.empty() ? NameId::None : stack.back();
      calls.push_back({stack.size(), below == function ? calls.back().caller : below});
    }
    stack.push_back(name);
  }
  void leave(NameId name, Interval /*time*/) {
    stack.pop_back();
    if (name == function) calls.pop_back();
  }
  void self(NameId name, Interval time) {
    if (calls.empty()) return;
    if (calls.back().caller != NameId::None) (*callers)[calls.back().caller] += time.length();
    if (name != function) (*callees)[stack[calls.back().depth + 1]] += time.length();
  }
};

std::vector<Neighbours::Edge> byFallingTime(const std::map<NameId, Time>& times) {
  std::vector<Neighbours::Edge> edges;
  edges.reserve(times.size());
  for (const auto& [name, time] : times) edges.push_back({name, time});
  sortStably(edges, std::greater{}, &Neighbours::Edge::time);
  return edges;
}

void addTo(LazyTally& sum, const LazyTally& tally) {
  sum.function = tally.function;
  sum.hits += tally.hits;
  sum.misses += tally.misses;
  sum.functionChanged += tally.functionChanged;
  sum.missTime += tally.missTime;
  sum.arguments.resize(std::max(sum.arguments.size(), tally.arguments.size()));
  for (std::size_t i = 0; i < tally.arguments.size(); ++i) {
    sum.arguments[i].changed += tally.arguments[i].changed;
    sum.arguments[i].equalAnyway += tally.arguments[i].equalAnyway;
  }
}

}  // namespace

void FunctionTable::addTimes(const Names& names, const SpanStore& spans, Interval part) {
  totals_.resize(names.size());
  onStack_.resize(names.size());
  Totaller totaller{&names, totals_, onStack_};
  if (part.length() > 0) walkSpans(spans, part, totaller);
}

void FunctionTable::add(const Names& names, const SpanStore& spans, Interval part) {
  addTimes(names, spans, part);
  for (std::size_t depth = 0; depth < spans.depth(); ++depth) {
    for (const Span& span : spans.rowFrom(depth, part.start)) {
      if (span.start() >= part.end) break;
      if (depth == 0) inImports_ += span.time().clippedTo(part).length();
      if (!span.exact() || span.start() < part.start) continue;
      for (const NameId one : {span.name(), names[span.name()].module}) ++totals_[indexOf(one)].calls;
    }
  }
}

void FunctionTable::add(const Profile& profile, const Task& task, const Share& share) {
  busy_ += share.time.length();
  addTimes(profile.names, profile.spansOf(task), share.time);
  sites_.resize(profile.sites.size());
  for (const auto& [site, calls] : share.calls) {
    sites_[indexOf(site)].calls += calls;
    const NameId function = profile.calledAt(site);
    for (const NameId one : {function, profile.names[function].module}) totals_[indexOf(one)].calls += calls;
    totals_[indexOf(function)].brief = profile.sites[indexOf(site)].brief;
  }
  if (!share.isFirst) return;
  overhead_.add(profile, task);
  for (const auto& [site, self, total] : task.siteTimes) {
    sites_[indexOf(site)].self += self;
    sites_[indexOf(site)].total += total;
  }
  for (const LazyTally& tally : task.lazy) addTo(lazy_[tally.function], tally);
}

std::vector<NameId> FunctionTable::names() const {
  std::vector<NameId> names;
  for (std::size_t i = 1; i < totals_.size(); ++i) {
    if (totals_[i].calls > 0 || totals_[i].total > 0) names.push_back(static_cast<NameId>(i));
  }
  sortStably(names, std::greater{}, [&](NameId name) { return totals_[indexOf(name)].self; });
  return names;
}

std::vector<LazyTally> FunctionTable::lazy() const {
  std::vector<LazyTally> tallies;
  tallies.reserve(lazy_.size());
  for (const auto& entry : lazy_) tallies.push_back(entry.second);
  sortStably(tallies, std::greater{}, [](const LazyTally& one) { return std::pair(one.missTime, one.misses); });
  return tallies;
}

void Neighbours::add(const Names& /*names*/, const SpanStore& spans, Interval part) {
  NeighbourFinder finder{function_, &callers_, &callees_, {}, {}};
  if (part.length() > 0) walkSpans(spans, part, finder);
}

std::vector<Neighbours::Edge> Neighbours::callers() const { return byFallingTime(callers_); }

std::vector<Neighbours::Edge> Neighbours::callees() const { return byFallingTime(callees_); }

}  // namespace impact
