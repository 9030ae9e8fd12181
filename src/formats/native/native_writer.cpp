#include <bit>

#include "formats/native/native_values.hpp"
#include "formats/writers.hpp"

namespace impact {
namespace {

using native::Item;

/// A chunk ends with the first item that takes it past this, so a cut loses little.
constexpr std::size_t kChunkBytes = 2048;

/// A file holds no source text.
StoredFinding withoutSource(StoredFinding finding) {
  finding.patch.clear();
  finding.patchNote.clear();
  finding.patchState = PatchState::None;
  return finding;
}

template <typename Other>
Other withoutSource(Other other) {
  return other;
}

class Encoder : public native::ValueWriter {
 public:
  explicit Encoder(std::string& out) : out_(&out) {}

  void span(std::size_t realm, const Span& span, std::size_t depth) {
    native::SpanPlaces& places = places_[realm];
    number(places.depth() - depth);
    number(span.start() - places.room(depth).start);
    number(span.time().length());
    number((2 * indexOf(span.name())) + (span.exact() ? 1 : 0));
    places.add(depth, span.time());
  }

  void begin(Item item) {
    if (bytes.size() >= kChunkBytes) flush();
    if (bytes.empty()) bytes = native::kItemsTag;
    number(item);
  }

  void realm(const Realm& realm) {
    begin(Item::Realm);
    native::realmFields(*this, realm);
    places_.emplace_back();
  }

  template <typename List>
  void section(std::string_view tag, const List& list) {
    if (list.empty()) return;
    flush();
    bytes = tag;
    for (const auto& one : list) any(withoutSource(one));
    flush();
  }

  void flush() {
    if (bytes.empty()) return;
    native::appendFixed(*out_, bytes.size(), 4);
    native::appendFixed(*out_, checksum(bytes), 4);
    *out_ += bytes;
    bytes.clear();
  }

 private:
  std::string* out_;
  std::vector<native::SpanPlaces> places_;
};

void writeTask(Encoder& coder, const Profile& profile, const Task& task, SpanCursor& spans) {
  coder.begin(Item::Task);
  native::taskFields(coder, task);
  coder.list(profile.stepsOf(task), [&](const Step& step) { native::stepFields(coder, step); });
  coder.list(profile.eventsOf(task), [&](const Event& event) { native::eventFields(coder, event); });
  while (const Span* span = spans.next(task.time.end)) coder.span(indexOf(task.realm), *span, spans.depth());
}

}  // namespace

Work writeNative(const Profile& profile, std::string& out) {
  out += native::kMagic;
  native::appendFixed(out, native::kVersion, 4);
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

  for (const Site& site : profile.sites) {
    coder.begin(Item::Site);
    native::siteFields(coder, site);
    if (pace.due()) co_yield {};
  }
  std::vector<SpanCursor> spans;
  for (const Realm& realm : profile.realms) {
    if (realm.isImported()) break;
    coder.realm(realm);
    spans.emplace_back(realm.spans);
  }
  native::forEachSection(profile, [&](std::string_view tag, const auto& list) { coder.section(tag, list); });

  // In the order of time, so that any beginning of the file is a profile too.
  auto event = profile.events.firstIndex();
  auto own = profile.ownTime.begin();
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
    writeTask(coder, profile, *task, spans[indexOf(task->realm)]);
    event = task->endEvent;
    co_yield {};
  }

  for (std::size_t realm = spans.size(); realm < profile.realms.size(); ++realm) {
    coder.realm(profile.realms[realm]);
    for (SpanCursor cursor(profile.realms[realm].spans); const Span* span = cursor.next();) {
      coder.begin(Item::Span);
      coder.span(realm, *span, cursor.depth());
      if (pace.due()) co_yield {};
    }
  }
  for (const CozExperiment& pooled : profile.cozExperiments) {
    coder.begin(Item::CozExperiment);
    native::cozFields(coder, pooled);
  }
  coder.begin(Item::End);
  coder.flush();
}

}  // namespace impact
