/// `large-dom`: patching and rendering take most of a visit, and one list is most of a large page.
#include "advice/suspect.hpp"

namespace impact {
namespace {

constexpr int kLargeDom = 3000;
/// What a screen shows of a list, with some to spare.
constexpr int kRowsInView = 100;
constexpr Time kLongFrame = 16 * kMillisecond;
constexpr double kLeastBound = 0.3;

}  // namespace

Suspects largeDom(const Case& given) {
  Suspects suspects;
  for (const Tree& tree : given.evidence.trees) {
    if (tree.nodes < kLargeDom || tree.rows < 2 * kRowsInView || tree.inList < tree.nodes / 2) continue;
    const double share = ratio(tree.inList, tree.nodes) * (1 - ratio(kRowsInView, tree.rows));
    const Savings bound = given.saving(tree.subject, {.patch = share, .render = share});
    if (given.replay.workSaved(bound) >= kLongFrame && given.replay.gain(bound) >= kLeastBound)
      suspects.push_back({tree, bound});
  }
  return suspects;
}

}  // namespace impact
