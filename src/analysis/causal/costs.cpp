#include "analysis/causal/costs.hpp"

#include <utility>

#include "analysis/causal/points.hpp"

namespace impact {
namespace {

constexpr std::size_t kMaxRememberedEntries = 200'000;
constexpr std::size_t kMaxRememberedTasks = 2048;
/// However large they are. One task may hold thousands of visits, each of which asks for it and for its frame.
constexpr std::size_t kLeastRememberedTasks = 4;

/// Adds up each target's time between the cuts.
struct Measurer {
  const Names* names;
  Basis basis;
  std::span<const NameId> group;
  std::span<const Time> cuts;
  std::span<std::uint32_t> onStack;
  std::span<std::uint32_t> lastEntry;
  std::vector<TaskCosts::Entry> entries;
  std::vector<NameId> stack;

  void enter(NameId name, Interval time) {
    stack.push_back(name);
    if (basis != Basis::Total) return;
    forEachTarget(name, [&](NameId target) {
      if (onStack[slotOf(target)]++ == 0) add(target, time);
    });
  }

  void leave(NameId name, Interval /*time*/) {
    stack.pop_back();
    if (basis == Basis::Total) forEachTarget(name, [&](NameId target) { --onStack[slotOf(target)]; });
  }

  void self(NameId name, Interval time) {
    if (basis == Basis::Self) forEachTarget(name, [&](NameId target) { add(target, time); });
  }

  template <typename Action>
  void forEachTarget(NameId name, Action action) const {
    const NameId module = (*names)[name].module;
    action(name);
    if (module != NameId::None) action(module);
    if (std::ranges::any_of(group, [&](NameId member) { return member == name || member == module; })) action(kGroup);
  }

  [[nodiscard]] std::size_t slotOf(NameId target) const {
    return target == kGroup ? onStack.size() - 1 : indexOf(target);
  }

  void add(NameId target, Interval time) {
    auto stretch = static_cast<std::uint32_t>(std::ranges::upper_bound(cuts, time.start) - cuts.begin());
    for (std::uint32_t runs = 1; time.start < time.end; ++stretch, runs = 0) {
      // A stale index from an earlier task cannot point at an entry of this target.
      std::uint32_t& last = lastEntry[slotOf(target)];
      if (last >= entries.size() || entries[last].target != target || entries[last].stretch != stretch) {
        last = static_cast<std::uint32_t>(entries.size());
        entries.push_back(
            {.target = target,
             .stretch = stretch,
             .depth = static_cast<std::uint32_t>(stack.size()),
             .caller = basis == Basis::Total && stack.size() > 1 ? stack[stack.size() - 2] : NameId::None});
      }
      const Time end = std::min(time.end, cuts[stretch]);
      entries[last].time += end - std::exchange(time.start, end);
      entries[last].runs += runs;
    }
  }
};

}  // namespace

TaskCosts::TaskCosts(std::vector<Time> cuts, std::vector<Entry> entries)
    : cuts_(std::move(cuts)), entries_(std::move(entries)) {
  std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(entry.target, entry.stretch); });
  for (Entry& entry : entries_) {
    if (!totals_.empty() && totals_.back().target == entry.target) {
      entry.time += totals_.back().time;
      entry.runs += totals_.back().runs;
      entry.calls += totals_.back().calls;
      entry.depth = std::min(entry.depth, totals_.back().depth);
      entry.caller = totals_.back().caller;
      totals_.pop_back();
    }
    totals_.push_back(entry);
  }
}

Time TaskCosts::before(NameId target, Time cut) const {
  const auto stretches = static_cast<std::uint32_t>(std::ranges::upper_bound(cuts_, cut) - cuts_.begin());
  const auto after = std::ranges::lower_bound(entries_, std::pair(target, stretches), {}, [](const Entry& entry) {
    return std::pair(entry.target, entry.stretch);
  });
  return after != entries_.begin() && std::prev(after)->target == target ? std::prev(after)->time : 0;
}

Costs::Costs(const Profile& profile, Basis basis, std::vector<NameId> group)
    : profile_(&profile), basis_(basis), group_(std::move(group)) {}

const TaskCosts& Costs::of(TaskId task) {
  if (const auto known = remembered_.find(task); known != remembered_.end()) return known->second;
  onStack_.resize(profile_->names.size() + 1);
  lastEntry_.resize(onStack_.size());
  std::vector<Time> cuts = cutsOf(profile_->tasks[task]);
  Measurer measurer{&profile_->names, basis_, group_, cuts, onStack_, lastEntry_, {}, {}};
  walkSpans(profile_->spansOf(profile_->tasks[task]), profile_->tasks[task].time, measurer);
  for (const auto& [site, calls] : profile_->tasks[task].calls) {
    const Site& called = profile_->sites[indexOf(site)];
    const std::uint32_t last = lastEntry_[indexOf(called.function)];
    if (!called.brief && last < measurer.entries.size() && measurer.entries[last].target == called.function)
      measurer.entries[last].calls += calls;
  }
  entries_ += measurer.entries.size();
  return remembered_.emplace(task, TaskCosts(std::move(cuts), std::move(measurer.entries))).first->second;
}

void Costs::trim() {
  while ((entries_ > kMaxRememberedEntries && remembered_.size() > kLeastRememberedTasks) ||
         remembered_.size() > kMaxRememberedTasks) {
    entries_ -= remembered_.begin()->second.size();
    remembered_.erase(remembered_.begin());
  }
}

std::vector<Time> Costs::cutsOf(const Task& task) const {
  std::vector<Time> cuts{task.time.end};
  for (const Step& step : profile_->stepsOf(task)) cuts.insert(cuts.end(), {step.time.start, step.time.end});
  for (const Event& event : profile_->eventsOf(task))
    cuts.push_back(std::clamp(event.time, task.time.start, task.time.end));
  for (const std::string& watched : profile_->watched) {
    const std::optional<NameId> name = profile_->names.find(watched);
    if (const auto end = name ? lastEndIn(*profile_, task, *name) : std::nullopt) cuts.push_back(*end);
  }
  // A heap sort, since `std::sort` would add a kilobyte to the script, and `sortStably` allocates for each task.
  std::ranges::make_heap(cuts);
  std::ranges::sort_heap(cuts);
  cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
  return cuts;
}

}  // namespace impact
