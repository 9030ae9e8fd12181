#include <bit>

#include "formats/native_format.hpp"
#include "formats/writers.hpp"

namespace impact {
namespace {

using native::Item;

/// A chunk ends with the first item that takes it past this, so a cut loses little.
constexpr std::size_t kChunkBytes = 2048;

void appendFixed(std::string& out, std::uint64_t value, int bytes) {
  for (int i = 0; i < bytes; ++i, value >>= 8U) out += static_cast<char>(value & 255U);
}

class Encoder {
 public:
  explicit Encoder(std::string& out) : out_(&out) {}

  template <typename Value>
  void number(Value value, std::int64_t most = INT64_MAX) {
    auto rest = static_cast<std::uint64_t>(std::clamp<std::int64_t>(static_cast<std::int64_t>(value), 0, most));
    for (; rest >= 128; rest >>= 7U) chunk_ += static_cast<char>((rest & 127U) | 128U);
    chunk_ += static_cast<char>(rest);
  }
  template <typename Value>
  void choice(Value value, int /*count*/) {
    number(value);
  }
  void name(NameId id) { number(id); }
  void time(Time time) {
    const Time step = time - std::exchange(latest_, time);
    number(step >= 0 ? 2 * step : (-2 * step) - 1);
  }
  void real(double value) { appendFixed(chunk_, std::bit_cast<std::uint64_t>(value), 8); }
  void text(const std::string& text) {
    number(text.size());
    chunk_ += text;
  }
  template <typename Items, typename Each>
  void list(const Items& items, Each each) {
    number(items.size());
    for (const auto& item : items) each(item);
  }

  void span(const Span& span, std::size_t depth) {
    number(places_.depth() - depth);
    number(span.start() - places_.room(depth).start);
    number(span.time().length());
    number((2 * indexOf(span.name())) + (span.exact() ? 1 : 0));
    places_.add(depth, span.time());
  }

  void begin(Item item) {
    if (chunk_.size() >= kChunkBytes) flush();
    if (item == Item::Thread) places_ = {};
    number(item);
  }

  void flush() {
    appendFixed(*out_, chunk_.size(), 4);
    appendFixed(*out_, native::checksum(chunk_), 4);
    *out_ += chunk_;
    chunk_.clear();
  }

 private:
  std::string* out_;
  std::string chunk_;
  Time latest_ = 0;
  native::SpanPlaces places_;
};

void writeTask(Encoder& coder, const Profile& profile, const Task& task, SpanCursor& spans) {
  coder.begin(Item::Task);
  native::taskFields(coder, task);
  coder.list(profile.stepsOf(task), [&](const Step& step) { native::stepFields(coder, step); });
  coder.list(profile.eventsOf(task), [&](const Event& event) { native::eventFields(coder, event); });
  while (const Span* span = spans.next(task.time.end)) coder.span(*span, spans.depth());
}

}  // namespace

Work writeNative(Analysis& analysis, std::string& out) {
  const Profile& profile = analysis.profile();
  out += native::kMagic;
  appendFixed(out, native::kVersion, 4);
  Encoder coder(out);
  Pace pace;
  coder.begin(Item::Info);
  native::infoFields(coder, profile);
  coder.flush();
  for (std::size_t i = 1; i < profile.names.size(); ++i) {
    coder.begin(Item::Name);
    native::nameFields(coder, profile.names[static_cast<NameId>(i)]);
    if (pace.due()) co_yield {};
  }

  // In the order of time, so that any beginning of the file is a profile too.
  auto event = profile.events.firstIndex();
  auto own = profile.ownTime.begin();
  SpanCursor spans(profile.spans);
  for (TaskId id = profile.tasks.firstIndex(); id <= profile.tasks.endIndex(); ++id) {
    const Task* task = profile.tasks.holds(id) ? &profile.tasks[id] : nullptr;
    for (; own != profile.ownTime.end() && (task == nullptr || own->start <= task->time.start); ++own) {
      coder.begin(Item::OwnTime);
      coder.time(own->start);
      coder.time(own->end);
    }
    for (; event < (task != nullptr ? task->firstEvent : profile.events.endIndex()); ++event) {
      coder.begin(Item::Event);
      native::eventFields(coder, profile.events[event]);
      if (pace.due()) co_yield {};
    }
    if (task == nullptr) break;
    writeTask(coder, profile, *task, spans);
    event = task->endEvent;
    co_yield {};
  }

  for (const Thread& thread : profile.threads) {
    coder.begin(Item::Thread);
    native::threadFields(coder, thread);
    for (SpanCursor cursor(thread.spans); const Span* span = cursor.next();) {
      coder.begin(Item::Span);
      coder.span(*span, cursor.depth());
      if (pace.due()) co_yield {};
    }
  }
  for (const Trial& trial : profile.trials) {
    coder.begin(Item::Trial);
    native::trialFields(coder, trial);
  }
  coder.begin(Item::End);
  coder.flush();
}

}  // namespace impact
