/// Two call trees in one flame graph.
#pragma once

#include <string>
#include <vector>

#include "analysis/compare/change.hpp"
#include "analysis/totals/call_tree.hpp"

namespace impact {

/// A tree with each subtree's total, and its children in order. The root is first.
struct Outline {
  struct Node {
    std::string_view name;
    double total = 0;
    std::vector<std::uint32_t> children;
  };
  /// What to call each name, by its id. They must outlive the outline.
  using Keys = std::span<const std::string>;

  std::vector<Node> nodes{1};

  /// Merged stacks, heaviest first, divided by a number of visits.
  static Outline merged(Keys keys, const CallTree& tree, double visits);
  /// Adds a stretch of spans in time order, without those that are shorter than `least`.
  void append(Keys keys, const SpanStore& spans, Interval part, Time least);
};

/// As wide as its time before and after together. Parents come first.
struct DiffBox {
  std::string name;
  std::uint32_t depth = 0;
  double start = 0;
  Change change;

  [[nodiscard]] double width() const { return change.before + change.after; }
};

/// Matches children by name: `inOrder`, as a longest common subsequence. A node without a match is
/// wholly new or wholly gone, with all that is under it.
std::vector<DiffBox> diffOutlines(const Outline& before, const Outline& after, bool inOrder);

}  // namespace impact
