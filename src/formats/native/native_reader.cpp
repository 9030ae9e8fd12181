#include <fmt/format.h>

#include <bit>

#include "base/units.hpp"
#include "formats/common/limits.hpp"
#include "formats/common/reader.hpp"
#include "formats/native/native_values.hpp"

namespace impact {
namespace {

using native::fixedAt;
using native::Item;

constexpr std::size_t kMaxChunkBytes = std::size_t{512} << 20U;

class NativeReader : public Reader {
 public:
  explicit NativeReader(Builder& builder) : builder_(&builder), profile_(&builder.profile), coder_(*profile_) {}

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
      profile_->gaps.push_back({fmt::format("The file is cut short at byte {}. It was read up to there: {} of {}.",
                                            formatCount(static_cast<std::int64_t>(position_ + buffer_.size())),
                                            formatTime(profile_->window.length()), formatTime(window_->length()))});
    }
    co_return;
  }

 private:
  /// Reads the header or a chunk if all of it has come, and returns its size.
  std::size_t readPart(std::string_view bytes) {
    if (position_ == 0) {
      if (bytes.size() < native::kFileHeaderBytes) return 0;
      const std::uint64_t version = fixedAt(bytes.substr(native::kMagic.size(), 4));
      coder_.version = static_cast<std::uint32_t>(version);
      if (version == 1) profile_->sites.emplace_back();
      if (version == 0 || version > native::kVersion) {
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
    if (checksum(coder_.rest) != fixedAt(bytes.substr(4, 4))) damaged("does not match its checksum");
    if (!builder_->failure()) readChunk();
    if (!coder_.sound) damaged("holds a value that cannot be right");
    return native::kChunkHeaderBytes + length;
  }

  void readChunk() {
    const std::string tag(coder_.version == 1 ? native::kItemsTag : coder_.take(native::kTagBytes));
    bool known = tag == native::kItemsTag;
    while (known && !coder_.rest.empty() && !builder_->failure()) readItem();
    native::forEachSection(*profile_, [&](std::string_view section, auto& list) {
      known |= section == tag;
      while (section == tag && !coder_.rest.empty() && builder_->admitEvent()) coder_.any(list.emplace_back());
    });
    if (known || !coder_.sound) return;
    if (tag.front() >= 'a' && tag.front() <= 'z') {
      builder_->repaired("Parts of the file skipped because only a later elm-impact reads them");
    } else {
      builder_->fail(fmt::format("The chunk at byte {} needs a later elm-impact. Update elm-impact.", position_));
    }
  }

  void readItem() {
    Item item{};
    coder_.number(item, static_cast<int>(coder_.version == 1 ? Item::CozExperiment : Item::Site));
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
      case Item::Site:
        if (builder_->admitEvent()) native::siteFields(coder_, profile_->sites.emplace_back());
        break;
      case Item::Realm: readRealm(); break;
      case Item::Span:
        if (coder_.require(profile_->hasImports())) readSpan(profile_->realms.size() - 1, kAllTime);
        break;
      case Item::CozExperiment:
        if (builder_->admitEvent()) native::cozFields(coder_, profile_->cozExperiments.emplace_back());
        break;
    }
  }

  void readName() {
    Name name;
    native::nameFields(coder_, name);
    if (profile_->names.size() > limits::kNames) builder_->fail(limits::tooManyNames());
    const NameId id = profile_->names.add(std::move(name));
    // Version 1 counts calls by name. With a site for each name, in the same order, the numbers stay right.
    if (coder_.version == 1) profile_->sites.push_back({id});
  }

  /// Version 1 lists only the imported realms. Later ones list all, and the first is the one that every profile has.
  void readRealm() {
    const bool afterImports = profile_->hasImports();
    const bool isMain = coder_.version >= 2 && realms_++ == 0;
    if (!isMain) builder_->addThread({});
    Realm& realm = profile_->realms.back();
    native::realmFields(coder_, realm);
    if (coder_.version == 1) realm.kind = realm.kind == RealmKind{0} ? RealmKind::Imported : RealmKind::Merged;
    coder_.require(realm.isImported() ? !isMain : !afterImports);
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
    coder_.require(task == nullptr || event.hasLength() || task->time.contains(event.time));
    if (coder_.sound && builder_->admitEvent()) profile_->addEvent(std::move(event));
  }

  void readTask() {
    Task task{.firstStep = profile_->steps.endIndex(), .firstEvent = profile_->events.endIndex()};
    native::taskFields(coder_, task);
    if (!coder_.require(!profile_->hasImports() && indexOf(task.realm) < profile_->realms.size())) return;
    const Time free = std::exchange(freeAt_[task.realm], task.wallEnd);
    coder_.require(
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
    for (int left = task.spans; left > 0 && coder_.sound; --left) readSpan(indexOf(task.realm), task.time);
    task.endStep = profile_->steps.endIndex();
    task.endEvent = profile_->events.endIndex();
    if (coder_.sound) profile_->addTask(std::move(task));
  }

  void readSpan(std::size_t realm, Interval within) {
    places_.resize(profile_->realms.size());
    native::SpanPlaces& places = places_[realm];
    const auto depth =
        places.depth() - static_cast<std::size_t>(coder_.next(static_cast<std::int64_t>(places.depth())));
    const Interval room = places.room(depth);
    const Time start = room.start + coder_.next(room.length());
    const Interval time{start, start + coder_.next(room.end - start)};
    const std::int64_t name = coder_.next((2 * static_cast<std::int64_t>(profile_->names.size())) - 1);
    if (!coder_.require(time.length() > 0 && time.clippedTo(within) == time) || !builder_->admitSpans(1, depth)) return;
    places.add(depth, time);
    profile_->realms[realm].spans.add(depth, Span(time, static_cast<NameId>(name / 2), name % 2 == 1));
    profile_->window.end = std::max(profile_->window.end, time.end);
  }

  Builder* builder_;
  Profile* profile_;
  native::ValueReader coder_;
  /// How many Realm items there have been.
  std::size_t realms_ = 0;
  std::string buffer_;
  /// Of the buffer's first byte, in the file.
  std::size_t position_ = 0;
  /// As it was saved.
  std::optional<Interval> window_;
  bool ended_ = false;
  std::vector<native::SpanPlaces> places_;
  std::map<RealmId, Time> freeAt_;
};

}  // namespace

std::unique_ptr<Reader> nativeReader(Builder& builder) { return std::make_unique<NativeReader>(builder); }

}  // namespace impact
