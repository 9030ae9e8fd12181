/// Trace Event JSON, with the CPU profiles that DevTools puts in it.
#include <fmt/format.h>

#include "base/json_text.hpp"
#include "formats/common/limits.hpp"
#include "formats/common/numbers.hpp"
#include "formats/cpuprofile/cpu_profile.hpp"
#include "formats/trace/trace_categories.hpp"
#include "formats/trace/trace_samples.hpp"
#include "formats/trace/trace_thread.hpp"

namespace impact {
namespace {

constexpr std::size_t kMaxArguments = 64;
constexpr std::size_t kMaxMetadata = 4096;
/// A time after the year 2001 is taken to count from 1970.
constexpr std::int64_t kEarliestWallTime = 1'000'000'000'000'000'000;

/// An id is a text or a number, and some writers give a whole number a point.
std::string_view idOf(JsonValue value) {
  return value.text.substr(0, value.text.size() - (!value.isString && value.text.ends_with(".0") ? 2 : 0));
}

struct Argument {
  std::string key;
  std::string text;
  bool isString;
};

struct TraceEvent {
  char phase = 0;
  std::string name;
  std::string category;
  std::string pid;
  std::string tid;
  std::string id;
  bool idIsLocal = false;
  std::optional<std::int64_t> time;
  std::optional<std::int64_t> length;
  std::optional<std::int64_t> threadLength;
  /// The plain values of `args` and of `args.data`.
  std::vector<Argument> arguments;

  void clear() {
    phase = 0;
    idIsLocal = false;
    for (std::string* text : {&name, &category, &pid, &tid, &id}) text->clear();
    time = length = threadLength = std::nullopt;
    arguments.clear();
  }

  [[nodiscard]] std::string_view argument(std::string_view key) const {
    const auto found = std::ranges::find(arguments, key, &Argument::key);
    return found == arguments.end() ? std::string_view() : found->text;
  }

  [[nodiscard]] std::string metadata() const {
    std::string json(argument("detail"));
    if (json.empty() && !arguments.empty()) {
      for (const auto& [key, text, isString] : arguments)
        json += fmt::format(",{}:{}", jsonString(key), isString ? jsonString(text) : text);
      json = "{" + json.substr(1) + "}";
    }
    return json.size() <= kMaxMetadata ? json : "\"(more than 4096 characters)\"";
  }
};

/// An instant, a counter's value, or one end of an interval or arrow.
struct Moment {
  std::int64_t time;
  std::size_t order;
  char phase;
  NameId name;
  double value;
  /// Metadata, or what the ends of an interval or arrow have in common.
  std::string text;
  bool operator<(const Moment& other) const { return std::pair(time, order) < std::pair(other.time, other.order); }
};

using Key = std::pair<std::string, std::string>;

class TraceReader : public JsonFormat {
 public:
  explicit TraceReader(Builder& builder) : builder_(&builder), chunk_(builder), samples_(builder) {}

  [[nodiscard]] bool recognised() const override { return eventDepth_ > 0 || samples_.hasFrames(); }
  [[nodiscard]] bool mayStopShort() const override { return true; }

  void open(JsonPath path) override {
    if (matches(path, {"traceEvents"})) eventDepth_ = 2;
    if (matches(path, {""}) && eventDepth_ == 0) eventDepth_ = 1;
    if (!isInEvent(path)) return;
    if (path.size() == eventDepth_) event_.clear();
    if (const JsonPath rest = inChunk(path); !rest.empty()) chunk_.open(rest);
  }

  void value(JsonPath path, JsonValue value) override {
    if (!isInEvent(path) || path.size() == eventDepth_) {
      if (matches(path, {"otherData", kTimeOriginKey})) epoch_ = parseMicroseconds(value.text).value_or(0);
      samples_.value(path, value);
      return;
    }
    const JsonPath rest = path.subspan(eventDepth_);
    if (rest.size() == 1) {
      field(rest[0], value);
    } else if (rest[0] == "id2") {
      event_.id = idOf(value);
      event_.idIsLocal = rest[1] == "local";
    } else if (rest[0] == "args" && (rest.size() == 2 || (rest.size() == 3 && rest[1] == "data"))) {
      if (event_.arguments.size() < kMaxArguments)
        event_.arguments.push_back({rest.back(), std::string(value.text), value.isString});
    } else if (const JsonPath inside = inChunk(path); !inside.empty()) {
      chunk_.value(inside, value);
    }
  }

  void close(JsonPath path) override {
    // An array without events is a trace too.
    if (path.empty() && eventDepth_ == 0 && !sawKey_) eventDepth_ = 1;
    if (!isInEvent(path)) {
      samples_.close(path);
      return;
    }
    if (const JsonPath rest = inChunk(path); !rest.empty()) chunk_.close(rest);
    if (path.size() > eventDepth_) return;
    addEvent();
    if (!chunk_.empty()) chunk_ = CpuProfile(*builder_);
  }

  Work finish() override {
    if (events_ > 0 && events_ == untimed_)
      builder_->fail("It is a JSON array, but not of trace events: none has both a ph and a ts.");
    const bool hasEvents = extent_.start <= extent_.end;
    extent_ = {std::min(extent_.start, samples_.extent().start), std::max(extent_.end, samples_.extent().end)};
    if (extent_.start > extent_.end) co_return;
    if (extent_.length() > kMaxTime) builder_->fail(limits::tooLong());
    if (builder_->failure()) co_return;
    const std::int64_t origin = extent_.start;
    const std::int64_t epoch = origin + epoch_;
    builder_->profile.conditions.epoch = epoch >= kEarliestWallTime ? std::min(epoch, 4 * kEarliestWallTime) : 0;

    for (Work work = samples_.build(origin, !hasEvents); work.step();) co_yield {};
    for (auto& [key, sampled] : profiles_) {
      const std::string title = titleOf({key.first, sampled.tid}) + ", sampled";
      for (Work work = sampled.profile.build(title, std::clamp(sampled.start, origin, extent_.end) - origin);
           work.step();)
        co_yield {};
    }
    for (auto& [key, thread] : threads_) {
      for (Work work = thread.build(titleOf(key), origin); work.step();) co_yield {};
    }
    for (Work work = addMoments(origin); work.step();) co_yield {};
    // The page's own thread is the one that people look for.
    std::ranges::stable_partition(builder_->profile.realms, [](const Realm& realm) {
      return !realm.isImported() || realm.name.find("CrRendererMain") != std::string::npos;
    });
  }

 private:
  struct Sampled {
    CpuProfile profile;
    std::string tid;
    std::int64_t start = 0;
  };

  bool isInEvent(JsonPath path) {
    sawKey_ |= !path.empty();
    return eventDepth_ > 0 && path.size() >= eventDepth_ && (eventDepth_ == 1 || path[0] == "traceEvents");
  }

  /// The part of a path that lies in a `ProfileChunk`'s data.
  [[nodiscard]] JsonPath inChunk(JsonPath path) const {
    const JsonPath rest = path.subspan(eventDepth_);
    if (rest.size() < 3 || rest[0] != "args" || rest[1] != "data") return {};
    return rest[2] == "cpuProfile" ? rest.subspan(3) : (rest[2] == "timeDeltas" ? rest.subspan(2) : JsonPath{});
  }

  void field(std::string_view key, JsonValue value) {
    if (key == "ts") {
      event_.time = parseMicroseconds(value.text);
    } else if (key == "ph") {
      event_.phase = value.text.empty() ? '\0' : value.text.front();
    } else if (key == "dur") {
      event_.length = parseMicroseconds(value.text);
    } else if (key == "tdur") {
      event_.threadLength = parseMicroseconds(value.text);
    } else if (key == "name") {
      event_.name = value.text;
    } else if (key == "cat") {
      event_.category = value.text;
    } else if (key == "pid") {
      event_.pid = idOf(value);
    } else if (key == "tid") {
      event_.tid = idOf(value);
    } else if (key == "id") {
      event_.id = idOf(value);
    }
  }

  void addEvent() {
    ++events_;
    if (event_.phase == 'M') {
      if (event_.name == "process_name") processNames_[event_.pid] = event_.argument("name");
      if (event_.name == "thread_name") threadNames_[{event_.pid, event_.tid}] = event_.argument("name");
    } else if (!event_.time || event_.phase == 0) {
      ++untimed_;
      builder_->repaired("Events skipped for want of a ph or a ts");
    } else if (event_.phase == 'X' || event_.phase == 'B' || event_.phase == 'E') {
      addSpanEvent(*event_.time);
    } else if (event_.phase == 'P' && event_.name.starts_with("Profile")) {
      addProfileEvent();
    } else {
      addOtherEvent();
    }
  }

  void reach(std::int64_t time) { extent_ = {std::min(extent_.start, time), std::max(extent_.end, time)}; }

  void addSpanEvent(std::int64_t time) {
    if (latest_ == nullptr || latest_->first.first != event_.pid || latest_->first.second != event_.tid) {
      latest_ = &*threads_.try_emplace({event_.pid, event_.tid}, *builder_).first;
      if (threads_.size() > limits::kThreads) builder_->fail(limits::tooManyThreads());
    }
    TraceThread& thread = latest_->second;
    const std::string_view category = event_.category;
    const bool ours = category.starts_with("elm.");
    const auto known =
        ours ? std::ranges::find(kTraceCategories, category.substr(0, category.find(','))) : kTraceCategories.end();
    const NameKind kind =
        known != kTraceCategories.end() ? static_cast<NameKind>(known - kTraceCategories.begin()) : NameKind::Function;
    const auto own = [&](std::string_view key) { return ours ? event_.argument(key) : std::string_view(); };
    const NameId name = event_.phase == 'E' && event_.name.empty()
                            ? NameId::None
                            : builder_->function(event_.name, kind, own("source"), own("origin"));
    const bool exact = !ours || !category.ends_with(kSampledCategory);
    reach(time);
    if (event_.phase == 'B') {
      thread.addBegin(time, name, exact);
    } else if (event_.phase == 'E') {
      thread.addEnd(time, name);
    } else {
      if (!event_.length && event_.threadLength) builder_->repaired("Spans without a dur, given their tdur");
      const std::int64_t end =
          time + std::clamp<std::int64_t>(event_.length.value_or(event_.threadLength.value_or(0)), 0, kMaxTime + 1);
      reach(end);
      thread.addWhole({time, end}, name, exact);
    }
  }

  void addProfileEvent() {
    Sampled& sampled =
        profiles_.try_emplace({event_.pid, event_.id}, Sampled{CpuProfile(*builder_), event_.tid, *event_.time})
            .first->second;
    if (profiles_.size() > limits::kThreads) builder_->fail(limits::tooManyThreads());
    if (event_.name == "Profile") {
      sampled.tid = event_.tid;
      sampled.start = parseMicroseconds(event_.argument("startTime")).value_or(*event_.time);
    }
    reach(sampled.start);
    sampled.profile.append(chunk_);
  }

  void addOtherEvent() {
    const auto add = [&](std::string_view name, double value, std::string text) {
      reach(*event_.time);
      if (builder_->admitEvent())
        moments_.add(
            {*event_.time, events_, event_.phase, builder_->name(name, NameKind::Label), value, std::move(text)});
    };
    const auto is = [&](std::string_view phases) { return phases.find(event_.phase) != std::string_view::npos; };
    if (is("iIRn")) {
      add(event_.name, 0, event_.metadata());
    } else if (is("bestf")) {
      add(event_.name, 0, fmt::format("{}/{}/{}", event_.category, event_.idIsLocal ? event_.pid : "", event_.id));
    } else if (is("C")) {
      for (const Argument& argument : event_.arguments) {
        const std::optional<double> number = parseNumber(argument.text);
        if (number) add(argument.key == "value" ? event_.name : event_.name + " " + argument.key, *number, {});
      }
    } else {
      builder_->repaired("Events left out because their ph is of a kind that is not shown");
    }
  }

  Work addMoments(std::int64_t origin) {
    Profile& profile = builder_->profile;
    // The intervals and arrows that have begun, as indices of events.
    std::map<std::pair<bool, std::string>, std::vector<std::int32_t>> begun;
    moments_.seal();
    for (Pace pace; !moments_.empty();) {
      Moment moment = moments_.pop();
      const Time time = moment.time - origin;
      const bool isArrow = moment.phase == 's' || moment.phase == 't' || moment.phase == 'f';
      const auto add = [&](EventKind kind, std::string text) {
        profile.addEvent({time,
                          static_cast<Serial>(profile.events.endIndex() + 1),
                          kind,
                          moment.name,
                          {},
                          moment.value,
                          kNoTask,
                          std::move(text)});
      };
      if (moment.phase == 'e' || moment.phase == 't' || moment.phase == 'f') {
        std::vector<std::int32_t>& starts = begun[{isArrow, moment.text}];
        if (starts.empty()) {
          builder_->repaired("Ends of intervals and arrows ignored because they have no start");
        } else {
          profile.events[starts.back()].value = toMs(time - profile.events[starts.back()].time);
          starts.pop_back();
        }
      }
      if (moment.phase == 'b' || moment.phase == 's' || moment.phase == 't') {
        begun[{isArrow, moment.text}].push_back(profile.events.endIndex());
        add(isArrow ? EventKind::Flow : EventKind::Async, {});
      } else if (moment.phase != 'e' && moment.phase != 'f') {
        add(moment.phase == 'C' ? EventKind::Counter : EventKind::Mark, std::move(moment.text));
      }
      profile.window.end = std::max(profile.window.end, time);
      if (pace.due()) co_yield {};
    }
    for (const auto& [key, starts] : begun)
      builder_->repaired("Intervals and arrows without an end, given no length", std::ssize(starts));
  }

  std::string titleOf(const Key& thread) {
    const std::string& process = processNames_[thread.first];
    const std::string& name = threadNames_[thread];
    std::string ids = fmt::format("pid {}, tid {}", thread.first, thread.second);
    if (process.empty() && name.empty()) return ids;
    return fmt::format("{}{}{} ({})", name, name.empty() || process.empty() ? "" : ", ", process, ids);
  }

  Builder* builder_;
  /// How many keys lead to an event. 0 until that is known.
  std::size_t eventDepth_ = 0;
  bool sawKey_ = false;
  TraceEvent event_;
  CpuProfile chunk_;
  TraceSamples samples_;
  std::size_t events_ = 0;
  std::size_t untimed_ = 0;
  Interval extent_{INT64_MAX, INT64_MIN};
  std::int64_t epoch_ = 0;

  std::map<Key, TraceThread> threads_;
  std::pair<const Key, TraceThread>* latest_ = nullptr;
  std::map<Key, Sampled> profiles_;
  std::map<std::string, std::string> processNames_;
  std::map<Key, std::string> threadNames_;
  BlockSort<Moment> moments_;
};

}  // namespace

std::unique_ptr<JsonFormat> traceReader(Builder& builder) { return std::make_unique<TraceReader>(builder); }

}  // namespace impact
