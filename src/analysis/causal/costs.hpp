#pragma once

#include <map>
#include <span>
#include <vector>

#include "profile/profile.hpp"

namespace impact {

/// Which of a function's time a speed-up shortens.
enum class Basis : std::uint8_t {
  /// All of it while it is on the stack, recursion counted once.
  Total,
  /// Only while it is on top.
  Self,
};

/// Stands for several names sped up together.
inline constexpr NameId kGroup = static_cast<NameId>(Names::kCapacity);

/// How long each function, module and phase ran in one task, up to each moment that a replay can ask for.
class TaskCosts {
 public:
  struct Entry {
    NameId target = NameId::None;
    /// The time up to and including this stretch between two cuts.
    std::uint32_t stretch = 0;
    Time time = 0;
    /// The separate intervals that make it up.
    std::uint32_t runs = 0;
    std::uint32_t depth = 0;
    /// Of a function, its lambdas included.
    std::int64_t calls = 0;
    /// On the total basis, the frame under it when it first ran.
    NameId caller = NameId::None;
  };

  TaskCosts(std::vector<Time> cuts, std::vector<Entry> entries);

  /// `cut` is the time of a step's edge or of an event in the task, or the task's end.
  [[nodiscard]] Time before(NameId target, Time cut) const;
  [[nodiscard]] Time within(NameId target, Interval between) const {
    return before(target, between.end) - before(target, between.start);
  }

  /// One entry for each target, covering the whole task.
  [[nodiscard]] std::span<const Entry> totals() const { return totals_; }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  std::vector<Time> cuts_;
  std::vector<Entry> entries_;
  std::vector<Entry> totals_;
};

/// Measures tasks on demand, and remembers the latest.
class Costs {
 public:
  /// The members of `group` are also measured as one, under `kGroup`.
  Costs(const Profile& profile, Basis basis, std::vector<NameId> group = {});

  /// Valid until `trim`.
  const TaskCosts& of(TaskId task);
  void trim();

 private:
  [[nodiscard]] std::vector<Time> cutsOf(const Task& task) const;

  const Profile* profile_;
  Basis basis_;
  std::vector<NameId> group_;
  std::map<TaskId, TaskCosts> remembered_;
  std::size_t entries_ = 0;
  /// Scratch space, by name, with the group last.
  std::vector<std::uint32_t> onStack_;
  std::vector<std::uint32_t> lastEntry_;
};

}  // namespace impact
