/// What a point gains when a fix shortens the phases of its steps.
#pragma once

#include <map>

#include "analysis/causal/costs.hpp"
#include "analysis/causal/points.hpp"

namespace impact {

/// Steps that a fix is taken to shorten alike: the updates of one Msg, or the draws that follow them.
struct StepClass {
  bool isDraw = false;
  NameId message = NameId::None;

  auto operator<=>(const StepClass&) const = default;
};

/// Nothing if the step is no longer held.
std::optional<StepClass> classOf(const Profile& profile, Serial step);

/// A figure for each part of a step. `elm` is init or update, or view and diff. `render` is the frame's that shows it.
struct ByPart {
  double elm = 0;
  double patch = 0;
  double render = 0;
  /// By default, that of `elm`.
  std::optional<double> diff;
};

struct Savings {
  /// The share of each part that goes away. It is negative if the fix makes that part slower.
  std::map<StepClass, ByPart> shares;
  /// Time that goes away from a task, evenly over its length.
  std::map<TaskId, Time> fromTasks;
  /// Whether those tasks become one, so that each comes sooner by what those before it save, however far apart they
  /// were sent. Nothing else is then saved.
  bool movesLaterTasks = false;
  /// The share that goes away of the time for which an event waited while no task of Elm's ran. On a large page the
  /// browser spends that on hit tests, and on showing that a button is pressed.
  double ofBrowserDelay = 0;
};

/// The visits to replay. If more of them end in the latest frame than are replayed, it is an even sample of those,
/// since the last to come have waited least.
std::vector<Visit> spreadOverFrame(std::span<const Visit> visits);

/// Replays the latest of some visits, which must outlive it, with time taken out of their steps. Make a new one after
/// the profile has changed.
class SavingsReplay {
 public:
  SavingsReplay(const Schedule& schedule, std::span<const Visit> visits);

  [[nodiscard]] const Profile& profile() const { return schedule_->profile(); }

  double gain(const Savings& savings);
  /// The time that is saved in the tasks of one visit, on average, whether or not anyone waits for it.
  Time workSaved(const Savings& savings);
  /// The mean latency or period of those visits.
  [[nodiscard]] Time mean() const;
  [[nodiscard]] std::span<const Visit> visits() const { return visits_; }

 private:
  [[nodiscard]] double gainOfBurst(const Savings& savings) const;
  Time savedBefore(const Savings& savings, TaskId id, Time cut);

  const Schedule* schedule_;
  std::span<const Visit> visits_;
  Costs inElm_;
  Costs inDiff_;
  Costs withPatch_;
};

}  // namespace impact
