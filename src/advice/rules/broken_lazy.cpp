/// `broken-lazy`: a lazy view runs because an argument is new, though nothing that it reads has changed.
#include "advice/suspect.hpp"

namespace impact {
namespace {

constexpr double kMissWithDiff = 4;

}  // namespace

Suspects brokenLazy(const Case& given) {
  Suspects suspects;
  for (const LazyMiss& miss : given.evidence.misses) {
    // The diff under a miss goes too, which its share leaves out, and which only a treatment can measure.
    const double share =
        miss.subject.treatable ? std::min(1.0, kMissWithDiff * miss.subject.share) : miss.subject.share;
    suspects.push_back({miss, given.saving(miss.subject, {.elm = share}), true});
  }
  return suspects;
}

}  // namespace impact
