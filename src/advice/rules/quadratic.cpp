/// `quadratic`: a loop walks one long list for each of its many turns.
#include "advice/suspect.hpp"

namespace impact {

Suspects quadratic(const RuleInput& given) {
  Suspects suspects;
  for (const Scan& scan : given.evidence.scans) {
    if (scan.calls >= limit::kLeastScanLength && scan.length >= limit::kLeastScanLength)
      suspects.push_back({scan, given.saving(scan.candidate)});
  }
  return suspects;
}

}  // namespace impact
