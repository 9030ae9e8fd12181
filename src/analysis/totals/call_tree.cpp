#include "analysis/totals/call_tree.hpp"

#include <functional>

#include "base/sort.hpp"

namespace impact {

/// Follows a walk of the spans with the path that the options make of each stack.
struct CallTree::Builder {
  static constexpr std::uint32_t kOutsideFocus = UINT32_MAX;

  /// The paths live in a top-down tree, which for an inverted tree is a scratch one.
  CallTree* paths;
  CallTree* target;
  const Names* names;
  std::vector<std::uint32_t> open;

  void enter(NameId name, Interval /*time*/) {
    const TreeOptions& options = target->options_;
    const bool focused = options.focus != NameId::None && !options.inverted;
    const std::uint32_t at = open.empty() ? (focused ? kOutsideFocus : 0) : open.back();
    if (at == kOutsideFocus) {
      open.push_back(name == options.focus ? paths->child(0, name) : at);
      return;
    }
    const NameKind kind = (*names)[name].kind;
    const bool isFolded =
        options.foldLibraries && name != options.focus && (kind == NameKind::Library || kind == NameKind::Kernel);
    if (at != 0 && (isFolded || (options.inverted && paths->nodes_[at].name == options.focus))) {
      open.push_back(at);
      return;
    }
    std::uint32_t earlier = options.collapseRecursion ? at : 0;
    for (int frames = 0; earlier != 0 && paths->nodes_[earlier].name != name; ++frames) {
      earlier = frames < kLongestCycle ? paths->nodes_[earlier].parent : 0;
    }
    open.push_back(earlier != 0 ? earlier : paths->child(at, name));
  }

  void leave(NameId /*name*/, Interval /*time*/) { open.pop_back(); }

  void self(NameId /*name*/, Interval time) const {
    if (open.back() != kOutsideFocus) paths->addSelf(open.back(), time.length());
  }
};

CallTree CallTree::byCalls(const Names& names, const FunctionTable& table, const TreeOptions& options) {
  CallTree tree;
  for (const NameId id : table.names()) {
    const Name& name = names[id];
    if (options.foldLibraries ? name.kind != NameKind::Function : !name.isFunction()) continue;
    tree.addSelf(tree.child(options.inverted || name.module == NameId::None ? 0 : tree.child(0, name.module), id),
                 table[id].calls);
  }
  return tree;
}

void CallTree::add(const Names& names, const SpanStore& spans, Interval part) {
  if (part.length() == 0) return;
  CallTree scratch;
  Builder builder{options_.inverted ? &scratch : this, this, &names, {}};
  walkSpans(spans, part, builder);

  for (std::uint32_t leaf = 1; leaf < scratch.nodes_.size(); ++leaf) {
    if (scratch.nodes_[leaf].self == 0 ||
        (options_.focus != NameId::None && scratch.nodes_[leaf].name != options_.focus))
      continue;
    std::uint32_t node = 0;
    std::size_t depth = 0;
    for (std::uint32_t at = leaf; at != 0 && depth++ < kMaxInvertedDepth; at = scratch.nodes_[at].parent) {
      node = child(node, scratch.nodes_[at].name);
    }
    addSelf(node, scratch.nodes_[leaf].self);
  }
}

std::uint32_t CallTree::child(std::uint32_t parent, NameId name) {
  const std::uint64_t key = (std::uint64_t{parent} << 32U) | indexOf(name);
  if (const auto known = children_.find(key); known != children_.end()) return known->second;
  if (nodes_.size() >= options_.maxNodes && parent != 0) return parent;
  nodes_.push_back({name, parent, 0});
  return children_[key] = static_cast<std::uint32_t>(nodes_.size() - 1);
}

void CallTree::addSelf(std::uint32_t node, std::int64_t weight) {
  nodes_[node].self += weight;
  total_ += weight;
}

std::vector<CallTree::Box> CallTree::layOut(double minShare) const {
  std::vector<std::int64_t> totals(nodes_.size());
  for (std::size_t i = nodes_.size(); i-- > 1;) totals[nodes_[i].parent] += totals[i] += nodes_[i].self;

  std::vector<std::uint32_t> order;
  const std::int64_t least = std::max<std::int64_t>(1, scaled(total_, minShare));
  for (std::uint32_t i = 1; i < nodes_.size(); ++i) {
    if (totals[i] >= least) order.push_back(i);
  }
  // A parent is at least as heavy as its children and comes before them, so it is placed first.
  sortStably(order, std::greater{}, [&](std::uint32_t node) { return totals[node]; });

  std::vector<std::int64_t> nextStart(nodes_.size());
  std::vector<std::uint32_t> childDepth(nodes_.size());
  std::vector<Box> boxes;
  boxes.reserve(order.size());
  for (const std::uint32_t i : order) {
    const Node& node = nodes_[i];
    boxes.push_back({node.name, childDepth[node.parent], nextStart[node.parent], totals[i], node.self});
    nextStart[i] = nextStart[node.parent];
    nextStart[node.parent] += totals[i];
    childDepth[i] = childDepth[node.parent] + 1;
  }
  return boxes;
}

}  // namespace impact
