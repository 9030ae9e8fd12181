#pragma once

#include <array>
#include <string_view>

#include "analysis/causal/costs.hpp"
#include "analysis/causal/points.hpp"
#include "base/deadline.hpp"
#include "base/statistics.hpp"

namespace impact {

/// The distribution of one point's visits, and for a Msg, where their time went.
class PointStats {
 public:
  static constexpr std::array kPhases{Phase::Update, Phase::View, Phase::Diff, Phase::Patch, Phase::Render};
  static constexpr std::size_t kHistogramBins = 24;

  /// Only visits in `range` count. `costs` are on the total basis.
  void update(const Profile& profile, const Point& point, Interval range, Costs& costs, Costs& selfCosts,
              Deadline& deadline);

  std::size_t count = 0;
  Time mean = 0;
  Time p50 = 0;
  Time p95 = 0;
  /// For frames: how many of them missed the budget.
  std::int64_t missed = 0;
  [[nodiscard]] double missedShare() const { return ratio(missed, static_cast<std::int64_t>(count)); }
  Histogram histogram;
  /// The mean of each of `kPhases`.
  /// A draw that shows several messages counts for each of them.
  std::array<Time, kPhases.size()> phases{};
  /// An index into the point's visits.
  std::size_t typical = 0;

 private:
  void addPhases(const Profile& profile, const Visit& visit, Costs& costs, Costs& selfCosts);
  void summarise(const Point& point, Interval range);

  std::size_t nextVisit_ = 0;
  std::size_t nextLength_ = 0;
  /// How many lengths the percentiles and the histogram are of.
  std::size_t summarised_ = 0;
  std::vector<Time> lengths_;
  Time total_ = 0;
  std::array<NameId, kPhases.size()> phaseNames_{};
  std::array<Time, kPhases.size()> phaseTotals_{};
};

}  // namespace impact
