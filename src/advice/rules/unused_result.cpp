/// `unused-result`: a value is worked out, and the branch that is taken does not need it.
#include "advice/suspect.hpp"

namespace impact {

Suspects unusedResult(const RuleInput& given) {
  Suspects suspects;
  for (const Unused& unused : given.evidence.unused) {
    if (unused.used <= unused.made / 2) suspects.push_back({unused, given.saving(unused.candidate)});
  }
  return suspects;
}

}  // namespace impact
