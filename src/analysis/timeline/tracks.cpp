#include "analysis/timeline/tracks.hpp"

#include <utility>

#include "base/sort.hpp"

namespace impact {
namespace {

constexpr std::string_view kPatchCounter = "DOM patches";
constexpr std::size_t kMaxOpenAsyncs = 4096;
constexpr std::size_t kMaxCounters = 64;
/// Of a thread's outermost spans, the most that the minimap and the traffic take.
constexpr std::size_t kMaxOutermost = 20'000;

/// A request's name is its method and its path.
bool isRequest(const Name& name) { return name.kind == NameKind::Wait && name.text.find(' ') != std::string::npos; }

void addInOrder(std::vector<Transfer>& transfers, const Transfer& transfer) {
  transfers.insert(std::ranges::upper_bound(transfers, transfer.time, {}, &Transfer::time), transfer);
}

}  // namespace

bool isFailure(std::string_view outcome) {
  return !outcome.empty() && outcome != "cancelled" && !outcome.starts_with('2') && outcome != "304";
}

void Series::add(Time time, double value) {
  if (samples_.size() % kBlock == 0) blockPeaks_.push_back(value);
  blockPeaks_.back() = std::max(blockPeaks_.back(), value);
  samples_.push_back({samples_.empty() ? time : std::max(time, samples_.back().time), value});
}

std::vector<std::optional<double>> Series::peaks(Interval view, std::size_t count) const {
  std::vector<std::optional<double>> columns(count);
  if (view.length() <= 0 || count == 0) return columns;
  const auto columnOf = [&](std::size_t sample) {
    return static_cast<std::size_t>(ratio(samples_[sample].time - view.start, view.length()) *
                                    static_cast<double>(count));
  };
  auto i =
      static_cast<std::size_t>(std::ranges::lower_bound(samples_, view.start, {}, &Sample::time) - samples_.begin());
  while (i < samples_.size() && samples_[i].time < view.end) {
    const std::size_t column = columnOf(i);
    const bool wholeBlock = i % kBlock == 0 && i + kBlock <= samples_.size() && columnOf(i + kBlock - 1) == column;
    const double value = wholeBlock ? blockPeaks_[i / kBlock] : samples_[i].value;
    std::optional<double>& peak = columns[std::min(column, count - 1)];
    peak = std::max(peak.value_or(value), value);
    i += wholeBlock ? kBlock : 1;
  }
  return columns;
}

const Series::Sample* Series::at(Time time) const {
  const auto after = std::ranges::upper_bound(samples_, time, {}, &Sample::time);
  return after == samples_.begin() ? nullptr : &*std::prev(after);
}

Tracks::Tracks(const Schedule& schedule)
    : schedule_(&schedule), profile_(&schedule.profile()), nextEvent_(profile_->events.firstIndex()) {
  addImports();
}

void Tracks::addImports() {
  for (const Realm& realm : profile_->realms) {
    if (!realm.isImported() || realm.spans.size() == 0) continue;
    const std::span<const Span> outermost = realm.spans.row(0);
    if (profile_->tasks.empty() && load.samples().empty()) {
      const std::size_t stride = 1 + (outermost.size() / kMaxOutermost);
      for (std::size_t i = 0; i < outermost.size(); i += stride)
        load.add(outermost[i].start(), toMs(outermost[i].time().length()));
    }
    for (const Span& span :
         outermost.first(realm.kind == RealmKind::Merged ? std::min(outermost.size(), kMaxOutermost) : 0)) {
      traffic.push_back(
          {span.start(), Party::Server, Party::Server, span.name(), kNoTask, {}, {}, span.time().length()});
    }
  }
  sortStably(traffic, {}, &Transfer::time);
}

void Tracks::addTask(TaskId id) {
  const Task& task = profile_->tasks[id];
  const Timing& timing = (*schedule_)[id];
  addEventsUntil(task.firstEvent);
  load.add(task.time.start, toMs(task.time.length()));
  for (const Step& step : profile_->stepsOf(task)) {
    if (step.role == Role::Draw) continue;
    messagesSinceFrame_ += step.role == Role::Message ? 1 : 0;
    if (messages.empty() || messages.back().end() <= step.time.start) messages.emplace_back(step.time, step.name, true);
  }
  if (const auto waiting = asyncByWait_.find(timing.causeEvent); waiting != asyncByWait_.end()) {
    asyncTasks[waiting->second].active.push_back(task.time);
    asyncTasks[waiting->second].time.end = task.time.end;
  }
  // A file of version 1 has no events for replies.
  if (task.kind == TaskKind::Http &&
      std::ranges::count(profile_->eventsOf(task), EventKind::Reply, &Event::kind) == 0) {
    knowsOutcomes = false;
    addInOrder(traffic,
               {task.time.start, Party::Server, Party::Elm, task.source, id, messageNear(id, Serial::None, true),
                timing.cause != kNoTask ? std::optional(timing.causeTime) : std::nullopt});
  }
  addEventsUntil(task.endEvent);
  if (task.kind == TaskKind::Frame) addFrame(id);
}

void Tracks::addEventsUntil(std::int32_t end) {
  for (; nextEvent_ < end; ++nextEvent_) {
    const Event& event = profile_->events[nextEvent_];
    const std::string& name = profile_->text(event.name);
    if (event.kind == EventKind::Counter && name == kPatchCounter) {
      patchesSinceFrame_ += event.value;
    } else if (event.kind == EventKind::Counter && (counters.size() < kMaxCounters || counterIndices_.contains(name))) {
      counter(name, true).add(event.time, event.value);
    } else if (event.kind == EventKind::Mark || event.kind == EventKind::Measure) {
      const auto timeOf = [&](std::int32_t index) { return profile_->events[index].time; };
      marks.insert(std::ranges::upper_bound(marks, event.time, {}, timeOf), nextEvent_);
    } else if (event.kind == EventKind::Async) {
      const auto startOf = [](const AsyncTask& task) { return task.time.start; };
      const AsyncTask task{event.name, event.extent(), {}};
      // Waits that are still open hold indices into the list.
      asyncTasks.insert(
          asyncByWait_.empty() ? std::ranges::upper_bound(asyncTasks, event.time, {}, startOf) : asyncTasks.end(),
          task);
    } else if (event.kind == EventKind::Flow) {
      addInOrder(flows, {.time = event.extent().end, .name = event.name, .requested = event.time});
    } else if (event.kind == EventKind::Reply) {
      addReply(event);
    } else if (event.task == kNoTask) {
      continue;
    } else if (event.kind == EventKind::PortOut) {
      addTransfer(event, Party::Elm, Party::JavaScript, messageNear(event.task, event.serial, false));
    } else if (event.kind == EventKind::PortIn) {
      addTransfer(event, Party::JavaScript, Party::Elm, messageNear(event.task, event.serial, true));
    } else if (event.kind == EventKind::Wait && event.name != NameId::None) {
      addWait(event);
    }
  }
}

void Tracks::addFrame(TaskId id) {
  const Task& task = profile_->tasks[id];
  if (task.endStep == task.firstStep && messagesSinceFrame_ == 0) return;
  // An iframe is drawn in the same frame as its page.
  if (!frames.empty() && task.time.start < frames.back().time.end) return;
  const Timing& timing = (*schedule_)[id];
  if (!frames.empty() && timing.firstRequester == lastFrame_) {
    frames.back().period = task.time.start - frames.back().time.start;
  }
  lastFrame_ = id;
  frames.push_back({task.time, task.time.length(), timing.frameInterval});
  counter("Frame time (ms)", false).add(task.time.start, toMs(task.time.length()));
  counter("Messages per frame", false).add(task.time.start, std::exchange(messagesSinceFrame_, 0));
  counter("DOM patches per frame", false).add(task.time.start, std::exchange(patchesSinceFrame_, 0));
}

void Tracks::addTransfer(const Event& event, Party from, Party to, NameId message) {
  const Timing& timing = (*schedule_)[event.task];
  const bool isReply = to == Party::Elm && timing.cause != kNoTask && profile_->tasks[event.task].source == event.name;
  addInOrder(traffic, {event.time, from, to, event.name, event.task, message,
                       isReply ? std::optional(timing.causeTime) : std::nullopt, 0, NameId::None, 0, event.serial});
}

void Tracks::addReply(const Event& event) {
  const Event* sent = profile_->findEvent(event.ref);
  if (sent == nullptr) return;
  for (Transfer& request : std::ranges::equal_range(traffic, sent->time, {}, &Transfer::time)) {
    if (request.serial != event.ref) continue;
    request.outcome = event.name;
    request.bytes = event.value;
    request.length = event.time - sent->time;
  }
  if (const auto waiting = asyncByWait_.find(event.ref); waiting != asyncByWait_.end()) {
    AsyncTask& task = asyncTasks[waiting->second];
    task.time.end = std::max(task.time.end, event.time);
    task.outcome = event.name;
  }
  // A request is cancelled in the task of whatever cancels it, and sends no Msg.
  const bool isOwnTask = event.task != kNoTask && profile_->tasks[event.task].cause == event.ref;
  addInOrder(traffic, {event.time, Party::Server, Party::Elm, sent->name, event.task,
                       isOwnTask ? messageNear(event.task, event.serial, true) : NameId::None, sent->time, 0,
                       event.name, event.value});
}

void Tracks::addWait(const Event& event) {
  const NameId sender = messageNear(event.task, event.serial, false);
  // A wait that follows another with no Msg between them is the same Elm task, going on with `andThen`.
  const auto previous = asyncByWait_.find((*schedule_)[event.task].causeEvent);
  if (previous != asyncByWait_.end() && sender == NameId::None) {
    asyncByWait_[event.serial] = previous->second;
  } else {
    asyncByWait_[event.serial] = asyncTasks.size();
    asyncTasks.push_back({event.name, {event.time, event.time}, {}, sender});
  }
  if (isRequest(profile_->names[event.name]))
    addTransfer(event, Party::Elm, Party::Server, asyncTasks[asyncByWait_[event.serial]].sender);
  if (asyncByWait_.size() > kMaxOpenAsyncs) asyncByWait_.erase(asyncByWait_.begin());
}

/// The nearest Msg of a task before, or after, a serial.
NameId Tracks::messageNear(TaskId task, Serial serial, bool after) const {
  NameId found = NameId::None;
  for (const Step& step : profile_->stepsOf(profile_->tasks[task])) {
    if (step.role == Role::Draw) continue;
    if (step.serial > serial) return after ? step.name : found;
    found = step.name;
  }
  return after ? NameId::None : found;
}

Series& Tracks::counter(const std::string& name, bool holds) {
  const auto [entry, isNew] = counterIndices_.try_emplace(name, counters.size());
  if (isNew) counters.push_back({name, {}, holds});
  return counters[entry->second].series;
}

Interval latestBurst(const Profile& profile) {
  constexpr TaskId kRecent = 24;
  constexpr Time kMinorPart = 5;
  constexpr Time kTrailing = 300 * kMillisecond;
  constexpr Time kGap = 20 * kMillisecond;
  constexpr Time kLongEnough = 100 * kMillisecond;
  const Log<Task>& tasks = profile.tasks;
  if (tasks.empty()) return {profile.window.start, std::max(profile.window.end, profile.window.start + kLongEnough)};

  // Small tasks that trail a large one, such as a key's release, do not take the view from it.
  const TaskId oldest = std::max(tasks.firstIndex(), tasks.endIndex() - kRecent);
  Time longest = 0;
  for (TaskId id = oldest; id < tasks.endIndex(); ++id) {
    if (tasks[id].kind != TaskKind::Init && tasks.back().time.start - tasks[id].time.end < kTrailing)
      longest = std::max(longest, tasks[id].time.length());
  }
  TaskId anchor = tasks.endIndex() - 1;
  while (anchor > oldest && tasks[anchor].time.length() < longest / kMinorPart) --anchor;

  // However late a frame came, it is shown with the message that it draws.
  Interval burst = tasks[anchor].time;
  if (tasks[anchor].kind == TaskKind::Frame) {
    TaskId cause = anchor - 1;
    while (cause >= oldest && tasks[cause].kind == TaskKind::Profiler) --cause;
    if (cause >= oldest && tasks[cause].kind != TaskKind::Frame) burst.start = tasks[anchor = cause].time.start;
  }
  const auto joins = [&](TaskId id) {
    return tasks.holds(id) && tasks[id].time.touches({burst.start - kGap, burst.end + kGap});
  };
  for (TaskId id = anchor + 1; joins(id); ++id) burst.end = std::max(burst.end, tasks[id].time.end);
  for (TaskId id = anchor - 1; joins(id) && burst.length() < kLongEnough; --id) burst.start = tasks[id].time.start;
  return burst;
}

}  // namespace impact
