#pragma once

#include <map>
#include <vector>

#include "analysis/totals/overhead.hpp"
#include "analysis/totals/selection.hpp"

namespace impact {

struct FunctionTotals {
  std::int64_t calls = 0;
  /// Time on the stack, recursion counted once.
  Time total = 0;
  /// Time on top of the stack.
  Time self = 0;
  /// Whether its calls were only counted.
  bool brief = false;

  /// Sampled stacks do not tell how often a function was called, and a value that only holds lambdas is never called.
  [[nodiscard]] bool callsAreKnown() const { return calls > 0; }
  [[nodiscard]] bool isTimed() const { return !brief || total > 0; }
};

/// Calls, total and self time for each function, phase and module, and the tallies of `Html.Lazy`.
class FunctionTable {
 public:
  /// Calls have no times, so they count whole even if a range has cut the share.
  void add(const Profile& profile, const Task& task, const Share& share);
  /// Adds a stretch of an imported realm. Each exactly timed span that starts in it is a call.
  void add(const Names& names, const SpanStore& spans, Interval part);

  [[nodiscard]] FunctionTotals operator[](NameId name) const {
    return indexOf(name) < totals_.size() ? totals_[indexOf(name)] : FunctionTotals{};
  }
  /// The names that were called or seen running, by falling self time.
  [[nodiscard]] std::vector<NameId> names() const;
  /// T_program: how long the app kept the thread busy. Without tasks, the time that the imported spans cover.
  [[nodiscard]] Time busy() const { return busy_ > 0 ? busy_ : inImports_; }
  [[nodiscard]] const Overhead& overhead() const { return overhead_; }
  /// The same figures for one place in a function. They have no times of day, so a task that a range cuts counts whole.
  [[nodiscard]] FunctionTotals of(SiteId site) const {
    return indexOf(site) < sites_.size() ? sites_[indexOf(site)] : FunctionTotals{};
  }
  /// By the falling cost of their misses.
  [[nodiscard]] std::vector<LazyTally> lazy() const;

 private:
  void addTimes(const Names& names, const SpanStore& spans, Interval part);

  std::vector<FunctionTotals> totals_;
  std::vector<FunctionTotals> sites_;
  std::vector<std::uint32_t> onStack_;
  std::map<NameId, LazyTally> lazy_;
  Time busy_ = 0;
  Overhead overhead_;
  Time inImports_ = 0;
};

/// Who calls one function, and whom it calls.
class Neighbours {
 public:
  struct Edge {
    NameId name;
    Time time;
  };

  explicit Neighbours(NameId function) : function_(function) {}

  void add(const Profile& profile, const Task& task, const Share& share) {
    add(profile.names, profile.spansOf(task), share.time);
  }
  void add(const Names& names, const SpanStore& spans, Interval part);

  /// By falling time. Each moment goes to the innermost call, so the callers add up to the function's total.
  [[nodiscard]] std::vector<Edge> callers() const;
  /// By falling time. With the function's self time they add up to its total.
  [[nodiscard]] std::vector<Edge> callees() const;

 private:
  NameId function_;
  std::map<NameId, Time> callers_;
  std::map<NameId, Time> callees_;
};

}  // namespace impact
