#include "advice/outcome_wording.hpp"

#include <fmt/format.h>

#include <cmath>

#include "advice/ranking.hpp"
#include "base/units.hpp"
#include "protocol/limits.hpp"

namespace impact {

std::string outcomeOf(const StoredFinding& finding) {
  if (endsCrash(finding)) return finding.outlook.empty() ? "A crash → none" : "A crash with more data → none";
  const double before = finding.action.empty() ? finding.beforeMs : finding.actionMs;
  return fmt::format("{} → {}{}", formatTime(fromMs(before)), formatTime(fromMs(before - savedMsOf(finding))),
                     finding.proven ? "" : " at best");
}

std::string certaintyOf(const StoredFinding& finding) {
  if (!finding.outlook.empty()) return finding.outlook;
  if (endsCrash(finding)) return "It saves no time. Try it, and do the same again.";
  if (isHidden(finding)) {
    return fmt::format("It saves {}{} of work in {}, but that runs while {} is waiting for something else.",
                       finding.proven ? "" : "up to ", formatTime(fromMs(finding.gain * finding.beforeMs)),
                       finding.point, finding.action);
  }
  const bool isOfPoint =
      finding.action.empty() || std::abs(finding.actionMs - finding.beforeMs) < limit::kWorthSaying * finding.beforeMs;
  const std::string& what = isOfPoint ? finding.point : finding.action;
  const double gain = isOfPoint ? finding.gain : finding.actionGain;
  if (!finding.proven)
    return fmt::format("Up to {} of {}. This is a bound: the fix was not timed.", formatShare(gain), what);
  return fmt::format("{} ±{:.0f} of {}, timed on a copy with the fix.", formatShare(gain),
                     std::max(1.0, 100 * finding.margin * (isOfPoint ? 1 : gain / finding.gain)), what);
}

}  // namespace impact
