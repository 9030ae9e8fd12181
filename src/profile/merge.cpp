#include "profile/merge.hpp"

namespace impact {
namespace {

/// All that a profile holds, which for a page's own marks can begin before its window.
Interval reachOf(const Profile& profile) {
  Interval reach = profile.window;
  for (const Event& event : profile.events)
    reach = {std::min(reach.start, event.time), std::max(reach.end, event.time)};
  if (!profile.ownTime.empty()) reach.end = std::max(reach.end, profile.ownTime.back().end);
  return reach;
}

void addEvents(Profile& profile, const Profile& other, std::span<const NameId> ids, const std::string& title,
               Time shift) {
  auto serial = static_cast<std::int32_t>(profile.lastSerial());
  for (const Event& event : other.events) {
    const bool isCounter = event.kind == EventKind::Counter;
    if (!isCounter && event.kind != EventKind::Mark && !event.hasLength()) continue;
    profile.addEvent(
        {.time = event.time + shift,
         .serial = static_cast<Serial>(serial < INT32_MAX ? ++serial : serial),
         .kind = event.kind,
         .name = isCounter ? profile.names.intern({other.text(event.name) + " · " + title}) : ids[indexOf(event.name)],
         .value = event.value,
         .text = event.text});
  }
}

}  // namespace

void delay(Profile& profile, Time by) {
  const auto move = [&](Interval& time) { time = {time.start + by, time.end + by}; };
  for (auto i = profile.tasks.firstIndex(); i < profile.tasks.endIndex(); ++i) {
    move(profile.tasks[i].time);
    profile.tasks[i].wallEnd += by;
    profile.tasks[i].ready += by;
  }
  for (auto i = profile.steps.firstIndex(); i < profile.steps.endIndex(); ++i) move(profile.steps[i].time);
  for (auto i = profile.ownTime.firstIndex(); i < profile.ownTime.endIndex(); ++i) move(profile.ownTime[i]);
  for (auto i = profile.events.firstIndex(); i < profile.events.endIndex(); ++i) {
    Event& event = profile.events[i];
    event.time += by;
    if (event.beginsWait()) event.value += toMs(by);
  }
  for (Realm& realm : profile.realms) realm.spans.relocate(by);
  move(profile.window);
  profile.latestEnd += by;
  if (profile.conditions.epoch != 0) profile.conditions.epoch -= by;
}

std::optional<std::string> merge(Profile& profile, Profile other, const std::string& title,
                                 std::optional<Time> offset) {
  if (profile.conditions.perCount > 0 || other.conditions.perCount > 0 || !profile.cozExperiments.empty() ||
      !other.cozExperiments.empty()) {
    return "Only profiles with a clock can be merged, and one of these has only counts or experiments.";
  }
  const bool byWallTime = !offset && profile.conditions.epoch != 0 && other.conditions.epoch != 0;
  Time shift = byWallTime ? other.conditions.epoch - profile.conditions.epoch
                          : profile.window.start + offset.value_or(0) - other.window.start;
  const Interval reach = reachOf(other);
  const Time room = std::max<Time>(0, -(reach.start + shift));
  if (std::abs(shift) > kMaxTime || std::max(reachOf(profile).end, reach.end + shift) + room > kMaxTime) {
    return "The two lie more than 52 days apart. Give an offset.";
  }
  if (room > 0) delay(profile, room);
  shift += room;

  std::vector<std::string>& problems = profile.conditions.problems;
  const Interval window{other.window.start + shift, other.window.end + shift};
  for (const std::string& problem : other.conditions.problems)
    problems.emplace_back(title).append(": ").append(problem);
  for (const Gap& gap : other.gaps) profile.gaps.push_back({title + ": " + gap.reason});
  if (!byWallTime && !offset) {
    problems.push_back(
        title +
        " is placed at the start, since both profiles would have to tell their wall time. Give an offset to move it.");
  } else if (byWallTime && !window.touches(profile.window)) {
    problems.push_back("By wall time, " + title +
                       " does not overlap this profile. If the clocks differ, give an offset.");
  }

  std::vector<NameId> ids(other.names.size());
  for (std::size_t i = 1; i < ids.size(); ++i) {
    Name name = other.names[static_cast<NameId>(i)];
    name.module = ids[indexOf(name.module)];
    ids[i] = profile.names.intern(std::move(name));
  }
  for (Realm& realm : other.realms) {
    if (realm.spans.size() == 0) continue;
    realm.spans.relocate(shift, ids);
    profile.realms.push_back({title + ": " + realm.name, RealmKind::Merged, std::move(realm.spans)});
  }
  addEvents(profile, other, ids, title, shift);
  profile.window = {std::min(profile.window.start, window.start), std::max(profile.window.end, window.end)};
  ++profile.generation;
  return std::nullopt;
}

void MergeSet::add(Part part) {
  const std::string name = part.title;
  for (int copy = 2;; ++copy) {
    const auto known = std::ranges::find(parts, part.title, &Part::title);
    if (known == parts.end()) break;
    const auto marksOf = [](const Profile& one) { return std::tuple(one.window, one.conditions.epoch, one.bytes()); };
    if (marksOf(known->profile) == marksOf(part.profile)) {
      known->offset = part.offset;
      return;
    }
    part.title = name + " (" + std::to_string(copy) + ")";
  }
  parts.push_back(std::move(part));
}

std::optional<std::string> MergeSet::build(Profile& whole) const {
  whole = base;
  for (const Part& part : parts) {
    if (auto obstacle = merge(whole, part.profile, part.title, part.offset)) return obstacle;
  }
  return std::nullopt;
}

}  // namespace impact
