/// `dev-only`: a cost that an `--optimize` build does not have.
#include "advice/suspect.hpp"

namespace impact {

Suspects devOnly(const RuleInput& given) {
  Suspects suspects;
  for (const BoxedChars& chars : given.evidence.chars) suspects.push_back({chars, given.saving(chars.candidate)});
  return suspects;
}

}  // namespace impact
