/// `broken-lazy`: a lazy view runs because an argument is new, though nothing that it reads has changed.
#include "advice/suspect.hpp"

namespace impact {

Suspects brokenLazy(const RuleInput& given) {
  Suspects suspects;
  for (const LazyMiss& miss : given.evidence.misses) {
    // The diff under a miss goes too, which its share leaves out, and which only a treatment can measure.
    const double share =
        miss.candidate.treatable ? std::min(1.0, limit::kViewWithDiff * miss.candidate.share) : miss.candidate.share;
    suspects.push_back({.evidence = miss,
                        .bound = given.saving(miss.candidate, {.elm = share}),
                        .isRedone = true,
                        .obstacle = miss.novelty == Novelty::Changed ? Obstacle::ReadsWhatChanges : Obstacle::None});
  }
  return suspects;
}

}  // namespace impact
