#include "analysis/causal/breakdown.hpp"

#include <numeric>

#include "base/sort.hpp"

namespace impact {
namespace {

/// Visits are taken, from the latest back, until they hold this many tasks.
constexpr TaskId kEnoughTasks = 512;
constexpr std::ptrdiff_t kFewInBurst = 16;
/// In a visit of more tasks, looking into each of the shorter ones would hold up the page. They are the runtime's work.
constexpr Time kTinyTask = 250 * kMicrosecond;
/// The browser reports a script late. Its event is looked for this far past the visit's own.
constexpr std::int32_t kLateEvents = 256;

struct Splitter {
  const Schedule* schedule;
  Costs* costs;
  Costs* selfCosts;
  Breakdown sums;
  std::map<NameId, Time> scripts;
  std::map<NameId, Time> constants;
  /// The gaps between the tasks of one visit that nothing has explained yet, and how much of each.
  std::vector<std::pair<Interval, Time>> untold;

  void addVisit(const Visit& visit) {
    const Profile& profile = schedule->profile();
    untold.clear();
    sums[Part::InputDelay] += std::max<Time>(0, profile.tasks[visit.first].time.start - visit.begin.time);
    // Between two tasks on the path to its end, the visit waits for what the later one answers. What other realms do
    // meanwhile holds nothing up.
    TaskId awaited = visit.shown != kNoTask ? visit.shown : visit.last;
    for (TaskId id = visit.last; id >= visit.first;) {
      // A run of frames ends where its last one begins.
      if (const auto wait = waitHiding(id, awaited)) {
        sums[*wait] += profile.tasks[id].time.length();
      } else if (visit.last - visit.first > kEnoughTasks && profile.tasks[id].time.length() < kTinyTask) {
        sums[Part::Update] += profile.tasks[id].time.length();
      } else if (profile.tasks[id].time.start < visit.end.time) {
        addTask(id);
      }
      if (id <= (*schedule)[awaited].cause) awaited = (*schedule)[awaited].cause;
      const Timing& timing = (*schedule)[id];
      const bool crosses =
          id == awaited && timing.cause != kNoTask && profile.tasks[timing.cause].realm != profile.tasks[id].realm;
      const TaskId earlier = crosses ? timing.cause : timing.previous;
      if (earlier < visit.first) break;
      const Time ours = timing.profilerTime - (*schedule)[earlier].profilerTime;
      const Interval gap{profile.tasks[earlier].time.end, profile.tasks[id].time.start};
      addGap(gap, std::max<Time>(0, gap.length() - ours), id,
             id <= awaited && profile.tasks[id].kind != TaskKind::Load ? awaited : id);
      id = earlier;
    }
    addScripts(visit);
  }

  /// What the visit waits for before a task that answers something.
  [[nodiscard]] std::optional<Part> waitBefore(TaskId id) const {
    switch (schedule->profile().tasks[id].kind) {
      case TaskKind::Http: return Part::Network;
      case TaskKind::Sleep: return Part::Timers;
      case TaskKind::Load: return Part::Download;
      case TaskKind::Port: return (*schedule)[id].cause != kNoTask ? std::optional(Part::Port) : std::nullopt;
      default: return std::nullopt;
    }
  }

  /// An update that is over before the answer comes has held nothing up. A draw has: the person waits to see it.
  [[nodiscard]] std::optional<Part> waitHiding(TaskId id, TaskId awaited) const {
    const Task& task = schedule->profile().tasks[id];
    const TaskId cause = (*schedule)[awaited].cause;
    const bool isDuring =
        cause != kNoTask && cause < id && id < awaited && task.wallEnd <= schedule->profile().tasks[awaited].ready;
    return isDuring && task.kind != TaskKind::Frame && task.kind != TaskKind::Load ? waitBefore(awaited) : std::nullopt;
  }

  void addTask(TaskId id) {
    const Profile& profile = schedule->profile();
    const Task& task = profile.tasks[id];
    costs->trim();
    selfCosts->trim();
    const auto in = [&](Costs* basis, Phase phase) {
      return basis->of(id).before(profile.names.phase(phase), task.time.end);
    };
    Time rest = task.time.length();
    const auto take = [&](Part part, Time time) {
      sums[part] += time;
      rest -= time;
    };
    take(Part::View, in(costs, Phase::View));
    for (const auto& [part, phase] : {std::pair(Part::Diff, Phase::Diff), std::pair(Part::Patch, Phase::Patch)}) {
      // A file of version 1 has the bodies of lazy views inside these.
      take(part, in(selfCosts, phase));
      take(Part::View, in(costs, phase) - in(selfCosts, phase));
    }
    take(Part::Layout, in(costs, Phase::Layout));
    take(Part::Paint, in(costs, Phase::Paint));
    take(Part::Rendering, in(selfCosts, Phase::Render));
    for (const TaskCosts::Entry& entry : selfCosts->of(id).totals()) {
      if (task.kind == TaskKind::Load && profile.names[entry.target].isFunction())
        constants[entry.target] += entry.time;
      if (profile.names[entry.target].kind != NameKind::Port) continue;
      take(Part::Scripts, entry.time);
      scripts[entry.target] += entry.time;
    }
    take(Part::Parse, in(costs, Phase::Parse));
    take(Part::Flags, in(costs, Phase::Flags));
    take(Part::Init, in(costs, Phase::Init));
    // With update go subscriptions, decoders and the runtime's own work.
    sums[task.kind == TaskKind::Load ? Part::Constants : Part::Update] += std::max<Time>(0, rest);
  }

  void addGap(Interval during, Time gap, TaskId before, TaskId awaited) {
    const Task& task = schedule->profile().tasks[awaited];
    if (const auto wait = waitBefore(awaited)) {
      sums[*wait] += gap;
      return;
    }
    // A frame comes at the display's next tick, unless something that is not Elm's holds the thread. That may be a
    // script, the browser's own style and layout, or the garbage collector.
    const Time forFrame = task.kind == TaskKind::Frame ? std::min(gap, (*schedule)[before].frameInterval) : 0;
    sums[Part::Frame] += forFrame;
    sums[Part::Untold] += gap - forFrame;
    if (gap > forFrame) untold.emplace_back(during, gap - forFrame);
  }

  void addScripts(const Visit& visit) {
    const Profile& profile = schedule->profile();
    const Interval during{visit.begin.time, visit.end.time};
    const auto end = std::min(profile.events.endIndex(), profile.tasks[visit.last].endEvent + kLateEvents);
    for (const Event& event : profile.events.slice(profile.tasks[visit.first].firstEvent, end)) {
      if (event.kind == EventKind::Loaded && event.task <= visit.last) sums.scriptBytes = event.value;
      if (event.kind == EventKind::ForcedLayout && during.contains(event.time) && !isProfilers(profile, event))
        sums.forcedLayout += fromMs(event.value);
      if (event.kind != EventKind::Script) continue;
      // Elm's own handlers are scripts too, and are left out.
      const Interval script = event.extent().clippedTo(during);
      Time outside = script.length() - profile.ownTimeIn(script);
      for (TaskId id = profile.taskFrom(script.start); outside > 0 && id <= visit.last; ++id)
        outside -= Interval{profile.tasks[id].time.start, profile.tasks[id].wallEnd}.clippedTo(script).length();
      if (outside <= script.length() / 2) continue;
      scripts[event.name] += outside;
      for (auto& [gap, left] : untold) {
        const Time told = std::min(left, gap.clippedTo(script).length());
        left -= told;
        sums[Part::Untold] -= told;
        sums[Part::Scripts] += told;
      }
    }
  }
};

}  // namespace

bool isProfilers(const Profile& profile, const Event& forcedLayout) {
  const Time length = fromMs(forcedLayout.value);
  return profile.ownTimeIn({forcedLayout.time - length, forcedLayout.time}) > length / 2;
}

Breakdown breakdownOf(const Schedule& schedule, const Action& action, Costs& costs, Costs& selfCosts) {
  Splitter splitter{&schedule, &costs, &selfCosts, {}, {}, {}, {}};
  TaskId tasks = 0;
  for (auto end = action.visits.end(); end != action.visits.begin() && tasks < kEnoughTasks;) {
    // Of a burst that one frame shows, the last waited least. Its quartiles stand for it.
    const auto endsAlike = [&](const Visit& visit) { return visit.last == std::prev(end)->last; };
    const auto first = std::find_if_not(std::reverse_iterator(end), action.visits.rend(), endsAlike).base();
    const std::ptrdiff_t count = end - first;
    const std::ptrdiff_t stride = count > kFewInBurst ? count / 2 : 1;
    for (std::ptrdiff_t at = stride / 2; at < count; at += stride) {
      splitter.addVisit(first[at]);
      tasks += first[at].last - first[at].first + 1;
    }
    end = first;
  }

  // A forced layout lies inside a port's subscriber, a task of `Browser.Dom`, or a patch.
  Breakdown mean = splitter.sums;
  Time left = mean.forcedLayout;
  for (const Part holder : {Part::Scripts, Part::Update, Part::Patch, Part::Untold}) {
    const Time moved = std::min(left, mean[holder]);
    mean[holder] -= moved;
    mean[Part::Layout] += moved;
    left -= moved;
  }
  const double scale = ratio(action.mean(), std::accumulate(mean.parts.begin(), mean.parts.end(), Time{0}));
  for (Time& part : mean.parts) part = scaled(part, scale);
  mean.forcedLayout = scaled(mean.forcedLayout - left, scale);
  for (const auto& [sums, means] :
       {std::pair(&splitter.scripts, &mean.scripts), std::pair(&splitter.constants, &mean.constants)}) {
    for (const auto& [name, time] : *sums) means->emplace_back(name, scaled(time, scale));
    sortStably(*means, std::greater{}, &std::pair<NameId, Time>::second);
  }
  return mean;
}

}  // namespace impact
