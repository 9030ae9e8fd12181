#pragma once

#include <ankerl/unordered_dense.h>

#include <vector>

#include "analysis/causal/actions.hpp"
#include "analysis/causal/costs.hpp"
#include "analysis/causal/curve.hpp"
#include "analysis/causal/doubt.hpp"
#include "analysis/causal/points.hpp"
#include "analysis/causal/replay.hpp"
#include "base/deadline.hpp"
#include "base/statistics.hpp"

namespace impact {

struct ImpactQuery {
  std::string point;
  Basis basis = Basis::Total;
  /// Only visits that begin in it count.
  Interval range = kAllTime;
  /// If not empty, the only curve is that of these names sped up together.
  std::vector<NameId> group;
  /// If not empty, only the visits that are part of this action count.
  std::string action;

  bool operator==(const ImpactQuery&) const = default;
};

/// The curves of every target for one point. Each visit is replayed once, when it is new: see also `Thinning`.
class Impact {
 public:
  Impact(const Schedule& schedule, const Actions& actions, ImpactQuery query);

  void update(const Point& point, Deadline& deadline);

  /// Best first: by the gain at a speedup of 1, then by the area under the curve.
  [[nodiscard]] const std::vector<Curve>& curves() const { return curves_; }
  [[nodiscard]] const Curve* find(NameId target) const;
  /// Whether `inner` is `outer`, or usually runs inside it.
  [[nodiscard]] bool runsWithin(const Curve& inner, const Curve& outer) const;
  [[nodiscard]] const Profile& profile() const { return schedule_->profile(); }
  [[nodiscard]] const ImpactQuery& query() const { return query_; }

  [[nodiscard]] std::size_t visits() const { return visits_; }
  /// How many of them the curves rest on.
  [[nodiscard]] std::size_t replayed() const { return replayed_.size(); }
  /// The mean latency or period.
  [[nodiscard]] Time mean() const;
  [[nodiscard]] Time total() const { return total_; }
  [[nodiscard]] bool counts(const Visit& visit) const {
    return visit.isIn(query_.range) &&
           (query_.action.empty() || actions_->holding(visit) == actions_->find(query_.action));
  }

  /// The gain at any speedup, by replaying every visit again.
  double gainAt(const Point& point, NameId target, double speedup);

  struct Timeline {
    Interval visit;
    std::vector<Run> runs;
    /// For each run, the target's time in it.
    std::vector<Time> inTarget;
  };
  Timeline timeline(const Visit& visit, NameId target, double speedup);

 private:
  struct Saving {
    RatioSums saved;
    /// The variance of the time saved that comes from sampling and from the clock.
    double noise = 0;
    double bias = 0;
  };

  struct Replayed {
    std::size_t visit;
    /// How many visits it stands for.
    std::int64_t weight;
    Time duration;
  };

  /// A target's time in one task, and its caller there. The pair with the most time is kept.
  using Caller = std::pair<Time, NameId>;

  struct Sums {
    /// Most visits save time in proportion to the speedup, and are summed once, at a speedup of 1.
    Saving straight;
    /// The others, at each step. Empty until there is one.
    std::vector<Saving> bent;
    Time time = 0;
    double depthTimesTime = 0;
    Caller caller;
    bool isWait = false;
    std::optional<std::size_t> reordersFrom;
  };

  /// One target's part in one visit.
  struct Presence {
    Time time = 0;
    Doubt doubt;
    double depthTimesTime = 0;
    Caller caller;
    bool isWait = false;
  };

  /// Returns whether it is done. If not, it must be called again for that visit.
  bool addVisit(const Visit& visit, Deadline& deadline);
  void findPresences(const Replay& replay, std::int64_t weight);
  void addTarget(Replay& replay, const Exposure& exposure, const Replayed& visit, const Presence& presence,
                 Sums& sums) const;
  [[nodiscard]] std::vector<const TaskCosts*> costsAtCuts(const Replay& replay);
  const Exposure& exposureOf(const Replay& replay, std::span<const TaskCosts* const> costs, const NameId& target);
  [[nodiscard]] Curve curveOf(NameId target, const Sums& sums) const;
  void rebuildCurves();

  const Schedule* schedule_;
  const Actions* actions_;
  ImpactQuery query_;
  Costs costs_;
  Exposure exposure_;
  std::size_t nextVisit_ = 0;
  std::size_t visits_ = 0;
  Time total_ = 0;
  Thinning thinning_;
  std::vector<Replayed> replayed_;
  /// Of those, times their weights.
  WholeSums durations_;
  std::int64_t periods_ = 0;
  Time busy_ = 0;
  ankerl::unordered_dense::map<NameId, Sums> sums_;
  /// Of the latest visit.
  ankerl::unordered_dense::map<NameId, Presence> presences_;
  std::size_t targetsDone_ = 0;
  /// How many visits the curves stand for.
  std::size_t built_ = 0;
  std::vector<Curve> curves_;
};

}  // namespace impact
