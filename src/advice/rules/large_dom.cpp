/// `large-dom`: patching and rendering take most of a visit, and one list is most of a large page.
#include "advice/suspect.hpp"

namespace impact {

Suspects largeDom(const RuleInput& given) {
  Suspects suspects;
  for (const Tree& tree : given.evidence.trees) {
    if (tree.nodes < limit::kLargeDomNodes || tree.rows < 2 * limit::kRowsInView || tree.inList < tree.nodes / 2)
      continue;
    const double share = ratio(tree.inList, tree.nodes) * (1 - ratio(limit::kRowsInView, tree.rows));
    const Savings bound = given.saving(tree.candidate, {.patch = share, .render = share});
    if (given.replay.workSaved(bound) >= limit::kLongFrame && given.replay.gain(bound) >= limit::kLeastGainOfLargeDom)
      suspects.push_back({tree, bound});
  }
  return suspects;
}

}  // namespace impact
