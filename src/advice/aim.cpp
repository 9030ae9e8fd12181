#include "advice/aim.hpp"

#include <algorithm>
#include <set>

#include "advice/finding_wording.hpp"
#include "analysis/causal/urgency.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

Time workIn(const Profile& profile, const Visit& visit) {
  Time work = 0;
  for (const TaskPart& part : partsOf(profile, visit)) work += part.time.length();
  return work / visit.periods;
}

/// A chain is left to the points of its messages, and a loop that keeps up with the display has nothing to gain.
bool ownsSteps(const Point& point) {
  return point.origin == PointOrigin::Message || point.origin == PointOrigin::StartUp ||
         (point.origin == PointOrigin::Frames && point.missed > 0 && 2 * point.prompted <= point.lengths.size());
}

/// A point's latest visits in one action.
struct InAction {
  Time length = 0;
  int visits = 0;
  bool hasWork = false;
};

std::map<std::string, InAction> sharesOf(const Profile& profile, const Actions& actions, const Point& point) {
  std::map<std::string, InAction> shares;
  for (const Visit& visit : point.visits | std::views::reverse | std::views::take(limit::kVisitsToJudgeActions)) {
    const Action* action = actions.holding(visit);
    InAction& share = shares[action != nullptr ? action->name : ""];
    share.length += visit.duration;
    share.hasWork |= share.visits++ < limit::kVisitsToJudgeWork && workIn(profile, visit) >= limit::kLeastWork;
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
  std::ranges::sort(ranked);
  std::vector<std::string> functions;
  for (const auto& [time, name] : ranked | std::views::take(limit::kMaxFunctions))
    functions.push_back(profile.names[name].text);
  return functions;
}

}  // namespace

Agenda agendaOf(Analysis& analysis, const std::string& only) {
  Deadline never = Deadline::never();
  const Actions& actions = analysis.actions(never);
  std::vector<std::pair<double, PointToInspect>> ranked;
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
      ranked.emplace_back(urgencyOf(point) * ratio(share.length, all), PointToInspect{point.name, name, visits});
    }
  }
  std::ranges::stable_sort(ranked, std::greater{}, &std::pair<double, PointToInspect>::first);
  Agenda agenda;
  for (const auto& [urgency, entry] : ranked | std::views::take(limit::kMaxPoints)) agenda.points.push_back(entry);
  return agenda;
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
  std::set<TaskId> tasks;
  std::set<std::int32_t> steps;
  Time work = 0;
  int visits = 0;
  for (const Visit& visit : own | std::views::reverse) {
    if (point.origin == PointOrigin::Message && isKept(visit.message))
      plan.messages.push_back(static_cast<std::int32_t>(visit.message));
    if (visits >= limit::kMostVisits || (visits >= limit::kLeastVisits && work >= limit::kEnoughWork)) continue;
    const std::size_t before = steps.size();
    for (const Step* step : stepsOf(profile, point, visit)) {
      const bool enough =
          steps.size() >= limit::kMaxSteps || (steps.size() >= limit::kMaxSteps / 3 && work >= 2 * limit::kEnoughWork);
      if (enough || !isKept(step->serial) || !steps.insert(static_cast<std::int32_t>(step->serial)).second) continue;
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
  if (const Action* whole = actions.find(action); whole != nullptr && point.origin == PointOrigin::StartUp) {
    for (const auto& [name, time] : analysis.breakdown(*whole).constants)
      plan.constants.push_back(profile.names[name].text);
    for (const Step* step : stepsOf(profile, point, whole->visits.front()))
      plan.firstScreen.push_back(static_cast<std::int32_t>(step->serial));
  }
  if (steps.empty()) plan.obstacle = obstacleFor(profile, point);
  return plan;
}

}  // namespace impact
