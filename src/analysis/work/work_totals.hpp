#pragma once

#include <cmath>
#include <optional>

#include "analysis/work/work_log.hpp"

namespace impact {

/// A mean for one visit, in the first build and in the last. With one build, both are the same.
struct BeforeAndAfter {
  double before = 0;
  double after = 0;

  [[nodiscard]] double difference() const { return after - before; }
  /// Whether `after` is more than this share above `before`.
  [[nodiscard]] bool growsPast(double share) const { return std::isfinite(share) && after > before * (1 + share); }
};

struct FunctionWork {
  std::string name;
  BeforeAndAfter work;
};

struct ActionWork {
  std::string name;
  std::int64_t visits = 0;
  BeforeAndAfter work;
  BeforeAndAfter ms;
  /// Each with the work of the libraries that it calls. The largest change comes first, and then the largest work.
  std::vector<FunctionWork> functions;
};

/// All that `play` and `check` tell.
struct WorkTotals {
  /// One of the tape's inputs, for a sentence about it.
  struct Place {
    /// From 1.
    std::size_t number = 0;
    std::string action;
    PlayedInput input;
  };

  struct Build {
    Loss loss;
    Place lostAt;
    std::int64_t crashes = 0;
    std::int64_t unheard = 0;
    std::int64_t retimed = 0;
  };

  /// Of the inputs that all builds played. The most work in all comes first.
  std::vector<ActionWork> actions;
  std::size_t inputs = 0;
  std::vector<Build> builds;
  Parting parting;
  Place partedAt;
  std::vector<std::string> leftOut;
  /// One for each build, if the figures are also asked for at `scale` times the data.
  std::vector<Growths> growths;
  double scale = 1;

  /// Nothing unless every build has an estimate.
  [[nodiscard]] std::optional<BeforeAndAfter> workAtScale(const std::string& action) const;
  /// At `scale`, where there are estimates, and otherwise today. A new overflow is past any limit.
  [[nodiscard]] bool growsPast(const ActionWork& action, double share) const;

  [[nodiscard]] bool isLost() const;
  [[nodiscard]] bool isSame() const { return parting.difference == Difference::None && !isLost(); }
};

/// There are one or two logs, of equal length. If a build was lost, that was at their last input.
WorkTotals totalsOf(std::span<const WorkLog> logs, const Ending& ending);

/// What a fix, which is all that the second build has over the first, is worth.
struct FixWorth {
  /// The actions that gain enough, the largest gain in all first.
  std::vector<const ActionWork*> gains;
  /// An action that loses more than that is worth.
  const ActionWork* loses = nullptr;
};

FixWorth worthOfFix(const WorkTotals& totals);

}  // namespace impact
