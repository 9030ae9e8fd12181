/// The fields of our own format, listed once for its writer and its reader. docs/file-format.md describes it.
#pragma once

#include <string_view>

#include "formats/common/checksum.hpp"
#include "profile/profile.hpp"

namespace impact::native {

inline constexpr std::string_view kMagic{
    "\x89"
    "ELMIMP\n",
    8};
inline constexpr std::uint32_t kVersion = 2;
/// The magic and the version; and a chunk's length and checksum.
inline constexpr std::size_t kFileHeaderBytes = kMagic.size() + 4;
inline constexpr std::size_t kChunkHeaderBytes = 8;

/// From version 2 on, a chunk begins with the tag of its section. A reader skips a section that it does
/// not know if the tag begins with a small letter, and otherwise refuses the file.
inline constexpr std::size_t kTagBytes = 4;
inline constexpr std::string_view kItemsTag = "PROF";

/// The sections that are lists of the protocol's structs.
template <typename Owner, typename Visit>
void forEachSection(Owner& profile, Visit visit) {
  visit("vrfy", profile.verifications);
  visit("find", profile.findings);
  visit("insp", profile.inspections);
  visit("proj", profile.projects);
  visit("cens", profile.censuses);
  visit("runs", profile.runs);
  visit("gaps", profile.gaps);
  visit("grow", profile.growths);
  visit("pace", profile.paces);
}

enum class Item : std::uint8_t { End, Info, Name, OwnTime, Event, Task, Realm, Span, CozExperiment, Site };

/// A span is placed by its distance from the end of its elder sibling, or else from its parent's start.
class SpanPlaces {
 public:
  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  /// Where the next span at `depth`, which is at most `depth()`, can lie.
  [[nodiscard]] Interval room(std::size_t depth) const {
    const Interval parent = depth > 0 ? open_[depth - 1] : kAllTime;
    return {depth < open_.size() ? open_[depth].end : parent.start, parent.end};
  }
  void add(std::size_t depth, Interval time) {
    open_.resize(depth);
    open_.push_back(time);
  }

 private:
  std::vector<Interval> open_;
};

// Each `fields` takes an item, const or not, and a coder that reads or writes its parts. A coder has
// `number`, `choice`, `name`, `site`, `time`, `real`, `text` and `list`, and the file's `version`.

template <typename Coder, typename Owner>
void infoFields(Coder& coder, Owner& profile) {
  coder.choice(profile.conditions.capture, 3);
  coder.number(profile.conditions.clockResolution, kMaxTime);
  coder.number(profile.conditions.perCount, kMaxTime);
  coder.number(profile.conditions.epoch, INT64_MAX / 2);
  coder.real(profile.conditions.charShare);
  coder.list(profile.conditions.problems, [&](auto& problem) { coder.text(problem); });
  coder.list(profile.portPairs, [&](auto& pair) {
    coder.text(pair.request);
    coder.text(pair.reply);
  });
  coder.list(profile.watched, [&](auto& name) { coder.text(name); });
  coder.time(profile.window.start);
  coder.time(profile.window.end);
  coder.number(profile.dropped, INT64_MAX / 2);
  coder.choice(profile.evicted, 2);
}

template <typename Coder, typename Owner>
void nameFields(Coder& coder, Owner& name) {
  coder.text(name.text);
  coder.choice(name.kind, kNameKindCount);
  coder.name(name.module);
  coder.text(name.source);
  if (coder.version >= 2) coder.text(name.origin);
}

template <typename Coder, typename Owner>
void siteFields(Coder& coder, Owner& site) {
  coder.name(site.function);
  coder.choice(site.kind, kSiteKindCount);
  coder.number(site.ordinal, INT32_MAX);
  coder.number(site.line, INT32_MAX);
  coder.name(site.owner);
  coder.number(site.brief, 1);
}

template <typename Coder, typename Owner>
void eventFields(Coder& coder, Owner& event) {
  coder.time(event.time);
  coder.number(event.serial, INT32_MAX);
  coder.choice(event.kind, kEventKindCount);
  coder.name(event.name);
  coder.number(event.ref, INT32_MAX);
  coder.real(event.value);
  coder.text(event.text);
}

template <typename Coder, typename Owner>
void stepFields(Coder& coder, Owner& step) {
  coder.time(step.time.start);
  coder.time(step.time.end);
  coder.number(step.serial, INT32_MAX);
  coder.choice(step.role, kRoleCount);
  coder.name(step.name);
  coder.number(step.program, INT32_MAX);
  if (coder.version >= 2) coder.number(step.callsBefore, INT32_MAX);
}

template <typename Coder, typename Owner>
void taskFields(Coder& coder, Owner& task) {
  coder.time(task.ready);
  coder.time(task.time.start);
  coder.time(task.time.end);
  coder.time(task.wallEnd);
  coder.choice(task.kind, kTaskKindCount);
  coder.name(task.source);
  coder.number(task.cause, INT32_MAX);
  coder.number(task.samples, INT32_MAX - 1);
  coder.number(task.spans, INT32_MAX);
  coder.list(task.calls, [&](auto& count) {
    coder.site(count.site);
    coder.number(count.calls, UINT32_MAX);
  });
  coder.list(task.lazy, [&](auto& tally) {
    coder.name(tally.function);
    for (auto* count : {&tally.hits, &tally.misses, &tally.functionChanged}) coder.number(*count, INT32_MAX);
    coder.number(tally.missTime, kMaxTime >> 8U);
    coder.list(tally.arguments, [&](auto& argument) {
      coder.number(argument.changed, INT32_MAX);
      coder.number(argument.equalAnyway, INT32_MAX);
    });
  });
  if (coder.version < 2) return;
  coder.number(task.realm, INT32_MAX);
  coder.name(task.fixes);
  coder.list(task.siteTimes, [&](auto& time) {
    coder.site(time.site);
    for (auto* length : {&time.self, &time.total}) coder.number(*length, task.time.length());
  });
}

template <typename Coder, typename Owner>
void realmFields(Coder& coder, Owner& realm) {
  coder.text(realm.name);
  coder.choice(realm.kind, kRealmKindCount);
}

template <typename Coder, typename Owner>
void cozFields(Coder& coder, Owner& pooled) {
  coder.name(pooled.line);
  coder.name(pooled.point);
  coder.choice(pooled.latency, 2);
  coder.choice(pooled.wrapped, 2);
  coder.number(pooled.experiments, INT32_MAX);
  for (auto* sum : {&pooled.speedup, &pooled.duration, &pooled.visits, &pooled.underWay}) coder.real(*sum);
}

}  // namespace impact::native
