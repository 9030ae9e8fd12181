/// `large-dom`: rendering takes much of a visit, and most of a large page is rows or blocks that are out of view.
#include "advice/suspect.hpp"

namespace impact {

Suspects largeDom(const RuleInput& given) {
  Suspects suspects;
  for (const Tree& tree : given.evidence.trees) {
    if (tree.nodes < limit::kLargeDomNodes || tree.inList < tree.nodes / 2) continue;
    if (tree.candidate.recipe.edit == Edit::Contain) {
      const Savings bound = given.saving(tree.candidate, {.render = ratio(tree.inList, tree.nodes)});
      if (given.replay.workSaved(bound) >= limit::kLongFrame / 2) suspects.push_back({tree, bound});
    } else if (tree.rows >= 2 * limit::kRowsInView) {
      const double share = ratio(tree.inList, tree.nodes) * (1 - ratio(limit::kRowsInView, tree.rows));
      const Savings bound = given.saving(tree.candidate, {.patch = share, .render = share});
      if (given.replay.workSaved(bound) >= limit::kLongFrame && given.replay.gain(bound) >= limit::kLeastGainOfLargeDom)
        suspects.push_back({tree, bound});
    }
  }
  return suspects;
}

}  // namespace impact
