/// `quadratic`: a loop walks one long list for each of its many turns.
#include "advice/suspect.hpp"

namespace impact {

Suspects quadratic(const RuleInput& given) {
  Suspects suspects;
  for (const Scan& scan : given.evidence.scans) {
    // Whether a set beats a short list depends on its items, which only timing it shows.
    const bool isLong = scan.length >= limit::kLeastScanLength ||
                        (scan.candidate.recipe.edit == Edit::Set && scan.length >= limit::kLeastSetLength);
    if (scan.calls >= limit::kLeastScanLength && isLong) suspects.push_back({scan, given.saving(scan.candidate)});
  }
  return suspects;
}

}  // namespace impact
