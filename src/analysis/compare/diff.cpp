#include "analysis/compare/diff.hpp"

#include <numeric>

#include "analysis/causal/urgency.hpp"
#include "analysis/compare/matching.hpp"
#include "base/sort.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

/// In time order, spans shorter than this part of the whole are left out, which bounds the matching.
constexpr Time kFinestPart = 1500;
constexpr std::size_t kMaxHindsight = 3;
/// Two builds of one app share at least this part of the smaller one's own functions.
constexpr double kSharedFunctions = 0.3;
/// A function that saved nearly all that its caller did is the one that was changed.
constexpr double kNearlyAll = 0.8;

/// One profile's side of a comparison.
struct Side {
  Analysis* analysis;
  std::string point;
  /// From its lengths to the second profile's.
  double scale = 1;
  Interval range = kAllTime;
  std::size_t visits = 1;
  std::vector<WholeSums> total;
  std::vector<WholeSums> self;
  CallTree tree{TreeOptions{}};
  double periods = 0;
  Outline inOrder;
  std::vector<std::string> keys;

  [[nodiscard]] const Profile& profile() const { return analysis->profile(); }
};

/// Welch's interval, with the smaller side's degrees of freedom. `spread` is a share of the means that is added to it.
Change changeOf(WholeSums before, WholeSums after, double resolution, double spread) {
  const auto meanOf = [](const WholeSums& sums) {
    return sums.count > 0 ? sums.whole / static_cast<double>(sums.count) : 0;
  };
  const auto varianceOfMean = [&](const WholeSums& sums) {
    const auto n = static_cast<double>(sums.count);
    return std::max(0.0, (sums.wholeSquared / n) - (meanOf(sums) * meanOf(sums))) / (n - 1);
  };
  const std::size_t fewer = std::min(before.count, after.count);
  Change change{
      meanOf(before), meanOf(after), {}, resolution / std::sqrt(static_cast<double>(std::max<std::size_t>(fewer, 1)))};
  if (fewer > 1)
    change.margin = std::hypot(student95(fewer - 1) * std::sqrt(varianceOfMean(before) + varianceOfMean(after)),
                               spread * (change.before + change.after) / 2);
  return change;
}

/// The visits of one page share its luck with the JIT and the machine, so they do not show how pages vary.
double spreadBetween(const Profile& before, const Profile& after) {
  return before.conditions.epoch == after.conditions.epoch ? 0 : limit::kPageSpread;
}

/// The baseline's point with the same fixes, or else with none.
const Point* counterpartOf(const Point& point, const Points& before, bool isItself) {
  const Point* found = nullptr;
  for (const Point& old : before.all()) {
    if (old.origin != point.origin || old.plainName != point.plainName || old.visits.empty()) continue;
    if (old.fixes == point.fixes && !isItself) return &old;
    if (old.fixes.empty() && !point.fixes.empty()) found = &old;
  }
  return found;
}

WholeSums runsOf(const Profile& profile, const std::string& point) {
  WholeSums sums;
  for (const RunResult& run : profile.runs) {
    if (run.point == point) sums.add(static_cast<double>(fromMs(run.ms)));
  }
  return sums;
}

std::vector<PointChange> comparePoints(const Analysis& first, const Analysis& second, double resolution,
                                       Interval range) {
  const Points& before = first.points();
  const Points& after = second.points();
  const auto sumsOf = [](const Point* point, Interval within) {
    WholeSums sums;
    if (point == nullptr) return sums;
    // A visit has one length for each of its periods.
    std::span<const Time> lengths = point->lengths;
    for (const Visit& visit : point->visits) {
      const std::span<const Time> own =
          lengths.first(std::min(lengths.size(), static_cast<std::size_t>(visit.periods)));
      for (const Time length : own.first(visit.isIn(within) ? own.size() : 0)) sums.add(static_cast<double>(length));
      lengths = lengths.subspan(own.size());
    }
    return sums;
  };
  std::vector<PointChange> changes;
  const auto add = [&](const Point* was, const Point* is) {
    const std::string& name = (is != nullptr ? is : was)->name;
    const std::string& nameBefore = was != nullptr ? was->name : name;
    const WholeSums old = sumsOf(was, kAllTime);
    const WholeSums fresh = sumsOf(is, range);
    if (old.count + fresh.count == 0) return;
    const WholeSums oldRuns = runsOf(first.profile(), nameBefore);
    const WholeSums freshRuns = runsOf(second.profile(), name);
    const bool byRuns = range == kAllTime && oldRuns.count > 1 && freshRuns.count > 1;
    Change change = byRuns ? changeOf(oldRuns, freshRuns, resolution, 0)
                           : changeOf(old, fresh, resolution, spreadBetween(first.profile(), second.profile()));
    // With nothing to tell how visits vary, only a doubling or a halving is believed.
    if (!change.margin) change.resolution = std::max(change.resolution, std::min(change.before, change.after));
    changes.push_back({name, nameBefore, old.count, fresh.count, change});
  };
  const bool isItself = &first == &second;
  std::multimap<const Point*, const Point*> pairs;
  for (const Point& point : after.all()) pairs.emplace(counterpartOf(point, before, isItself), &point);
  for (const Point& point : before.all()) {
    if (!isItself && !pairs.contains(&point)) add(&point, nullptr);
    for (auto [pair, end] = pairs.equal_range(&point); pair != end; ++pair) add(&point, pair->second);
  }
  for (auto [pair, end] = pairs.equal_range(nullptr); pair != end && !isItself; ++pair) add(nullptr, pair->second);
  return changes;
}

const PointChange* choosePoint(const std::vector<PointChange>& points, const Points& before,
                               const std::string& wanted) {
  const auto weight = [&](const PointChange& point) {
    const bool fits = point.inBoth() && (wanted.empty() || point.name == wanted || point.nameBefore == wanted);
    return std::tuple(fits, point.name != point.nameBefore, fits ? urgencyOf(*before.find(point.nameBefore)) : 0,
                      &point);
  };
  const auto best = std::ranges::max_element(points, {}, weight);
  return best != points.end() && std::get<0>(weight(*best)) ? &*best : nullptr;
}

void addVisit(Side& side, const FunctionTable& table, double periods) {
  side.total.resize(side.profile().names.size());
  side.self.resize(side.total.size());
  for (const NameId name : table.names()) {
    side.total[indexOf(name)].add(static_cast<double>(table[name].total) * side.scale / periods);
    side.self[indexOf(name)].add(static_cast<double>(table[name].self) * side.scale / periods);
  }
  side.periods += periods;
}

Work measureVisits(Side& side, std::string point) {
  const Profile& profile = side.profile();
  // The list of points may grow, and so move, during a pause.
  const auto visitAt = [&](std::size_t i) { return side.analysis->points().find(point)->visits[i]; };
  const std::size_t count = side.analysis->points().find(point)->visits.size();
  side.visits = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (!visitAt(i).isIn(side.range)) continue;
    ++side.visits;
    FunctionTable table;
    for (const auto& [task, time] : partsOf(profile, visitAt(i))) {
      table.add(profile, profile.tasks[task], {time, profile.tasks[task].calls});
      side.tree.add(profile, profile.tasks[task], {time, profile.tasks[task].calls});
    }
    addVisit(side, table, visitAt(i).periods);
    co_yield {};
  }
}

Work measureWhole(Side& side) {
  const Profile& profile = side.profile();
  FunctionTable table;
  for (TaskId task = profile.tasks.firstIndex(); task < profile.tasks.endIndex(); ++task) {
    if (!profile.tasks[task].time.touches(side.range)) continue;
    const Share share{profile.tasks[task].time.clippedTo(side.range), profile.tasks[task].calls};
    table.add(profile, profile.tasks[task], share);
    side.tree.add(profile, profile.tasks[task], share);
    co_yield {};
  }
  for (ImportCursor cursor; const auto stretch = cursor.next(profile, side.range);) {
    table.add(profile.names, *stretch->spans, stretch->time);
    side.tree.add(profile.names, *stretch->spans, stretch->time);
    co_yield {};
  }
  addVisit(side, table, 1);
}

void outlineInOrder(Side& side, const std::string& name) {
  const Profile& profile = side.profile();
  if (const Point* point = side.analysis->points().find(name)) {
    const auto distance = [&](const Visit& visit) {
      return std::pair(!visit.isIn(side.range), std::abs((visit.duration / visit.periods) - point->mean()));
    };
    const Visit& typical = *std::ranges::min_element(point->visits, {}, distance);
    const std::vector<TaskPart> parts = partsOf(profile, typical);
    Time busy = 0;
    for (const TaskPart& part : parts) busy += part.time.length();
    for (const TaskPart& part : parts)
      side.inOrder.append(side.keys, profile.spansOf(profile.tasks[part.task]), part.time, busy / kFinestPart);
  } else {
    for (const Realm& realm : profile.realms) {
      side.inOrder.append(side.keys, realm.spans, side.range, side.tree.total() / kFinestPart);
    }
  }
  for (Outline::Node& node : side.inOrder.nodes) node.total *= side.scale;
}

std::vector<FunctionChange> compareFunctions(const Side& before, const Side& after, double resolution, double spread) {
  std::map<std::string_view, std::array<std::size_t, 2>> ids;
  for (const Side* side : {&before, &after}) {
    for (std::size_t i = 1; i < side->total.size(); ++i) {
      const Name& name = side->profile().names[static_cast<NameId>(i)];
      const bool listed = name.isFunction() || name.kind == NameKind::Phase;
      if (listed && side->total[i].whole > 0) ids[side->keys[i]].at(side == &before ? 0 : 1) = i;
    }
  }
  std::vector<FunctionChange> changes;
  for (const auto& [name, id] : ids) {
    const auto change = [&](std::vector<WholeSums> Side::* sums) {
      // A visit in which it was not seen counts as 0.
      const auto of = [&](const Side& side, std::size_t i) {
        WholeSums one = i > 0 ? (side.*sums)[i] : WholeSums{};
        one.count = side.visits;
        return one;
      };
      return changeOf(of(before, id[0]), of(after, id[1]), resolution, spread);
    };
    changes.push_back({std::string(name), change(&Side::total), change(&Side::self)});
  }
  sortStably(changes, {}, [](const FunctionChange& one) { return -std::abs(one.total.difference()); });
  return changes;
}

bool areUnrelated(const Profile& before, const Profile& after) {
  std::array<std::size_t, 2> own{};
  std::size_t shared = 0;
  for (const Profile* side : {&before, &after}) {
    for (std::size_t i = 0; i < side->names.size(); ++i) {
      const Name& name = side->names[static_cast<NameId>(i)];
      if (name.kind != NameKind::Function) continue;
      ++own.at(side == &before ? 0 : 1);
      if (side == &before && after.names.exactly(name.text, name.kind) != NameId::None) ++shared;
    }
  }
  return static_cast<double>(shared) < kSharedFunctions * static_cast<double>(std::min(own[0], own[1]));
}

/// A saving shows in every function on its stack. It is credited once, to the deepest that has nearly all of it.
std::vector<Hindsight> lookBack(const Profile& profile, const Impact& impact, const Comparison& comparison) {
  struct Cause {
    const Change* change;
    const Curve* curve;
    /// What the outermost function of its stack saved.
    double saved;
  };
  // What the point has not clearly gained cannot be credited to anything.
  if (comparison.whole.isNoise() || comparison.whole.difference() > 0) return {};
  std::vector<Cause> causes;
  for (const FunctionChange& function : comparison.functions) {
    if (function.total.difference() >= 0 || function.total.isNoise()) continue;
    const NameId name = profile.names.find(function.name).value_or(NameId::None);
    const Curve* curve = impact.find(name);
    if (curve == nullptr || profile.names[name].kind != NameKind::Function) continue;
    const double saved = -function.total.difference();
    const auto related = std::ranges::find_if(causes, [&](const Cause& cause) {
      return impact.runsWithin(*curve, *cause.curve) || impact.runsWithin(*cause.curve, *curve);
    });
    if (related == causes.end()) {
      causes.push_back({&function.total, curve, saved});
    } else if (saved >= kNearlyAll * related->saved && curve->depth > related->curve->depth) {
      *related = {&function.total, curve, related->saved};
    }
  }
  // A function that several callers share can be reached from more than one of them, so no more is credited than was
  // saved.
  double left = -comparison.whole.difference();
  double all = 0;
  std::erase_if(causes, [&](const Cause& cause) {
    if (all > 0 && (left < kNearlyAll * cause.saved)) return true;
    left -= cause.saved;
    all += cause.saved;
    return false;
  });

  std::vector<Hindsight> hindsight;
  for (const auto& [change, curve, saved] : causes | std::views::take(kMaxHindsight)) {
    hindsight.push_back({profile.text(curve->target), -change->relative(), curve->gainAt(-change->relative()),
                         -comparison.whole.relative() * saved / all});
  }
  return hindsight;
}

std::vector<std::string> slowerIn(const Comparison& comparison, double share, bool certainly) {
  const auto fits = [&](const Change& change) { return change.isCertain() == certainly && change.relative() > share; };
  std::vector<std::string> names;
  for (const PointChange& one : comparison.points) {
    const bool counts = one.inBoth() && (!comparison.pointWasChosen || one.name == comparison.point);
    if (counts && fits(one.change)) names.push_back(one.name);
  }
  if (comparison.point.empty() && fits(comparison.whole)) names.emplace_back("total");
  return names;
}

}  // namespace

Change changeBetween(const Action& before, const Action& after, Time resolution) {
  const auto sumsOf = [](const Action& action) {
    WholeSums sums;
    for (const Visit& visit : action.visits) sums.add(static_cast<double>(visit.duration) / visit.periods);
    return sums;
  };
  return changeOf(sumsOf(before), sumsOf(after), static_cast<double>(resolution), 0);
}

bool hasFixes(const Analysis& analysis) {
  return std::ranges::any_of(analysis.points().all(), [&](const Point& point) {
    return !point.visits.empty() && !point.fixes.empty() && counterpartOf(point, analysis.points(), true) != nullptr;
  });
}

Work compare(Analysis& before, Analysis& after, std::string point, Comparison& result, Interval range) {
  const Conditions& old = before.profile().conditions;
  const Conditions& fresh = after.profile().conditions;
  if ((old.perCount > 0) != (fresh.perCount > 0)) {
    result.obstacle = "One profile is weighed in counts and the other in time, so they cannot be compared.";
    co_return;
  }
  if (!before.profile().cozExperiments.empty() || !after.profile().cozExperiments.empty()) {
    result.obstacle = "A Coz file holds experiments and no times, so it cannot be compared.";
    co_return;
  }
  for (Analysis* side : {&before, &after}) {
    for (Work work = side->updateInSlices(); work.step();) co_yield {};
  }
  const auto resolution = static_cast<double>(old.clockResolution + fresh.clockResolution);
  result.points = comparePoints(before, after, resolution, range);
  const PointChange* chosen = choosePoint(result.points, before.points(), point);
  if (chosen == nullptr && !point.empty()) {
    result.obstacle = point + " is not in both profiles" + (range == kAllTime ? "." : ", within the selected range.");
    co_return;
  }
  if (chosen == nullptr && &before == &after && range != kAllTime) {
    result.obstacle = "Nothing ran with the fix within the selected range.";
    co_return;
  }
  if (chosen != nullptr) result.point = chosen->name;
  result.pointWasChosen = !point.empty();
  if (&before == &after) {
    result.warnings = after.profile().faults();
  } else {
    for (const std::string& problem : before.profile().faults()) result.warnings.push_back("Before: " + problem);
    for (const std::string& problem : after.profile().faults()) result.warnings.push_back("After: " + problem);
  }
  for (const auto& [side, name] : {std::pair(&after, "second"), std::pair(&before, "first")}) {
    if (!side->profile().gaps.empty())
      result.unfitForGate = std::string("The ") + name + " profile is not whole, so it can neither pass nor fail. " +
                            side->profile().gaps.front().reason;
  }
  for (const PointChange& one : result.points) {
    if (one.visitsAfter == 0 && range == kAllTime)
      result.warnings.push_back(one.name + " is only in the baseline, so it is not compared.");
  }

  const std::string pointBefore = chosen != nullptr ? chosen->nameBefore : "";
  std::array sides{Side{&before, pointBefore, old.perCount > 0 ? ratio(fresh.perCount, old.perCount) : 1},
                   Side{&after, result.point, 1, range}};
  for (Side& side : sides) {
    for (Work work = chosen != nullptr ? measureVisits(side, side.point) : measureWhole(side); work.step();)
      co_yield {};
  }
  auto keys = matchingKeys(before.profile().names, after.profile().names);
  for (std::size_t i = 0; i < sides.size(); ++i) sides.at(i).keys = std::move(keys.at(i));
  result.unrelated = !before.profile().tasks.empty() && !after.profile().tasks.empty() &&
                     areUnrelated(before.profile(), after.profile());
  if (result.unrelated)
    result.warnings.emplace_back("The two profiles share few functions, so they seem to be of different apps.");
  if (chosen != nullptr && !chosen->change.margin)
    result.warnings.push_back(chosen->name +
                              " happened only once on a side, so how it varies is unknown. Record it several times.");
  const auto wholeOf = [](const Side& side) { return static_cast<double>(side.tree.total()) * side.scale; };
  result.whole = chosen != nullptr ? chosen->change : Change{wholeOf(sides[0]), wholeOf(sides[1]), {}, resolution};
  const bool isRepeated = range == kAllTime && runsOf(before.profile(), pointBefore).count > 1 &&
                          runsOf(after.profile(), result.point).count > 1;
  const double spread = isRepeated ? 0 : spreadBetween(before.profile(), after.profile());
  if (chosen != nullptr && chosen->change.margin && spread > 0)
    result.warnings.emplace_back(
        "Each side is one load of its page, and loads differ, so only a large change is clear. `record --repeat` tells "
        "smaller ones.");
  result.functions = compareFunctions(sides[0], sides[1], resolution, spread);

  const auto mergedOf = [](const Side& side) {
    return Outline::merged(side.keys, side.tree, side.periods / side.scale);
  };
  result.merged = diffOutlines(mergedOf(sides[0]), mergedOf(sides[1]), false);
  for (Side& side : sides) outlineInOrder(side, side.point);
  result.inOrder = diffOutlines(sides[0].inOrder, sides[1].inOrder, true);

  // A box is grey if its function as a whole changed by no more than noise.
  std::map<std::string_view, const Change*> totals;
  for (const FunctionChange& function : result.functions) totals[function.name] = &function.total;
  for (DiffBox& box : result.merged) {
    const auto function = totals.find(box.name);
    const Change& all = function != totals.end() ? *function->second : result.whole;
    box.change.resolution = all.resolution;
    if (all.margin)
      box.change.margin = *all.margin * std::sqrt(box.width() / std::max(box.width(), all.before + all.after));
  }
  for (DiffBox& box : result.inOrder) box.change.resolution = resolution;

  while (chosen != nullptr) {
    Deadline slice = Deadline::after(2);
    const Impact& impact = before.impact({.point = pointBefore}, slice);
    if (!slice.cutShort()) {
      result.hindsight = lookBack(before.profile(), impact, result);
      break;
    }
    co_yield {};
  }
}

std::vector<std::string> Comparison::slowerThan(double share) const { return slowerIn(*this, share, true); }

std::vector<std::string> Comparison::perhapsSlowerThan(double share) const { return slowerIn(*this, share, false); }

}  // namespace impact
