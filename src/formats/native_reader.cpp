#include <fmt/format.h>

#include <bit>

#include "analysis/units.hpp"
#include "formats/limits.hpp"
#include "formats/native_format.hpp"
#include "formats/reader.hpp"

namespace impact {
namespace {

using native::Item;

constexpr std::size_t kMaxChunkBytes = std::size_t{512} << 20U;

std::uint64_t fixedAt(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) value = (value << 8U) | static_cast<unsigned char>(bytes[i]);
  return value;
}

/// Reads values from a chunk. After one that cannot be right, all are 0.
class Decoder {
 public:
  explicit Decoder(const Names& names) : names_(&names) {}

  std::string_view rest;
  bool sound = true;

  bool require(bool condition) {
    if (!condition) std::tie(rest, sound) = std::pair(std::string_view(), false);
    return sound;
  }

  std::int64_t next(std::int64_t most) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; require(!rest.empty() && shift < 63); shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1).front());
      value |= std::uint64_t{byte & 127U} << shift;
      if (byte < 128) return require(std::cmp_less_equal(value, most)) ? static_cast<std::int64_t>(value) : 0;
    }
    return 0;
  }
  std::size_t count() { return static_cast<std::size_t>(next(std::ssize(rest))); }

  template <typename Value>
  void number(Value& value, std::int64_t most) {
    value = static_cast<Value>(next(most));
  }
  template <typename Value>
  void choice(Value& value, int count) {
    number(value, count - 1);
  }
  void name(NameId& id) { number(id, static_cast<std::int64_t>(names_->size()) - 1); }
  void time(Time& time) {
    const std::int64_t step = next(2 * kMaxTime);
    time = latest_ + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
    latest_ = time = require(kAllTime.contains(time)) ? time : 0;
  }
  void real(double& value) {
    value = std::bit_cast<double>(fixedAt(take(8)));
    if (!require(std::isfinite(value))) value = 0;
  }
  void text(std::string& text) { text = take(count()); }
  template <typename Items, typename Each>
  void list(Items& items, Each each) {
    for (std::size_t left = count(); left > 0 && sound; --left) each(items.emplace_back());
  }

 private:
  std::string_view take(std::size_t bytes) {
    if (!require(bytes <= rest.size())) return {};
    return std::exchange(rest, rest.substr(bytes)).substr(0, bytes);
  }

  const Names* names_;
  Time latest_ = 0;
};

class NativeReader : public Reader {
 public:
  explicit NativeReader(Builder& builder) : builder_(&builder), profile_(&builder.profile), coder_(profile_->names) {}

  void feed(std::string_view bytes) override {
    buffer_ += bytes;
    std::size_t used = 0;
    while (const std::size_t more = builder_->failure() ? 0 : readPart(std::string_view(buffer_).substr(used))) {
      used += more;
      position_ += more;
    }
    buffer_.erase(0, used);
  }

  Work finish() override {
    if (!window_) {
      builder_->fail(
          fmt::format("It stops at byte {}, before the end of its first chunk.", position_ + buffer_.size()));
    } else if (ended_) {
      profile_->window = {std::min(window_->start, window_->end), std::max(window_->end, profile_->window.end)};
    } else {
      profile_->window = {window_->start, std::max(window_->start, profile_->window.end)};
      profile_->conditions.problems.push_back(
          fmt::format("The file is cut short at byte {}. It was read up to there: {} of {}.",
                      formatCount(static_cast<std::int64_t>(position_ + buffer_.size())),
                      formatTime(profile_->window.length()), formatTime(window_->length())));
    }
    co_return;
  }

 private:
  /// Reads the header or a chunk if all of it has come, and returns its size.
  std::size_t readPart(std::string_view bytes) {
    if (position_ == 0) {
      if (bytes.size() < native::kFileHeaderBytes) return 0;
      const std::uint64_t version = fixedAt(bytes.substr(native::kMagic.size(), 4));
      if (version != native::kVersion) {
        builder_->fail(fmt::format(
            "It is in version {} of the format, and this elm-impact reads up to version {}. Update elm-impact.",
            version, native::kVersion));
      }
      return native::kFileHeaderBytes;
    }
    const auto damaged = [&](const char* how) {
      builder_->fail(fmt::format("It is damaged: the chunk at byte {} {}.", position_, how));
    };
    if (ended_ && !bytes.empty()) damaged("comes after the end");
    if (bytes.size() < native::kChunkHeaderBytes) return 0;
    const auto length = static_cast<std::size_t>(fixedAt(bytes.substr(0, 4)));
    if (length > kMaxChunkBytes) damaged("claims more than 512 MB");
    if (builder_->failure() || bytes.size() - native::kChunkHeaderBytes < length) return 0;

    coder_.rest = bytes.substr(native::kChunkHeaderBytes, length);
    if (native::checksum(coder_.rest) != fixedAt(bytes.substr(4, 4))) damaged("does not match its checksum");
    while (!coder_.rest.empty() && !builder_->failure()) readItem();
    if (!coder_.sound) damaged("holds a value that cannot be right");
    return native::kChunkHeaderBytes + length;
  }

  void readItem() {
    Item item{};
    coder_.number(item, static_cast<int>(Item::Trial));
    if (!coder_.require(!ended_ && window_.has_value() != (item == Item::Info))) return;
    switch (item) {
      case Item::End: ended_ = true; break;
      case Item::Info:
        native::infoFields(coder_, *profile_);
        window_ = std::exchange(profile_->window, {});
        break;
      case Item::Name: readName(); break;
      case Item::OwnTime: readOwnTime(); break;
      case Item::Event: readEvent(nullptr); break;
      case Item::Task: readTask(); break;
      case Item::Thread:
        builder_->addThread({});
        native::threadFields(coder_, profile_->threads.back());
        places_ = {};
        break;
      case Item::Span:
        if (coder_.require(!profile_->threads.empty())) readSpan(profile_->threads.back().spans, kAllTime);
        break;
      case Item::Trial:
        if (builder_->admitEvent()) native::trialFields(coder_, profile_->trials.emplace_back());
        break;
    }
  }

  void readName() {
    Name name;
    native::nameFields(coder_, name);
    if (profile_->names.size() > limits::kNames) builder_->fail(limits::tooManyNames());
    profile_->names.add(std::move(name));
  }

  void readOwnTime() {
    Interval time;
    coder_.time(time.start);
    coder_.time(time.end);
    const Time earliest = profile_->ownTime.empty() ? 0 : profile_->ownTime.back().end;
    if (coder_.require(earliest <= time.start && time.start <= time.end)) profile_->ownTime.push(time);
  }

  void readEvent(const Task* task) {
    Event event{.task = task != nullptr ? profile_->tasks.endIndex() : kNoTask};
    native::eventFields(coder_, event);
    coder_.require(profile_->events.empty() || profile_->events.back().serial <= event.serial);
    coder_.require(task == nullptr || event.kind == EventKind::Measure || task->time.contains(event.time));
    if (coder_.sound && builder_->admitEvent()) profile_->addEvent(std::move(event));
  }

  void readTask() {
    Task task{.firstStep = profile_->steps.endIndex(), .firstEvent = profile_->events.endIndex()};
    native::taskFields(coder_, task);
    const Time free = profile_->tasks.empty() ? 0 : profile_->tasks.back().wallEnd;
    coder_.require(
        profile_->threads.empty() &&
        std::ranges::is_sorted(std::array{std::max(free, task.ready), task.time.start, task.time.end, task.wallEnd}));
    for (std::size_t left = coder_.count(); left > 0 && coder_.sound; --left) {
      Step step{.task = profile_->tasks.endIndex()};
      native::stepFields(coder_, step);
      coder_.require(
          std::ranges::is_sorted(std::array{task.time.start, step.time.start, step.time.end, task.time.end}));
      coder_.require(profile_->steps.empty() || profile_->steps.back().serial < step.serial);
      profile_->steps.push(step);
    }
    for (std::size_t left = coder_.count(); left > 0 && coder_.sound; --left) readEvent(&task);
    for (int left = task.spans; left > 0 && coder_.sound; --left) readSpan(profile_->spans, task.time);
    task.endStep = profile_->steps.endIndex();
    task.endEvent = profile_->events.endIndex();
    profile_->addTask(std::move(task));
  }

  void readSpan(SpanStore& spans, Interval within) {
    const auto depth =
        places_.depth() - static_cast<std::size_t>(coder_.next(static_cast<std::int64_t>(places_.depth())));
    const Interval room = places_.room(depth);
    const Time start = room.start + coder_.next(room.length());
    const Interval time{start, start + coder_.next(room.end - start)};
    const std::int64_t name = coder_.next((2 * static_cast<std::int64_t>(profile_->names.size())) - 1);
    if (!coder_.require(time.length() > 0 && time.clippedTo(within) == time) || !builder_->admitSpans(1, depth)) return;
    places_.add(depth, time);
    spans.add(depth, Span(time, static_cast<NameId>(name / 2), name % 2 == 1));
    profile_->window.end = std::max(profile_->window.end, time.end);
  }

  Builder* builder_;
  Profile* profile_;
  Decoder coder_;
  std::string buffer_;
  /// Of the buffer's first byte, in the file.
  std::size_t position_ = 0;
  /// As it was saved.
  std::optional<Interval> window_;
  bool ended_ = false;
  native::SpanPlaces places_;
};

}  // namespace

std::unique_ptr<Reader> nativeReader(Builder& builder) { return std::make_unique<NativeReader>(builder); }

}  // namespace impact
