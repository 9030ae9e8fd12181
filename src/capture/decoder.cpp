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

Decoder Decoder::beside(RealmId realm, double offsetMs) const {
  Decoder other(*profile_, budget_, realm);
  other.offsetMs_ = offsetMs;
  other.shared_ = shared_;
  other.names_ = {NameId::None};
  // A realm may follow an earlier one on its track.
  other.builder_.extend(profile_->realms[indexOf(realm)].spans.extent().end);
  for (const Task& task : profile_->tasks) {
    if (task.realm == realm) other.builder_.extend(task.wallEnd);
  }
  return other;
}

NameId Decoder::nameOf(std::int32_t name) const {
  if (names_.empty()) return profile_->names.checked(name);
  return inRange(name, static_cast<int>(names_.size())) ? names_[static_cast<std::size_t>(name)] : NameId::None;
}

void Decoder::setProbe(std::size_t probe, const Site& site) {
  const auto [entry, isNew] = shared_->sites.try_emplace(site.identity(), static_cast<SiteId>(profile_->sites.size()));
  if (isNew) profile_->sites.emplace_back();
  profile_->sites[indexOf(entry->second)] = site;
  if (probe >= probes_.size()) probes_.resize(probe + 1);
  probes_[probe] = entry->second;
}

void Decoder::load(Words main, Words sampler) {
  records_ = RecordReader(main);
  samples_ = RecordReader(sampler);
}

void Decoder::decodeAll(std::span<Decoder> decoders) {
  for (;;) {
    Decoder* next = nullptr;
    for (Decoder& decoder : decoders) {
      if (!decoder.records_.done() && (next == nullptr || decoder.nextTurn() < next->nextTurn())) next = &decoder;
    }
    if (next == nullptr) break;
    next->decodeTurn();
  }
  for (Decoder& decoder : decoders) {
    if (decoder.records_.broken() || decoder.samples_.broken()) ++decoder.profile_->dropped;
    decoder.load({}, {});
  }
}

std::pair<bool, Time> Decoder::nextTurn() const {
  const auto begin = records_.type() == RecordType::TaskBegin ? records_.as<record::TaskBegin>() : std::nullopt;
  if (!begin) return {false, 0};
  const std::int32_t cause = begin->fields.cause;
  return {cause < 0 && cause > INT32_MIN && !shared_->posts.contains(-cause), timeOf(begin->fields.time)};
}

/// A task, or a record outside any.
void Decoder::decodeTurn() {
  do {
    if (!dispatch(records_)) ++profile_->dropped;
    records_.next();
  } while (task_ && !records_.done());
  if (task_) {
    ++profile_->dropped;
    closeTask(builder_.now(), builder_.now());
  }
  profile_->fitInto(budget_);
}

/// A message could have been handled as soon as it was posted.
void Decoder::linkCause(Task& task, std::int32_t cause) const {
  task.cause = serialOf(cause);
  const auto post = cause < 0 && cause > INT32_MIN ? shared_->posts.find(-cause) : shared_->posts.end();
  if (post == shared_->posts.end()) return;
  task.cause = post->second.serial;
  task.ready = std::min(task.ready, post->second.wall);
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
  builder_.extend(timeOf(begin.time));
  Task task;
  task.time.start = builder_.now();
  task.ready = std::min(timeOf(begin.ready), task.time.start);
  task.kind = static_cast<TaskKind>(begin.kind);
  task.realm = realm_;
  task.fixes = nameOf(begin.fixes);
  task.source = nameOf(begin.source);
  linkCause(task, begin.cause);
  task.firstStep = profile_->steps.endIndex();
  task.firstEvent = profile_->events.endIndex();
  if (task.kind != TaskKind::Profiler && realm_ == RealmId::Main) {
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
  reachEdge(timeOf(end.time), end.serial);
  closeTask(timeOf(end.time), timeOf(end.wall));
  return true;
}

void Decoder::closeTask(Time end, Time wallEnd) {
  if (!task_) return;
  Task task = std::move(*task_);
  task_.reset();
  builder_.finish(end);
  task.time.end = builder_.now();
  for (const auto [name, step] : std::exchange(exactSpans_, {})) {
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
    if (realm_ == RealmId::Main) profile_->ownTime.push({task.time.start, task.wallEnd});
  } else {
    profile_->addTask(std::move(task));
  }
}

bool Decoder::on(const record::Enter& enter, Words /*tail*/) {
  if (!task_ || !inRange(enter.role, kRoleCount) || !acceptSerial(enter.serial)) return false;
  reachEdge(timeOf(enter.time), enter.serial);
  const NameId name = nameOf(enter.name);
  builder_.enter(name, timeOf(enter.time));

  const auto role = static_cast<Role>(enter.role);
  exactSpans_.push_back({name, role == Role::Phase ? -1 : profile_->steps.endIndex()});
  if (role != Role::Phase) {
    profile_->steps.push({.time = {builder_.now(), builder_.now()},
                          .serial = serialOf(enter.serial),
                          .role = role,
                          .name = name,
                          .program = enter.program,
                          .task = profile_->tasks.endIndex(),
                          .callsBefore = static_cast<std::int32_t>(task_->calls.size())});
  }
  return true;
}

bool Decoder::on(const record::Exit& exit, Words /*tail*/) {
  if (exactSpans_.empty() || !acceptSerial(exit.serial)) return false;
  reachEdge(timeOf(exit.time), exit.serial);
  builder_.exit(timeOf(exit.time));
  if (const std::int32_t step = exactSpans_.back().step; step >= 0) profile_->steps[step].time.end = builder_.now();
  exactSpans_.pop_back();
  return true;
}

bool Decoder::on(const record::Stack& stack, Words tail) {
  if (!task_ || !readStack(stack, tail)) return false;
  holdStack(timeOf(stack.time));
  ++task_->samples;
  return true;
}

bool Decoder::on(const record::Event& event, Words tail) {
  const bool textFits = event.length >= 0 && std::cmp_less_equal(event.length, tail.size_bytes());
  if (!inRange(event.kind, kEventKindCount) || !textFits || !acceptSerial(event.serial)) return false;
  std::string text(static_cast<std::size_t>(event.length), '\0');
  if (!text.empty()) std::memcpy(text.data(), tail.data(), text.size());
  Event made{.time = timeOf(event.time),
             .serial = serialOf(event.serial),
             .kind = static_cast<EventKind>(event.kind),
             .name = nameOf(event.name),
             .value = std::isfinite(event.value) ? event.value : 0,
             .task = task_ ? profile_->tasks.endIndex() : kNoTask,
             .text = std::move(text)};
  made.ref = made.refersToEvent() ? serialOf(event.ref) : static_cast<Serial>(event.ref);
  if (made.beginsWait()) made.value += offsetMs_;
  if (made.kind == EventKind::Post) shared_->addPost(event.ref, {made.serial, fromMs(made.value)});
  profile_->addEvent(std::move(made));
  return true;
}

bool Decoder::on(const record::Calls& /*calls*/, Words tail) {
  if (!task_) return false;
  for (; tail.size() >= 2; tail = tail.subspan(2)) {
    if (!inRange(tail[0], static_cast<int>(probes_.size())) || tail[1] < 0) return false;
    const SiteId site = probes_[static_cast<std::size_t>(tail[0])];
    const NameId function = profile_->sites[indexOf(site)].function;
    if (function != NameId::None && !profile_->names[function].is(Phase::View))
      task_->calls.push_back({site, static_cast<std::uint32_t>(tail[1])});
  }
  return true;
}

bool Decoder::on(const record::Lazy& lazy, Words tail) {
  if (!task_) return false;
  LazyTally tally{.function = nameOf(lazy.name),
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
  enterLazyView(false);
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
    const Time time = timeOf(sample->fields.time) + samplerOffset_;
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
  inLazyView_ = false;
  NameId definition = NameId::None;
  for (const std::int32_t id : stack_) {
    const SiteId siteId = probes_[static_cast<std::size_t>(id)];
    const Site& site = profile_->sites[indexOf(siteId)];
    const bool isLazyView = profile_->names[site.function].is(Phase::View);
    inLazyView_ |= isLazyView;
    if (site.function == NameId::None || isLazyView) continue;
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
  if (until > builder_.now()) enterLazyView(inLazyView_);
  builder_.hold(stackFrames_, until);
}

/// Elm runs the bodies of lazy views inside diff and patch, but they are view.
void Decoder::enterLazyView(bool isInside) {
  const Names& names = profile_->names;
  const NameId phase = exactSpans_.empty() ? NameId::None : exactSpans_.back().name;
  if (names[phase].is(Phase::Diff) || names[phase].is(Phase::Patch))
    builder_.rename(isInside ? names.phase(Phase::View) : phase);
}

}  // namespace impact
