#pragma once

#include <ankerl/unordered_dense.h>

#include <vector>

#include "analysis/totals/function_table.hpp"
#include "analysis/totals/selection.hpp"

namespace impact {

struct TreeOptions {
  /// From the function on top of the stack back to its callers.
  bool inverted = false;
  /// A function that is already on the path is not entered again: its time goes to the earlier frame.
  bool collapseRecursion = false;
  /// The time of packages and of the kernel goes to the app's function that called them.
  bool foldLibraries = false;
  /// Only stacks through this name count, from its outermost frame on, or if inverted from there back to its callers.
  NameId focus = NameId::None;
  /// Stacks beyond this many distinct paths are cut short at the part that is known.
  std::size_t maxNodes = 400'000;

  bool operator==(const TreeOptions&) const = default;
};

/// Equal stacks, merged.
class CallTree {
 public:
  struct Node {
    NameId name = NameId::None;
    std::uint32_t parent = 0;
    /// Nanoseconds, or calls in a tree from `byCalls`.
    std::int64_t self = 0;
  };

  /// A node's place in a flame graph: children lie within their parent, heaviest first.
  struct Box {
    NameId name;
    std::uint32_t depth;
    std::int64_t start;
    std::int64_t total;
    std::int64_t self;
  };

  /// Recursion is collapsed across at most this many frames.
  static constexpr int kLongestCycle = 512;
  static constexpr std::size_t kMaxInvertedDepth = 48;

  explicit CallTree(TreeOptions options = {}) : options_(options), nodes_(1) {}

  /// Modules and their functions, weighted by exact calls. Calls are counted by function, not by stack.
  static CallTree byCalls(const Names& names, const FunctionTable& table, const TreeOptions& options);

  void add(const Profile& profile, const Task& task, const Share& share) {
    add(profile.names, profile.spansOf(task), share.time);
  }
  void add(const Names& names, const SpanStore& spans, Interval part);

  /// The root is first, and each node comes after its parent.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }

  /// Every node but the root, parents first, without those lighter than `minShare` of the whole.
  [[nodiscard]] std::vector<Box> layOut(double minShare = 0) const;
  [[nodiscard]] std::int64_t total() const { return total_; }

 private:
  struct Builder;

  std::uint32_t child(std::uint32_t parent, NameId name);
  void addSelf(std::uint32_t node, std::int64_t weight);

  TreeOptions options_;
  std::vector<Node> nodes_;
  ankerl::unordered_dense::map<std::uint64_t, std::uint32_t> children_;
  std::int64_t total_ = 0;
};

}  // namespace impact
