/// `missing-keyed`: most rows of a list are patched, though they only changed places.
#include "advice/suspect.hpp"

namespace impact {

Suspects missingKeyed(const RuleInput& given) {
  Suspects suspects;
  for (const Shift& shift : given.evidence.shifts) {
    if (shift.moved >= limit::kLeastMovedShare * shift.rows)
      suspects.push_back({shift, given.saving(shift.candidate, {.patch = 1, .render = 1})});
  }
  return suspects;
}

}  // namespace impact
