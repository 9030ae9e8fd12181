#include "analysis/causal/savings.hpp"

#include <algorithm>

#include "analysis/causal/replay.hpp"

namespace impact {
namespace {

constexpr std::size_t kMaxVisits = 64;
constexpr int kMaxStepsBack = 16;

StepClass classAt(const Profile& profile, std::int32_t index) {
  StepClass found{.isDraw = profile.steps[index].role == Role::Draw};
  for (auto at = index; profile.steps.holds(at) && index - at < kMaxStepsBack && found.message == NameId::None; --at) {
    if (profile.steps[at].role != Role::Draw) found.message = profile.steps[at].name;
  }
  return found;
}

Time browserDelayOf(const Profile& profile, const Visit& visit) {
  if (visit.last < visit.first || profile.tasks[visit.first].kind != TaskKind::Input) return 0;
  const Time free = profile.tasks.holds(visit.first - 1) ? profile.tasks[visit.first - 1].time.end : 0;
  return std::max<Time>(0, profile.tasks[visit.first].time.start - std::max(free, visit.begin.time));
}

std::vector<NameId> namesOf(const Profile& profile, std::initializer_list<Phase> phases) {
  std::vector<NameId> names;
  for (const Phase phase : phases) names.push_back(profile.names.phase(phase));
  std::erase(names, NameId::None);
  return names;
}

}  // namespace

std::optional<StepClass> classOf(const Profile& profile, Serial step) {
  if (profile.findStep(step) == nullptr) return std::nullopt;
  return classAt(profile, profile.steps.partitionPoint([&](const Step& one) { return one.serial < step; }));
}

std::vector<Visit> spreadOverFrame(std::span<const Visit> visits) {
  const auto endsLast = [&](const Visit& visit) { return visit.last == visits.back().last; };
  const auto together = static_cast<std::size_t>(std::ranges::count_if(visits, endsLast));
  const std::span<const Visit> pool = visits.last(std::max(together, std::min(visits.size(), kMaxVisits)));
  const std::size_t count = std::min(pool.size(), kMaxVisits);
  std::vector<Visit> sample;
  sample.reserve(count);
  for (std::size_t i = 0; i < count; ++i) sample.push_back(pool[i * pool.size() / count]);
  return sample;
}

SavingsReplay::SavingsReplay(const Schedule& schedule, std::span<const Visit> visits)
    : schedule_(&schedule),
      visits_(visits.last(std::min(visits.size(), kMaxVisits))),
      inElm_(schedule.profile(), Basis::Total,
             namesOf(schedule.profile(), {Phase::Init, Phase::Update, Phase::View, Phase::Diff})),
      inDiff_(schedule.profile(), Basis::Total, namesOf(schedule.profile(), {Phase::Diff})),
      withPatch_(schedule.profile(), Basis::Total,
                 namesOf(schedule.profile(), {Phase::Init, Phase::Update, Phase::View, Phase::Diff, Phase::Patch})) {}

Time SavingsReplay::savedBefore(const Savings& savings, TaskId id, Time cut) {
  const Profile& profile = schedule_->profile();
  const Task& task = profile.tasks[id];
  Time saved = 0;
  for (auto index = task.firstStep; index < task.endStep; ++index) {
    const auto shares = savings.shares.find(classAt(profile, index));
    if (shares == savings.shares.end()) continue;
    // A step's own phases end before any step that is nested in it begins.
    const Step& step = profile.steps[index];
    const Time nested = index + 1 < task.endStep ? profile.steps[index + 1].time.start : step.time.end;
    const Interval own{std::min(step.time.start, cut), std::min({step.time.end, nested, cut})};
    const ByPart& of = shares->second;
    const Time elm = inElm_.of(id).within(kGroup, own);
    const Time diff = step.role == Role::Message ? 0 : inDiff_.of(id).within(kGroup, own);
    const Time patch = step.role == Role::Message ? 0 : withPatch_.of(id).within(kGroup, own) - elm;
    saved += scaled(elm - diff, of.elm) + scaled(diff, of.diff.value_or(of.elm)) + scaled(patch, of.patch);
  }
  auto draw = task.endStep - 1;
  while (profile.steps.holds(draw) && profile.steps[draw].role != Role::Draw && task.endStep - draw < kMaxStepsBack)
    --draw;
  const auto shown = profile.steps.holds(draw) ? savings.shares.find(classAt(profile, draw)) : savings.shares.end();
  if (shown != savings.shares.end() && shown->second.render != 0)
    saved += scaled(inElm_.of(id).before(profile.names.phase(Phase::Render), cut), shown->second.render);
  if (const auto flat = savings.fromTasks.find(id); flat != savings.fromTasks.end())
    saved += scaled(flat->second, ratio(cut - task.time.start, task.time.length()));
  return saved;
}

double SavingsReplay::gainOfBurst(const Savings& savings) const {
  Time actual = 0;
  Time saved = 0;
  for (const Visit& visit : visits_) actual += visit.duration;
  for (const auto& [task, time] : savings.fromTasks)
    saved +=
        time * std::ranges::count_if(visits_, [&](const Visit& one) { return one.first <= task && task <= one.last; });
  return ratio(saved, actual);
}

double SavingsReplay::gain(const Savings& savings) {
  Time actual = 0;
  Time replayed = 0;
  if (savings.movesLaterTasks) return gainOfBurst(savings);
  for (const Visit& visit : visits_) {
    Replay replay(*schedule_, visit);
    Exposure exposure;
    for (const auto& [task, time] : replay.cuts()) exposure.timeBefore.push_back(savedBefore(savings, task, time));
    actual += replay.baseline().duration;
    replayed += replay.run(exposure, 1).duration;
    replayed -= scaled(browserDelayOf(schedule_->profile(), visit), savings.ofBrowserDelay);
  }
  return ratio(actual - replayed, actual);
}

Time SavingsReplay::workSaved(const Savings& savings) {
  Time saved = 0;
  TaskId counted = kNoTask;
  int periods = 0;
  for (const Visit& visit : visits_) {
    periods += visit.periods;
    const TaskId first = std::max(visit.first, counted + 1);
    if (first > visit.last) continue;
    const auto savedIn = [&](TaskId task) { return savedBefore(savings, task, profile().tasks[task].time.end); };
    saved += savedIn(first) + (first < visit.last ? savedIn(visit.last) : 0);
    const std::vector<TaskId> between = sampleOfTasks(first + 1, visit.last, Replay::kMaxTasks);
    for (const TaskId task : between)
      saved += scaled(savedIn(task), ratio(visit.last - first - 1, std::ssize(between)));
    counted = visit.last;
  }
  return saved / std::max(periods, 1);
}

Time SavingsReplay::mean() const {
  Time total = 0;
  int periods = 0;
  for (const Visit& visit : visits_) {
    total += visit.duration;
    periods += visit.periods;
  }
  return total / std::max(periods, 1);
}

}  // namespace impact
