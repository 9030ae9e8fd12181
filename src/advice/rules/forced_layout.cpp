/// `forced-layout`: a port or `Browser.Dom` makes the browser lay out the page many times in one task.
#include "advice/suspect.hpp"
#include "analysis/causal/breakdown.hpp"

namespace impact {
namespace {

constexpr const char* kDom = "Browser.Dom";

/// The port whose subscribers ran long enough to have done it. Elm's only other way to read the layout is
/// `Browser.Dom`.
std::string causeIn(const Profile& profile, const TaskCosts& costs, Time forced) {
  for (const TaskCosts::Entry& entry : costs.totals()) {
    if (profile.names[entry.target].kind == NameKind::Port && entry.time >= forced / 2)
      return profile.text(entry.target);
  }
  return kDom;
}

}  // namespace

Suspects forcedLayout(const RuleInput& given) {
  const Profile& profile = given.profile;
  const Time once = fromMs(given.evidence.layoutMs);
  Savings bound;
  std::map<std::string, Time> byCause;
  Costs costs(profile, Basis::Total);
  for (const Event& event : profile.events) {
    if (event.kind != EventKind::ForcedLayout || once == 0 || isProfilers(profile, event)) continue;
    const TaskId id = profile.tasks.partitionPoint([&](const Task& task) { return task.time.start <= event.time; }) - 1;
    const auto holds = [&](const Visit& visit) { return visit.first <= id && id <= visit.last; };
    if (std::ranges::none_of(given.replay.visits(), holds) ||
        profile.tasks[id].wallEnd < event.time - limit::kSameScript)
      continue;
    // One layout is no waste: the browser would have done it before painting.
    const Time forced = std::min(fromMs(event.value), profile.tasks[id].time.length());
    if (forced < limit::kLeastForcedLayouts * once) continue;
    // The first layout after a large change takes longer than the stage's, so `Browser.Dom`'s tasks are counted too.
    const std::string cause = causeIn(profile, costs.of(id), forced);
    const auto endsDomTask = [](const Event& one) { return one.kind == EventKind::Resume && one.ref != Serial::None; };
    if (cause == kDom &&
        std::ranges::count_if(profile.eventsOf(profile.tasks[id]), endsDomTask) < limit::kLeastForcedLayouts)
      continue;
    bound.fromTasks[id] += forced - once;
    byCause[cause] += forced;
  }
  if (byCause.empty()) return {};
  const auto& [cause, forced] = *std::ranges::max_element(byCause, {}, &std::pair<const std::string, Time>::second);
  const Candidate candidate{.key = kNoCandidate,
                            .function = cause,
                            .recipe = {.holder = cause == kDom ? given.evidence.domUser : "", .callee = cause}};
  return {{ForcedLayout{candidate, forced / std::ssize(bound.fromTasks), once}, bound}};
}

}  // namespace impact
