/// What changed between a baseline and another profile.
#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "analysis/compare/diff_tree.hpp"
#include "base/work.hpp"

namespace impact {

struct PointChange {
  std::string name;
  /// The baseline's point. It is another one where visits with a fix in force are set against those without.
  std::string nameBefore;
  std::size_t visitsBefore = 0;
  std::size_t visitsAfter = 0;
  /// Of the mean latency or period.
  Change change;

  [[nodiscard]] bool inBoth() const { return visitsBefore > 0 && visitsAfter > 0; }
};

struct FunctionChange {
  std::string name;
  Change total;
  Change self;
};

/// A function that became faster, and what the baseline's curve said that would gain.
struct Hindsight {
  std::string function;
  double speedup = 0;
  double predicted = 0;
  /// Its part of the point's gain.
  double real = 0;
};

/// Lengths are in the second profile's terms.
struct Comparison {
  /// Why the two cannot be compared, if they cannot.
  std::string obstacle;
  /// Why `slowerThan` would mislead, if it would: what is missing from a profile looks like a gain.
  std::string unfitForGate;
  std::vector<PointChange> points;
  /// The point that the rest is about, for one visit. If the two have none in common, it is about all they hold.
  std::string point;
  Change whole;
  /// By the falling size of the change in their total.
  std::vector<FunctionChange> functions;
  std::vector<Hindsight> hindsight;
  std::vector<DiffBox> merged;
  /// Of a typical visit of each.
  std::vector<DiffBox> inOrder;

  /// What either profile says of its own faults.
  std::vector<std::string> warnings;
  bool pointWasChosen = false;
  /// Whether they seem to be of different apps.
  bool unrelated = false;

  /// The points (or the chosen one, or the whole) that are certainly slower by more than a share.
  [[nodiscard]] std::vector<std::string> slowerThan(double share) const;
  /// Those that measure as slower by more than it, but within their noise.
  [[nodiscard]] std::vector<std::string> perhapsSlowerThan(double share) const;
};

/// Whether it has visits with a fix in force, and so can be compared with itself.
bool hasFixes(const Analysis& analysis);

/// With an empty `point`, the baseline's most costly one that both have, with a fix if there is one. If the two are
/// one and the same, only visits with a fix are compared. Neither profile may lose data until the work is done.
/// `range` is a time of `after`, and means nothing in the baseline.
Work compare(Analysis& before, Analysis& after, std::string point, Comparison& result, Interval range = kAllTime);

/// For two actions of one page.
Change changeBetween(const Action& before, const Action& after, Time resolution);

}  // namespace impact
