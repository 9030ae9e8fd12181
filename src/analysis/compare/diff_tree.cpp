#include "analysis/compare/diff_tree.hpp"

#include <map>
#include <ranges>

#include "base/sort.hpp"

namespace impact {
namespace {

constexpr std::uint32_t kNoNode = UINT32_MAX;
constexpr double kLightest = 2e-5;

using Children = std::span<const std::uint32_t>;
using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

struct Appender {
  Outline* outline;
  Outline::Keys keys;
  Time least;
  std::vector<std::uint32_t> open{0};

  void enter(NameId name, Interval time) {
    if (open.back() == kNoNode || time.length() < least) {
      open.push_back(kNoNode);
      return;
    }
    const auto node = static_cast<std::uint32_t>(outline->nodes.size());
    outline->nodes[open.back()].children.push_back(node);
    outline->nodes.push_back({keys[indexOf(name)], static_cast<double>(time.length()), {}});
    open.push_back(node);
  }
  void leave(NameId /*name*/, Interval /*time*/) { open.pop_back(); }
  void self(NameId /*name*/, Interval /*time*/) const {}
};

Pairs matchByName(const Outline& before, Children old, const Outline& after, Children fresh) {
  std::multimap<std::string_view, std::uint32_t> unmatched;
  for (const std::uint32_t node : fresh) unmatched.emplace(after.nodes[node].name, node);
  Pairs pairs;
  for (const std::uint32_t node : old) {
    const auto match = unmatched.find(before.nodes[node].name);
    pairs.emplace_back(node, match == unmatched.end() ? kNoNode : unmatched.extract(match).mapped());
  }
  for (const auto& [name, node] : unmatched) pairs.emplace_back(kNoNode, node);
  return pairs;
}

Pairs matchInOrder(const Outline& before, Children old, const Outline& after, Children fresh) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return before.nodes[old[i]].name == after.nodes[fresh[j]].name;
  };
  // The length of the longest common subsequence of what follows i and j.
  std::vector<std::uint16_t> table((old.size() + 1) * (fresh.size() + 1));
  const auto longest = [&](std::size_t i, std::size_t j) -> std::uint16_t& {
    return table[(i * (fresh.size() + 1)) + j];
  };
  for (std::size_t i = old.size(); i-- > 0;) {
    for (std::size_t j = fresh.size(); j-- > 0;) {
      longest(i, j) = same(i, j) ? static_cast<std::uint16_t>(longest(i + 1, j + 1) + 1)
                                 : std::max(longest(i + 1, j), longest(i, j + 1));
    }
  }
  Pairs pairs;
  for (std::size_t i = 0, j = 0; i < old.size() || j < fresh.size();) {
    if (i < old.size() && j < fresh.size() && same(i, j)) {
      pairs.emplace_back(old[i++], fresh[j++]);
    } else if (j == fresh.size() || (i < old.size() && longest(i + 1, j) >= longest(i, j + 1))) {
      pairs.emplace_back(old[i++], kNoNode);
    } else {
      pairs.emplace_back(kNoNode, fresh[j++]);
    }
  }
  return pairs;
}

}  // namespace

Outline Outline::merged(Keys keys, const CallTree& tree, double visits) {
  std::vector<CallTree::Box> boxes = tree.layOut(kLightest);
  sortStably(boxes, {}, [](const CallTree::Box& box) { return std::pair(box.start, box.depth); });
  Outline outline;
  std::vector<std::uint32_t> path{0};
  for (const CallTree::Box& box : boxes) {
    path.resize(box.depth + 1);
    const auto node = static_cast<std::uint32_t>(outline.nodes.size());
    outline.nodes[path.back()].children.push_back(node);
    outline.nodes.push_back({keys[indexOf(box.name)], static_cast<double>(box.total) / visits, {}});
    path.push_back(node);
  }
  return outline;
}

void Outline::append(Keys keys, const SpanStore& spans, Interval part, Time least) {
  Appender appender{this, keys, least};
  if (part.length() > 0) walkSpans(spans, part, appender);
}

std::vector<DiffBox> diffOutlines(const Outline& before, const Outline& after, bool inOrder) {
  struct Pending {
    std::uint32_t old;
    std::uint32_t fresh;
    std::uint32_t depth;
    double start;
  };
  const Outline::Node absent;
  const auto nodeOf = [&](const Outline& outline, std::uint32_t node) {
    return node == kNoNode ? &absent : &outline.nodes[node];
  };

  std::vector<DiffBox> boxes;
  for (std::vector<Pending> pending{{0, 0, 0, 0}}; !pending.empty();) {
    Pending parent = pending.back();
    pending.pop_back();
    const auto match = inOrder ? matchInOrder : matchByName;
    for (const auto& [old, fresh] :
         match(before, nodeOf(before, parent.old)->children, after, nodeOf(after, parent.fresh)->children)) {
      const std::string_view name = old != kNoNode ? before.nodes[old].name : after.nodes[fresh].name;
      boxes.push_back(
          {std::string(name), parent.depth, parent.start, {nodeOf(before, old)->total, nodeOf(after, fresh)->total}});
      pending.push_back({old, fresh, parent.depth + 1, parent.start});
      parent.start += boxes.back().width();
    }
  }
  return boxes;
}

}  // namespace impact
