/// `quadratic`: a loop walks one long list for each of its many turns.
#include "advice/suspect.hpp"

namespace impact {

Suspects quadratic(const RuleInput& given) {
  Suspects suspects;
  for (const Scan& scan : given.evidence.scans) {
    // Whether a set beats a short list depends on its items, which only timing it shows.
    const bool isLong = scan.length >= limit::kLeastScanLength ||
                        (scan.candidate.recipe.edit == Edit::Set && scan.length >= limit::kLeastSetLength);
    Suspect suspect{
        .evidence = scan, .bound = given.saving(scan.candidate), .rising = risingOf(given.profile, scan.candidate)};
    if ((scan.calls >= limit::kLeastScanLength && isLong) || !suspect.rising.empty())
      suspects.push_back(std::move(suspect));
  }
  return suspects;
}

}  // namespace impact
