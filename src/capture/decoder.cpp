#include "capture/decoder.hpp"

#include <utility>

namespace impact {
namespace {

/// The two threads round their clocks differently: a sample less than this out of place is not skew.
constexpr Time kClockJitter = 200 * kMicrosecond;

bool inRange(std::int32_t value, int count) { return value >= 0 && value < count; }

}  // namespace

Decoder::Decoder(Profile& profile, std::size_t budgetBytes, RealmId realm)
    : profile_(&profile), budget_(budgetBytes), realm_(realm), builder_(profile.realms[indexOf(realm)].spans) {}

void Decoder::setProbe(std::size_t probe, const Site& site) {
  const auto [entry, isNew] = siteIds_.try_emplace({site.function, site.owner, site.kind, site.ordinal},
                                                   static_cast<SiteId>(profile_->sites.size()));
  if (isNew) profile_->sites.emplace_back();
  profile_->sites[indexOf(entry->second)] = site;
  if (probe >= probes_.size()) probes_.resize(probe + 1);
  probes_[probe] = entry->second;
}

void Decoder::decode(Words main, Words sampler) {
  samples_ = RecordReader(sampler);
  RecordReader reader(main);
  for (; !reader.done(); reader.next()) {
    if (!dispatch(reader)) ++profile_->dropped;
    if (!task_) profile_->fitInto(budget_);
  }
  if (task_) {
    ++profile_->dropped;
    closeTask(builder_.now(), builder_.now());
    profile_->fitInto(budget_);
  }
  if (reader.broken() || samples_.broken()) ++profile_->dropped;
  samples_ = RecordReader({});
}

bool Decoder::dispatch(const RecordReader& reader) {
  switch (reader.type()) {
    case RecordType::TaskBegin: return handle<record::TaskBegin>(reader);
    case RecordType::TaskEnd: return handle<record::TaskEnd>(reader);
    case RecordType::Enter: return handle<record::Enter>(reader);
    case RecordType::Exit: return handle<record::Exit>(reader);
    case RecordType::Stack: return handle<record::Stack>(reader);
    case RecordType::Event: return handle<record::Event>(reader);
    case RecordType::Calls: return handle<record::Calls>(reader);
    case RecordType::Lazy: return handle<record::Lazy>(reader);
  }
  return false;
}

bool Decoder::on(const record::TaskBegin& begin, Words /*tail*/) {
  if (!inRange(begin.kind, kTaskKindCount) || !acceptSerial(begin.serial)) return false;
  if (task_) {
    ++profile_->dropped;
    closeTask(builder_.now(), builder_.now());
  }
  builder_.extend(fromMs(begin.time));
  Task task;
  task.time.start = builder_.now();
  task.ready = std::min(fromMs(begin.ready), task.time.start);
  task.kind = static_cast<TaskKind>(begin.kind);
  task.realm = realm_;
  task.fixes = profile_->names.checked(begin.fixes);
  task.source = profile_->names.checked(begin.source);
  task.cause = static_cast<Serial>(begin.cause);
  task.firstStep = profile_->steps.endIndex();
  task.firstEvent = profile_->events.endIndex();
  if (task.kind != TaskKind::Profiler) {
    profile_->conditions.capture = begin.sampled != 0 ? Capture::Sampled : Capture::Polled;
  }
  edgeSerial_ = begin.serial;
  edgeTime_ = task.time.start;
  spansBeforeTask_ = profile_->spansOf(task).size();
  task_ = std::move(task);
  return true;
}

bool Decoder::on(const record::TaskEnd& end, Words /*tail*/) {
  if (!task_ || !acceptSerial(end.serial)) return false;
  reachEdge(fromMs(end.time), end.serial);
  closeTask(fromMs(end.time), fromMs(end.wall));
  return true;
}

void Decoder::closeTask(Time end, Time wallEnd) {
  if (!task_) return;
  Task task = std::move(*task_);
  task_.reset();
  builder_.finish(end);
  task.time.end = builder_.now();
  for (const std::int32_t step : std::exchange(openSteps_, {})) {
    if (step >= 0) profile_->steps[step].time.end = task.time.end;
  }
  builder_.extend(wallEnd);
  task.wallEnd = builder_.now();
  task.spans = static_cast<std::int32_t>(profile_->spansOf(task).size() - spansBeforeTask_);
  task.siteTimes = siteClock_.take();
  task.endStep = profile_->steps.endIndex();
  task.endEvent = profile_->events.endIndex();
  for (auto event = task.firstEvent; event < task.endEvent; ++event) {
    Event& inside = profile_->events[event];
    if (!inside.hasLength()) inside.time = std::clamp(inside.time, task.time.start, task.time.end);
  }

  const bool holdsAppData = task.spans > 0 || task.endStep > task.firstStep || task.endEvent > task.firstEvent;
  if (task.kind == TaskKind::Profiler && !holdsAppData) {
    profile_->ownTime.push({task.time.start, task.wallEnd});
  } else {
    profile_->addTask(std::move(task));
  }
}

bool Decoder::on(const record::Enter& enter, Words /*tail*/) {
  if (!task_ || !inRange(enter.role, kRoleCount) || !acceptSerial(enter.serial)) return false;
  reachEdge(fromMs(enter.time), enter.serial);
  const NameId name = profile_->names.checked(enter.name);
  builder_.enter(name, fromMs(enter.time));

  const auto role = static_cast<Role>(enter.role);
  openSteps_.push_back(role == Role::Phase ? -1 : profile_->steps.endIndex());
  if (role != Role::Phase) {
    profile_->steps.push({.time = {builder_.now(), builder_.now()},
                          .serial = static_cast<Serial>(enter.serial),
                          .role = role,
                          .name = name,
                          .program = enter.program,
                          .task = profile_->tasks.endIndex(),
                          .callsBefore = static_cast<std::int32_t>(task_->calls.size())});
  }
  return true;
}

bool Decoder::on(const record::Exit& exit, Words /*tail*/) {
  if (openSteps_.empty() || !acceptSerial(exit.serial)) return false;
  reachEdge(fromMs(exit.time), exit.serial);
  builder_.exit(fromMs(exit.time));
  if (openSteps_.back() >= 0) profile_->steps[openSteps_.back()].time.end = builder_.now();
  openSteps_.pop_back();
  return true;
}

bool Decoder::on(const record::Stack& stack, Words tail) {
  if (!task_ || !readStack(stack, tail)) return false;
  holdStack(fromMs(stack.time));
  ++task_->samples;
  return true;
}

bool Decoder::on(const record::Event& event, Words tail) {
  const bool textFits = event.length >= 0 && std::cmp_less_equal(event.length, tail.size_bytes());
  if (!inRange(event.kind, kEventKindCount) || !textFits || !acceptSerial(event.serial)) return false;
  std::string text(static_cast<std::size_t>(event.length), '\0');
  if (!text.empty()) std::memcpy(text.data(), tail.data(), text.size());
  const double value = event.value;
  profile_->addEvent({.time = fromMs(event.time),
                      .serial = static_cast<Serial>(event.serial),
                      .kind = static_cast<EventKind>(event.kind),
                      .name = profile_->names.checked(event.name),
                      .ref = static_cast<Serial>(event.ref),
                      .value = std::isfinite(value) ? value : 0,
                      .task = task_ ? profile_->tasks.endIndex() : kNoTask,
                      .text = std::move(text)});
  return true;
}

bool Decoder::on(const record::Calls& /*calls*/, Words tail) {
  if (!task_) return false;
  for (; tail.size() >= 2; tail = tail.subspan(2)) {
    if (!inRange(tail[0], static_cast<int>(probes_.size())) || tail[1] < 0) return false;
    const SiteId site = probes_[static_cast<std::size_t>(tail[0])];
    if (profile_->sites[indexOf(site)].function != NameId::None)
      task_->calls.push_back({site, static_cast<std::uint32_t>(tail[1])});
  }
  return true;
}

bool Decoder::on(const record::Lazy& lazy, Words tail) {
  if (!task_) return false;
  LazyTally tally{.function = profile_->names.checked(lazy.name),
                  .hits = lazy.hits,
                  .misses = lazy.misses,
                  .functionChanged = lazy.functionChanged,
                  .missTime = fromMs(lazy.missTime),
                  .arguments = {}};
  for (; tail.size() >= 2; tail = tail.subspan(2)) tally.arguments.push_back({tail[0], tail[1]});
  task_->lazy.push_back(std::move(tally));
  return true;
}

/// Brings in the sampler's stacks from before an exact edge, and makes that edge the latest.
void Decoder::reachEdge(Time time, std::int32_t serial) {
  takeSamples(std::max(time, builder_.now()));
  edgeSerial_ = serial;
  edgeTime_ = std::max(time, builder_.now());
}

/// A sample names the edge that it followed, so its place is certain even if its clock is off.
/// When its time falls outside that place, the sampler's clock is corrected by the difference.
void Decoder::takeSamples(Time until) {
  bool sampled = false;
  for (; !samples_.done(); samples_.next()) {
    const auto sample = samples_.as<record::Stack>();
    if (sample && sample->fields.serial > edgeSerial_) break;
    // An older one was taken just as its task ended.
    if (sample && sample->fields.serial < edgeSerial_) continue;
    if (!sample || !readStack(sample->fields, sample->tail)) {
      ++profile_->dropped;
      continue;
    }
    const Time time = fromMs(sample->fields.time) + samplerOffset_;
    const Time placed = std::clamp(time, edgeTime_, until);
    if (std::abs(placed - time) > kClockJitter) samplerOffset_ += placed - time;
    holdStack(placed);
    if (task_) ++task_->samples;
    sampled = true;
  }
  // Nothing was sampled after the last sample, so it stands for the rest.
  if (sampled) {
    siteClock_.add(stackSites_, until - builder_.now());
    builder_.extend(until);
  }
}

/// Applies a stack record to `stack_`, and lists its sites and its stack frames.
bool Decoder::readStack(const record::Stack& stack, Words tail) {
  const auto known = [&](std::int32_t probe) { return inRange(probe, static_cast<int>(probes_.size())); };
  if (!inRange(stack.keep, static_cast<int>(stack_.size()) + 1) || !std::ranges::all_of(tail, known)) return false;
  stack_.resize(static_cast<std::size_t>(stack.keep));
  stack_.insert(stack_.end(), tail.begin(), tail.end());

  // A lambda, a `let` function or a use of `(==)` belongs to the definition that it is written in, whoever calls it.
  stackFrames_.clear();
  stackSites_.clear();
  NameId definition = NameId::None;
  for (const std::int32_t id : stack_) {
    const SiteId siteId = probes_[static_cast<std::size_t>(id)];
    const Site& site = profile_->sites[indexOf(siteId)];
    if (site.function == NameId::None) continue;
    stackSites_.push_back(siteId);
    if (site.owner != NameId::None && site.owner != definition) stackFrames_.push_back(site.owner);
    if (site.kind != SiteKind::Lambda || stackFrames_.empty() || stackFrames_.back() != site.function)
      stackFrames_.push_back(site.function);
    definition = site.owner != NameId::None ? site.owner : site.function;
  }
  return true;
}

void Decoder::holdStack(Time until) {
  siteClock_.add(stackSites_, until - builder_.now());
  builder_.hold(stackFrames_, until);
}

bool Decoder::acceptSerial(std::int32_t serial) {
  if (serial <= lastSerial_) return false;
  lastSerial_ = serial;
  return true;
}

}  // namespace impact
