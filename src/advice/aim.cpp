#include "advice/aim.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/causal/savings.hpp"
#include "analysis/causal/urgency.hpp"
#include "analysis/work/outlook.hpp"
#include "base/sort.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

Time workIn(const Profile& profile, const Visit& visit) {
  Time work = 0;
  for (const TaskPart& part : partsOf(profile, visit)) work += part.time.length();
  return work / visit.periods;
}

/// A chain is left to the points of its messages, and so are a few frames in a row. A loop that keeps up with the
/// display has nothing to gain.
bool ownsSteps(const Point& point) {
  const bool isAnimation = point.origin == PointOrigin::Frames && std::ssize(point.lengths) >= limit::kFewVisits &&
                           2 * point.prompted <= point.lengths.size();
  return point.origin == PointOrigin::Message || point.origin == PointOrigin::StartUp ||
         (isAnimation && point.missed > 0);
}

/// A point's latest visits in one action.
struct InAction {
  Time length = 0;
  int visits = 0;
  bool hasWork = false;
  /// Whether its updates alone have, and the draws of those visits.
  bool updatesWork = false;
  /// Whether it calls a function that more data would make the worst.
  bool rises = false;
  std::vector<Serial> draws;

  /// Several Msgs often come before one draw, which need be inspected for only one of them.
  [[nodiscard]] bool addsNothingTo(const std::set<Serial>& inspected) const {
    const auto shared = std::ranges::count_if(draws, [&](Serial draw) { return inspected.contains(draw); });
    return !updatesWork && 2 * shared > std::ssize(draws);
  }
};

std::map<std::string, InAction> sharesOf(const Profile& profile, const Actions& actions, const Point& point) {
  std::map<std::string, InAction> shares;
  std::vector<std::string> rising;
  for (const Growth& growth : profile.growths) std::ranges::copy(risingIn(growth), std::back_inserter(rising));
  for (const Visit& visit : point.visits | std::views::reverse | std::views::take(limit::kVisitsToJudgeActions)) {
    const Action* action = actions.holding(visit);
    InAction& share = shares[action != nullptr ? action->name : ""];
    share.length += visit.duration;
    if (visit.draw != Serial::None) share.draws.push_back(visit.draw);
    // The last messages of a burst wait for little, and its earlier ones for all the others.
    if (visit.last - visit.first >= limit::kLeastUnbatched) share.hasWork = share.updatesWork = true;
    if (share.visits++ >= limit::kVisitsToJudgeWork) continue;
    const bool rises =
        std::ranges::any_of(rising, [&](const std::string& name) { return isCalledIn(profile, visit, name); });
    share.rises |= rises;
    share.hasWork |= rises || workIn(profile, visit) >= limit::kLeastWork;
    const Step* update = profile.findStep(visit.message);
    share.updatesWork |= rises || update == nullptr || update->time.length() >= limit::kLeastWork;
  }
  if (shares.size() > 1) shares.erase("");
  return shares;
}

std::vector<const Step*> stepsOf(const Profile& profile, const Point& point, const Visit& visit) {
  std::vector<const Step*> steps;
  if (point.origin == PointOrigin::Message) {
    steps = {profile.findStep(visit.draw), profile.findStep(visit.message)};
    std::erase(steps, nullptr);
    return steps;
  }
  for (const TaskId task : tasksOf(profile, visit)) {
    for (const Step& step : profile.stepsOf(profile.tasks[task]) | std::views::reverse) steps.push_back(&step);
  }
  return steps;
}

/// A visit with the steps of it that can be run again.
struct KeptVisit {
  std::vector<const Step*> steps;
  /// Of one period.
  Time work = 0;
  Time wholeWork = 0;
  std::vector<TaskId> tasks;
};

/// Half of all the work is done in visits that cost at least this. So many quick visits do not hide a few slow ones,
/// and one stray visit does not stand for many.
Time usualWorkOf(std::vector<KeptVisit> visits) {
  sortStably(visits, std::greater{}, &KeptVisit::work);
  Time left = 0;
  for (const KeptVisit& visit : visits) left += visit.wholeWork;
  for (const KeptVisit& visit : visits) {
    left -= 2 * visit.wholeWork;
    if (left <= 0) return visit.work;
  }
  return 0;
}

using CallCounts = std::map<SiteId, double>;

CallCounts meanCallsOf(const Profile& profile, std::span<const KeptVisit> visits) {
  CallCounts mean;
  for (const KeptVisit& visit : visits) {
    for (const TaskId id : visit.tasks) {
      for (const auto& [site, calls] : profile.tasks[id].calls)
        mean[site] += calls / static_cast<double>(visits.size());
    }
  }
  return mean;
}

/// Where the two visits in a row begin whose calls are most like those of all. The key that empties a search is often
/// the latest, and runs other code than the rest. Calls are counted exactly, so a busy machine makes the same choice.
std::ptrdiff_t mostTypicalOf(const Profile& profile, std::span<const KeptVisit> visits) {
  const CallCounts all = meanCallsOf(profile, visits);
  std::ptrdiff_t best = 0;
  double least = 0;
  for (std::ptrdiff_t at = 0; at + limit::kLeastVisits <= std::ssize(visits); ++at) {
    CallCounts own = meanCallsOf(profile, visits.subspan(static_cast<std::size_t>(at), limit::kLeastVisits));
    double distance = 0;
    for (const auto& [site, calls] : all)
      distance += std::abs(own[site] - calls) + (at > 0 ? limit::kMoreTypical * calls : 0);
    if (at == 0 || distance < least) std::tie(best, least) = std::pair(at, distance);
  }
  return best;
}

/// The visits that cost about the usual work, from the most typical on. Where those are too few, the latest others
/// follow.
std::vector<KeptVisit> tellingOf(const Profile& profile, std::vector<KeptVisit> latestFirst) {
  const Time usual = usualWorkOf(latestFirst);
  const auto isUsual = [&](const KeptVisit& visit) {
    return visit.work * limit::kAlikeWork >= usual && visit.work <= usual * limit::kAlikeWork;
  };
  sortStably(latestFirst, std::greater{}, isUsual);
  const auto wanted = static_cast<std::size_t>(
      std::max<std::ptrdiff_t>(std::ranges::count_if(latestFirst, isUsual), limit::kLeastVisits));
  latestFirst.resize(std::min(wanted, latestFirst.size()));
  std::ranges::rotate(latestFirst, latestFirst.begin() + mostTypicalOf(profile, latestFirst));
  return latestFirst;
}

/// The functions of a kind that ran in the tasks, those that took longest first.
std::vector<std::string> functionsIn(const Profile& profile, const std::set<TaskId>& tasks, NameKind kind) {
  std::map<NameId, Time> times;
  for (const TaskId id : tasks) {
    for (const SiteCalls& one : profile.tasks[id].calls) times[profile.sites[indexOf(one.site)].function] += 0;
    for (const SiteTime& one : profile.tasks[id].siteTimes)
      times[profile.sites[indexOf(one.site)].function] += one.total;
  }
  std::vector<std::pair<Time, NameId>> ranked;
  for (const auto& [name, time] : times) {
    if (profile.names[name].kind == kind) ranked.emplace_back(-time, name);
  }
  sortStably(ranked);
  std::vector<std::string> functions;
  for (const auto& [time, name] : ranked | std::views::take(limit::kMaxFunctions))
    functions.push_back(profile.names[name].text);
  return functions;
}

/// Why a point has no steps to inspect.
std::string obstacleFor(const Profile& profile, const Point& point) {
  const TaskId last = point.visits.empty() ? kNoTask : point.visits.back().last;
  if (profile.tasks.holds(last) && profile.realms[indexOf(profile.tasks[last].realm)].kind == RealmKind::Worker)
    return "It ran in a worker, whose steps are not run again. Its curves are in Impact.";
  if (point.origin == PointOrigin::StartUp)
    return "Its model was let go to stay within the memory budget. It can be inspected in a recording of the load "
           "alone.";
  return "None of its steps is still kept. Do it again in the app.";
}

/// All that are worth inspecting, the most urgent first.
std::vector<PointToInspect> pointsToInspect(Analysis& analysis, const Actions& actions, const std::string& only) {
  // What rises is cheap today, so it goes first. Then by whether a person waits for it, and by its urgency.
  struct Ranked {
    std::tuple<bool, bool, double> urgency;
    PointToInspect point;
    InAction share;
  };
  std::vector<Ranked> ranked;
  for (const Point& point : analysis.points().all()) {
    if (point.name != only && !ownsSteps(point)) continue;
    const std::map<std::string, InAction> shares = sharesOf(analysis.profile(), actions, point);
    Time all = 0;
    for (const auto& [name, share] : shares) all += share.length;
    for (const auto& [name, share] : shares) {
      const bool isAsked = point.name == only || (name == only && analysis.points().find(only) == nullptr);
      if (only.empty() ? !share.hasWork : !isAsked) continue;
      const Action* action = actions.find(name);
      const auto visits = static_cast<std::int32_t>(shares.size() > 1 && action != nullptr ? action->visits.size()
                                                                                           : point.visits.size());
      const bool isWaitedFor = action == nullptr ? !point.fromTimer : !action->background;
      ranked.push_back(
          {{share.rises, isWaitedFor, urgencyOf(point) * ratio(share.length, all)}, {point.name, name, visits}, share});
    }
  }
  sortStably(ranked, std::greater{}, &Ranked::urgency);
  std::vector<PointToInspect> points;
  std::set<Serial> inspected;
  for (const auto& [urgency, point, share] : ranked) {
    if (share.addsNothingTo(inspected)) continue;
    points.push_back(point);
    inspected.insert(share.draws.begin(), share.draws.end());
  }
  return points;
}

}  // namespace

Agenda agendaOf(Analysis& analysis, const std::string& only) {
  Deadline never = Deadline::never();
  Agenda agenda{pointsToInspect(analysis, analysis.actions(never), only)};
  agenda.points.resize(std::min<std::size_t>(agenda.points.size(), limit::kMaxPoints));
  return agenda;
}

std::string notInspectedIn(Analysis& analysis, const Actions& actions) {
  const std::vector<Inspection>& done = analysis.profile().inspections;
  std::vector<std::string> names;
  for (const PointToInspect& point :
       done.empty() ? std::vector<PointToInspect>{} : pointsToInspect(analysis, actions, {})) {
    const std::string& name = point.action.empty() ? point.name : point.action;
    const auto isOfIt = [&](const Inspection& one) {
      return one.action.empty() ? one.point == point.name : one.action == name;
    };
    if (std::ranges::none_of(done, isOfIt) && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  constexpr std::ptrdiff_t kMaxNamed = 5;
  if (names.empty()) return {};
  return fmt::format("Not inspected: {}{}. Only the {} most urgent are, unless you ask for one by name.",
                     fmt::join(names | std::views::take(kMaxNamed), ", "),
                     std::ssize(names) > kMaxNamed ? fmt::format(" and {} more", std::ssize(names) - kMaxNamed) : "",
                     limit::kMaxPoints);
}

std::vector<Serial> stepsAlongside(const Profile& profile, const Action& action, const Candidate& candidate) {
  const Step* own = profile.findStep(static_cast<Serial>(candidate.step));
  if (own == nullptr) return {};
  const auto visit = std::ranges::find_if(
      action.visits, [&](const Visit& one) { return one.first <= own->task && own->task <= one.last; });
  if (visit == action.visits.end()) return {};
  std::vector<const Step*> others;
  for (const TaskId id : tasksOf(profile, *visit)) {
    if (!isCalledIn(profile, id, candidate.recipe.holder)) continue;
    for (const Step& step : profile.stepsOf(profile.tasks[id])) {
      if (step.time.length() >= limit::kLeastWork) others.push_back(&step);
    }
  }
  sortStably(others, std::greater{}, [](const Step* step) { return step->time.length(); });
  std::set classes{classOf(profile, own->serial)};
  std::vector<Serial> serials;
  for (const Step* step : others) {
    if (std::ssize(serials) < limit::kMaxStepsAlongside && classes.insert(classOf(profile, step->serial)).second)
      serials.push_back(step->serial);
  }
  return serials;
}

Plan planFor(Analysis& analysis, const Point& point, const std::string& action, std::span<const std::int32_t> kept) {
  const Profile& profile = analysis.profile();
  Deadline never = Deadline::never();
  const Actions& actions = analysis.actions(never);
  const std::vector<Visit> own = actions.visitsIn(action, point);
  Plan plan{.fixes = point.fixes};
  const auto isKept = [&](Serial serial) {
    return std::ranges::binary_search(kept, static_cast<std::int32_t>(serial));
  };
  std::vector<KeptVisit> latestFirst;
  for (const Visit& visit : own | std::views::reverse) {
    if (point.origin == PointOrigin::Message && isKept(visit.message))
      plan.messages.push_back(static_cast<std::int32_t>(visit.message));
    if (std::ssize(latestFirst) >= limit::kVisitsToJudgeWork) continue;
    std::vector<const Step*> steps = stepsOf(profile, point, visit);
    std::erase_if(steps, [&](const Step* step) { return !isKept(step->serial); });
    if (steps.empty()) continue;
    const Time work = workIn(profile, visit);
    latestFirst.push_back({std::move(steps), work, work * visit.periods, tasksOf(profile, visit)});
  }

  std::set<TaskId> tasks;
  std::set<std::int32_t> steps;
  Time work = 0;
  int visits = 0;
  for (const KeptVisit& visit : tellingOf(profile, std::move(latestFirst))) {
    if (visits >= limit::kMostVisits || (visits >= limit::kLeastVisits && work >= limit::kEnoughWork)) break;
    const std::size_t before = steps.size();
    for (const Step* step : visit.steps) {
      const bool enough =
          steps.size() >= limit::kMaxSteps || (steps.size() >= limit::kMaxSteps / 3 && work >= 2 * limit::kEnoughWork);
      if (enough || !steps.insert(static_cast<std::int32_t>(step->serial)).second) continue;
      tasks.insert(step->task);
      work += step->time.length();
    }
    visits += steps.size() > before ? 1 : 0;
  }
  plan.steps.assign(steps.begin(), steps.end());
  plan.functions = functionsIn(profile, tasks, NameKind::Function);
  plan.libraries = functionsIn(profile, tasks, NameKind::Library);
  plan.wantsLayout =
      std::ranges::any_of(profile.events, [](const Event& one) { return one.kind == EventKind::ForcedLayout; });
  const Action* whole = actions.find(action);
  if (whole != nullptr) {
    const Breakdown parts = analysis.breakdown(*whole);
    plan.rendersLong = parts[Part::Layout] + parts[Part::Paint] + parts[Part::Rendering] >= limit::kLongFrame / 2;
  }
  if (whole != nullptr && point.origin == PointOrigin::StartUp) {
    for (const auto& [name, time] : analysis.breakdown(*whole).constants)
      plan.constants.push_back(profile.names[name].text);
    for (const Step* step : stepsOf(profile, point, whole->visits.front()))
      plan.firstScreen.push_back(static_cast<std::int32_t>(step->serial));
  }
  plan.isQuick =
      std::ranges::all_of(profile.steps, [](const Step& step) { return step.time.length() <= limit::kQuickStep; });
  if (steps.empty()) plan.obstacle = obstacleFor(profile, point);
  return plan;
}

}  // namespace impact
