#include "profile/profile.hpp"

#include <tuple>
#include <utility>

#include "base/units.hpp"

namespace impact {
namespace {

/// Dropping a large part at once makes it rare, since everything derived is then worked out again.
constexpr std::size_t kEvictedPart = 4;

std::size_t ownedBy(const Task& task) {
  std::size_t bytes = (task.calls.capacity() * sizeof(SiteCalls)) + (task.siteTimes.capacity() * sizeof(SiteTime));
  for (const LazyTally& tally : task.lazy) bytes += sizeof(tally) + (tally.arguments.size() * sizeof(LazyArgument));
  return bytes;
}

/// Leaves each realm the spans of the tasks that it still has.
void keepSpansOfTasks(Profile& profile) {
  std::vector<Interval> kept(profile.realms.size(), {kMaxTime, 0});
  for (const Task& task : profile.tasks) {
    Interval& time = kept[indexOf(task.realm)];
    time = {std::min(time.start, task.time.start), task.time.end};
  }
  for (std::size_t i = 0; i < kept.size() && !profile.realms[i].isImported(); ++i)
    profile.realms[i].spans.keep({std::min(kept[i].start, kept[i].end), kept[i].end});
}

template <typename Item>
const Item* findBySerial(const Log<Item>& log, Serial serial) {
  const auto index = log.partitionPoint([&](const Item& item) { return item.serial < serial; });
  return log.holds(index) && log[index].serial == serial ? &log[index] : nullptr;
}

/// The time before which about `bytes` of the profile lie.
Time timeAfterBytes(const Profile& profile, std::size_t bytes) {
  std::size_t sum = 0;
  auto event = profile.events.begin();
  for (const Task& task : profile.tasks) {
    for (; event != profile.events.end() && event->time < task.time.start; ++event) {
      sum += sizeof(Event) + event->text.size();
    }
    if (sum >= bytes) return task.time.start;
    sum += sizeof(Task) + ownedBy(task) + (static_cast<std::size_t>(task.spans) * sizeof(Span)) +
           (static_cast<std::size_t>(task.endStep - task.firstStep) * sizeof(Step));
  }
  const Time lastEnd = profile.tasks.empty() ? 0 : profile.tasks.back().wallEnd;
  for (; event != profile.events.end(); ++event) {
    sum += sizeof(Event) + event->text.size();
    if (sum >= bytes) return std::max(lastEnd, event->time) + 1;
  }
  return profile.window.end + 1;
}

}  // namespace

TaskId Profile::addTask(Task task) {
  task.calls.shrink_to_fit();
  task.siteTimes.shrink_to_fit();
  ownedBytes += ownedBy(task);
  if (window.length() == 0 && tasks.empty() && events.empty()) window = task.time;
  window.end = std::max(window.end, task.wallEnd);
  if (tasks.empty()) overlap = latestEnd = 0;
  overlap = std::max(overlap, latestEnd - task.time.start);
  latestEnd = std::max(latestEnd, task.time.end);
  tasks.push(std::move(task));
  return tasks.endIndex() - 1;
}

void Profile::addEvent(Event event) {
  ownedBytes += event.text.size();
  if (window.length() == 0 && tasks.empty() && events.empty() && event.task == kNoTask) {
    window = {event.time, event.time};
  }
  if (event.task == kNoTask) window.end = std::max(window.end, event.time);
  events.push(std::move(event));
}

void Profile::dropBefore(Time time) {
  while (!tasks.empty() && tasks.front().time.start < time) {
    ownedBytes -= ownedBy(tasks.front());
    tasks.popFront();
  }
  while (!steps.empty() && steps.front().task < tasks.firstIndex()) steps.popFront();
  const auto firstNeeded = tasks.empty() ? events.endIndex() : tasks.front().firstEvent;
  while (events.firstIndex() < firstNeeded && (events.front().task != kNoTask || events.front().time < time)) {
    ownedBytes -= events.front().text.size();
    events.popFront();
  }
  for (auto event = events.firstIndex(); event < firstNeeded; ++event) events[event].task = kNoTask;
  while (!ownTime.empty() && ownTime.front().start < time) ownTime.popFront();
  keepSpansOfTasks(*this);
  window = {std::max(window.start, time), std::max(window.end, time)};
  ++generation;
}

void Profile::dropFrom(Time time) {
  for (; !tasks.empty() && tasks.back().time.start >= time; tasks.popBack()) ownedBytes -= ownedBy(tasks.back());
  while (!steps.empty() && steps.back().task >= tasks.endIndex()) steps.popBack();
  const auto lastNeeded = tasks.empty() ? events.firstIndex() : tasks.back().endEvent;
  for (auto event = lastNeeded; event < events.endIndex(); ++event) {
    if (events[event].task == kNoTask && events[event].time < time) continue;
    for (; events.endIndex() > event; events.popBack()) ownedBytes -= events.back().text.size();
  }
  while (!ownTime.empty() && ownTime.back().end > time) ownTime.popBack();
  keepSpansOfTasks(*this);
  window = {std::min(window.start, time), std::min(window.end, time)};
  ++generation;
}

const Step* Profile::stepBefore(const Event& event) const {
  const auto index = steps.partitionPoint([&](const Step& step) { return step.serial < event.serial; }) - 1;
  return steps.holds(index) && steps[index].task == event.task ? &steps[index] : nullptr;
}

Time Profile::ownTimeIn(Interval time) const {
  Time sum = 0;
  for (auto i = ownTime.partitionPoint([&](const Interval& one) { return one.end <= time.start; });
       ownTime.holds(i) && ownTime[i].start < time.end; ++i) {
    sum += ownTime[i].clippedTo(time).length();
  }
  return sum;
}

void Profile::swapRecords(Profile& other) {
  std::swap(tasks, other.tasks);
  std::swap(steps, other.steps);
  std::swap(events, other.events);
  std::swap(ownTime, other.ownTime);
  if (other.realms.size() < realms.size()) other.realms.resize(realms.size());
  for (std::size_t i = 0; i < realms.size(); ++i) std::swap(realms[i].spans, other.realms[i].spans);
}

Profile Profile::withoutRecords() {
  Profile held;
  swapRecords(held);
  Profile copy = *this;
  swapRecords(held);
  return copy;
}

Profile Profile::clear(Time now) {
  Profile cleared = withoutRecords();
  swapRecords(cleared);
  tasks = Log<Task>(cleared.tasks.endIndex());
  steps = Log<Step>(cleared.steps.endIndex());
  events = Log<Event>(cleared.events.endIndex());
  ownTime = Log<Interval>(cleared.ownTime.endIndex());
  ownedBytes = 0;
  ++generation;
  window = {now, now};
  dropped = 0;
  evicted = false;
  verifications.clear();
  findings.clear();
  inspections.clear();
  censuses.clear();
  growths.clear();
  return cleared;
}

std::vector<std::string> Profile::faults() const {
  std::vector<std::string> all;
  std::ranges::transform(gaps, std::back_inserter(all), &Gap::reason);
  all.insert(all.end(), conditions.problems.begin(), conditions.problems.end());
  return all;
}

void Profile::restore(Profile cleared) {
  swapRecords(cleared);
  const Profile& later = cleared;
  tasks.catchUp(later.tasks);
  steps.catchUp(later.steps);
  events.catchUp(later.events);
  ownTime.catchUp(later.ownTime);
  for (std::size_t i = 0; i < realms.size(); ++i) {
    for (SpanCursor cursor(later.realms[i].spans); const Span* span = cursor.next();)
      realms[i].spans.add(cursor.depth(), *span);
  }
  verifications.insert(verifications.begin(), cleared.verifications.begin(), cleared.verifications.end());
  if (inspections.empty())
    std::tie(findings, inspections, censuses) = std::tie(cleared.findings, cleared.inspections, cleared.censuses);
  if (growths.empty()) growths = cleared.growths;
  window.start = cleared.window.start;
  dropped += cleared.dropped;
  evicted = cleared.evicted;
  ownedBytes += cleared.ownedBytes;
  overlap = std::max(overlap, cleared.overlap);
  ++generation;
}

void Profile::fitInto(std::size_t budget) {
  for (std::size_t held = bytes(); held > budget;) {
    dropBefore(timeAfterBytes(*this, std::max(held / kEvictedPart, std::size_t{1})));
    evicted = true;
    // Events that were reported out of order can keep older ones from going.
    if (bytes() >= held) dropBefore(std::max(window.end, ownTime.empty() ? 0 : ownTime.back().end) + 1);
    if (bytes() >= held) return;
    held = bytes();
  }
}

std::size_t Profile::bytes() const {
  std::size_t inSpans = 0;
  for (const Realm& realm : realms) inSpans += realm.spans.bytes();
  return inSpans + ownedBytes + (tasks.size() * sizeof(Task)) + (steps.size() * sizeof(Step)) +
         (events.size() * sizeof(Event)) + (ownTime.size() * sizeof(Interval));
}

bool Profile::isBrief(NameId function) const {
  return std::ranges::any_of(sites, [&](const Site& site) {
    return site.function == function && site.brief && site.kind != SiteKind::Lambda;
  });
}

const Step* Profile::findStep(Serial serial) const { return findBySerial(steps, serial); }

const Event* Profile::findEvent(Serial serial) const { return findBySerial(events, serial); }

std::string formatAmount(const Profile& profile, Time time) {
  return profile.conditions.perCount == 0 ? formatTime(time) : formatNumber(profile.amount(time));
}

TaskId Profile::taskFrom(Time time) const {
  TaskId id = tasks.partitionPoint([&](const Task& task) { return task.time.end + overlap < time; });
  while (id < tasks.endIndex() && tasks[id].time.end < time) ++id;
  return id;
}

}  // namespace impact
