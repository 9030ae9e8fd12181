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
bool isWorthInspecting(const Profile& profile, const Point& point) {
  const bool ownsSteps = point.origin == PointOrigin::Message || point.origin == PointOrigin::StartUp ||
                         (point.origin == PointOrigin::Frames && point.missed > 0);
  return ownsSteps && !point.withFix &&
         std::ranges::any_of(point.visits | std::views::reverse | std::views::take(limit::kVisitsToJudgeWork),
                             [&](const Visit& visit) { return workIn(profile, visit) >= limit::kLeastWork; });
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

Agenda agendaOf(const Analysis& analysis) {
  std::vector<std::pair<double, const Point*>> ranked;
  for (const Point& point : analysis.points().all()) {
    if (isWorthInspecting(analysis.profile(), point)) ranked.emplace_back(-urgencyOf(point), &point);
  }
  std::ranges::sort(ranked);
  Agenda agenda;
  for (const auto& [urgency, point] : ranked | std::views::take(limit::kMaxPoints))
    agenda.points.push_back({point->name, static_cast<std::int32_t>(point->visits.size())});
  return agenda;
}

Plan planFor(const Profile& profile, const Point& point, std::span<const std::int32_t> kept) {
  Plan plan;
  const auto isKept = [&](Serial serial) {
    return std::ranges::binary_search(kept, static_cast<std::int32_t>(serial));
  };
  std::set<TaskId> tasks;
  std::set<std::int32_t> steps;
  Time work = 0;
  int visits = 0;
  for (const Visit& visit : point.visits | std::views::reverse) {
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
  if (point.withFix || steps.empty()) plan.obstacle = obstacleFor(profile, point);
  return plan;
}

}  // namespace impact
