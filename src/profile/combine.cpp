#include "profile/combine.hpp"

#include <map>

#include "profile/merge.hpp"
#include "profile/span_builder.hpp"

namespace impact {
namespace {

/// Gives the names and sites of one profile their ids in another, adding each when it is first asked for.
class Translator {
 public:
  Translator(const Profile& from, Profile& to) : from_(&from), to_(&to), names_(from.names.size()) {
    for (const Site& site : to.sites) sites_.emplace(site.identity(), static_cast<SiteId>(sites_.size()));
  }

  NameId operator()(NameId id) {
    const NameId module = intern(from_->names[id].module, NameId::None);
    return intern(id, module);
  }

  SiteId operator()(SiteId id) {
    Site site = from_->sites[indexOf(id)];
    site.function = (*this)(site.function);
    site.owner = (*this)(site.owner);
    const auto [entry, isNew] = sites_.try_emplace(site.identity(), static_cast<SiteId>(to_->sites.size()));
    if (isNew) to_->sites.push_back(site);
    return entry->second;
  }

 private:
  NameId intern(NameId id, NameId module) {
    NameId& known = names_[indexOf(id)];
    if (known != NameId::None || id == NameId::None) return known;
    Name name = from_->names[id];
    name.module = module;
    return known = to_->names.intern(std::move(name));
  }

  const Profile* from_;
  Profile* to_;
  std::vector<NameId> names_;
  std::map<Site::Identity, SiteId> sites_;
};

void appendTask(Profile& profile, const Profile& other, Task task, Translator& translate, std::int32_t serials) {
  const auto steps = other.stepsOf(task);
  task.firstStep = profile.steps.endIndex();
  for (Step step : steps) {
    step.serial = static_cast<Serial>(static_cast<std::int32_t>(step.serial) + serials);
    step.name = translate(step.name);
    step.task = profile.tasks.endIndex();
    profile.steps.push(step);
  }
  task.endStep = profile.steps.endIndex();
  task.firstEvent = profile.events.endIndex() - (task.endEvent - task.firstEvent);
  task.endEvent = profile.events.endIndex();
  task.fixes = translate(task.fixes);
  task.source = translate(task.source);
  for (SiteCalls& one : task.calls) one.site = translate(one.site);
  for (SiteTime& one : task.siteTimes) one.site = translate(one.site);
  for (LazyTally& one : task.lazy) one.function = translate(one.function);
  profile.addTask(std::move(task));
}

/// `other`'s realms are numbered from `firstRealm` in `profile`.
void appendTasks(Profile& profile, const Profile& other, Translator& translate, std::size_t firstRealm) {
  const auto serials = static_cast<std::int32_t>(profile.lastSerial());
  const auto moved = [&](Serial serial) {
    return serial == Serial::None ? serial : static_cast<Serial>(static_cast<std::int32_t>(serial) + serials);
  };
  auto next = other.events.firstIndex();
  const auto appendEvents = [&](std::int32_t end) {
    for (; next < end; ++next) {
      Event event = other.events[next];
      event.serial = moved(event.serial);
      if (event.refersToEvent()) event.ref = moved(event.ref);
      event.name = translate(event.name);
      if (event.task != kNoTask) event.task = profile.tasks.endIndex();
      profile.addEvent(std::move(event));
    }
  };
  for (Task task : other.tasks) {
    appendEvents(task.endEvent);
    task.cause = moved(task.cause);
    task.realm = static_cast<RealmId>(firstRealm + indexOf(task.realm));
    appendTask(profile, other, std::move(task), translate, serials);
  }
  appendEvents(other.events.endIndex());
}

/// A later result takes the place of an earlier one about the same thing.
template <typename Item, typename Key>
void appendResults(std::vector<Item>& all, std::vector<Item>& more, Key key) {
  for (Item& item : more) {
    std::erase_if(all, [&](const Item& known) { return key(known) == key(item); });
    all.push_back(std::move(item));
  }
}

/// Rebuilds a task's spans with the equal stacks between two exact edges side by side.
struct Condenser {
  const SpanStore* from;
  SpanBuilder builder;
  std::size_t exact = 0;
  std::vector<NameId> sampled;
  std::map<std::vector<NameId>, Time> held;

  void enter(NameId name, Interval time) {
    if (!sampled.empty() || !from->at(exact, time.start)->exact()) {
      sampled.push_back(name);
      return;
    }
    flush();
    builder.enter(name, time.start);
    ++exact;
  }
  void leave(NameId /*name*/, Interval time) {
    if (!sampled.empty()) {
      sampled.pop_back();
      return;
    }
    flush();
    builder.exit(time.end);
    --exact;
  }
  void self(NameId /*name*/, Interval time) { held[sampled] += time.length(); }
  void flush() {
    for (const auto& [stack, length] : std::exchange(held, {})) builder.hold(stack, builder.now() + length);
  }
};

}  // namespace

void combine(Profile& profile, Profile other, const std::string& title) {
  const bool isFirst = profile.isEmpty();
  if (isFirst) {
    profile = Profile{.paces = other.paces, .conditions = other.conditions, .window = other.window};
    profile.realms.clear();
    for (const Interval time : other.ownTime) profile.ownTime.push(time);
  }
  const Time later = std::clamp(other.conditions.epoch - profile.conditions.epoch, -kMaxTime / 2, kMaxTime / 2);
  delay(later < 0 ? profile : other, std::abs(later));
  const Interval window{std::min(profile.window.start, other.window.start),
                        std::max(profile.window.end, other.window.end)};

  Translator translate(other, profile);
  appendTasks(profile, other, translate, profile.realms.size());
  other.realms.front().name = title;
  for (const Realm& realm : other.realms) {
    SpanStore& spans = profile.realms.emplace_back(Realm{realm.name, realm.kind, {}}).spans;
    for (SpanCursor cursor(realm.spans); const Span* span = cursor.next();)
      spans.add(cursor.depth(), Span(span->time(), translate(span->name()), span->exact()));
  }
  appendResults(profile.findings, other.findings, [](const auto& one) { return one.id + one.point + one.action; });
  appendResults(profile.inspections, other.inspections, [](const auto& one) { return one.point + one.action; });
  appendResults(profile.growths, other.growths, [](const auto& one) { return one.action; });
  appendResults(profile.censuses, other.censuses, [](const auto& one) { return one.point; });
  appendResults(profile.portPairs, other.portPairs, [](const auto& one) { return one.reply; });
  appendResults(profile.watched, other.watched, std::identity{});
  appendResults(profile.conditions.problems, other.conditions.problems, std::identity{});
  appendResults(profile.gaps, other.gaps, [](const Gap& gap) { return gap.reason; });
  std::ranges::move(other.verifications, std::back_inserter(profile.verifications));
  std::ranges::move(other.runs, std::back_inserter(profile.runs));
  profile.window = window;
  profile.dropped += other.dropped;
  profile.evicted |= other.evicted;
  ++profile.generation;
}

Profile condensed(Profile profile) {
  if (profile.tasks.empty()) return profile;
  for (std::size_t i = 0; i < profile.realms.size() && !profile.realms[i].isImported(); ++i) {
    const SpanStore before = std::exchange(profile.realms[i].spans, {});
    Condenser condenser{&before, SpanBuilder(profile.realms[i].spans)};
    for (auto id = profile.tasks.firstIndex(); id < profile.tasks.endIndex(); ++id) {
      Task& task = profile.tasks[id];
      if (indexOf(task.realm) != i) continue;
      const std::size_t size = profile.realms[i].spans.size();
      condenser.builder.extend(task.time.start);
      walkSpans(before, task.time, condenser);
      condenser.flush();
      condenser.builder.finish(task.time.end);
      task.spans = static_cast<std::int32_t>(profile.realms[i].spans.size() - size);
    }
  }
  profile.conditions.problems.emplace_back(
      "To fit in a link, equal stacks were put together within each phase. Totals are as recorded, but the timeline "
      "does not show the order of calls.");
  Profile small;
  const std::string title = profile.realms.front().name;
  combine(small, std::move(profile), title);
  return small;
}

}  // namespace impact
