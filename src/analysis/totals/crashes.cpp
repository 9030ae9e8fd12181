#include "analysis/totals/crashes.hpp"

#include <algorithm>

#include "base/sort.hpp"

namespace impact {
namespace {

/// What Chromium and Safari throw for a stack overflow, and what Firefox does.
bool isOverflow(std::string_view error) { return error == "RangeError" || error == "InternalError"; }

Crash crashAt(const Profile& profile, const Event& event) {
  // An error that the page has caught is never seen, so its class is told by how deep the stack was.
  Crash crash{.function = profile.text(event.name), .error = event.text.empty() ? "Error" : "RangeError", .count = 1};
  for (const auto name : std::views::split(event.text, ' ')) crash.recursion.emplace_back(name.begin(), name.end());
  const Step* step = profile.stepBefore(event);
  crash.inDraw = step != nullptr && step->role == Role::Draw;
  auto index = profile.steps.partitionPoint([&](const Step& one) { return one.serial < event.serial; }) - 1;
  while (profile.steps.holds(index) && profile.steps[index].role == Role::Draw) --index;
  if (profile.steps.holds(index)) crash.message = profile.text(profile.steps[index].name);
  return crash;
}

}  // namespace

void Crashes::update(const Profile& profile) {
  bool changed = false;
  for (nextEvent_ = std::max(nextEvent_, profile.events.firstIndex()); nextEvent_ < profile.events.endIndex();
       ++nextEvent_) {
    const Event& event = profile.events[nextEvent_];
    if (event.kind == EventKind::Crash) bySerial_[event.serial] = crashAt(profile, event);
    if (event.kind == EventKind::Thrown && bySerial_.contains(event.ref))
      bySerial_[event.ref].error = profile.text(event.name);
    changed |= event.kind == EventKind::Crash || event.kind == EventKind::Thrown;
  }
  if (!changed) return;
  crashes_.clear();
  for (const auto& [serial, crash] : bySerial_) {
    const auto keyOf = [](const Crash& one) { return std::tie(one.message, one.function, one.error); };
    if (const auto same = std::ranges::find(crashes_, keyOf(crash), keyOf); same != crashes_.end()) {
      ++same->count;
    } else if (crashes_.push_back(crash); !isOverflow(crash.error)) {
      crashes_.back().recursion.clear();
    }
  }
  sortStably(crashes_, std::greater{}, &Crash::count);
}

}  // namespace impact
