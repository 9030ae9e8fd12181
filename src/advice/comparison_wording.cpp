#include "advice/comparison_wording.hpp"

#include <fmt/format.h>

#include "base/units.hpp"

namespace impact {

std::string formatChange(const Change& change) {
  if (change.before <= 0 || change.after <= 0) return change.after > 0 ? "new" : (change.before > 0 ? "gone" : "0%");
  return (change.relative() >= 0.0005 ? "+" : "") + formatShare(change.relative());
}

std::string changeSentence(const Profile& profile, const Comparison& comparison) {
  const Change& whole = comparison.whole;
  const std::string margin =
      whole.margin ? " (±" + formatMargin(std::llround(*whole.margin), std::llround(whole.before)) + ")" : "";
  const std::string by = std::isinf(whole.relative())
                             ? "all of it new"
                             : formatShare(std::abs(whole.relative())) + (whole.difference() > 0 ? " more" : " less");
  std::string slower;
  for (const PointChange& one : comparison.points) {
    if (one.name == comparison.point || !one.inBoth() || one.change.isNoise() || one.change.difference() < 0) continue;
    slower += fmt::format("{}{} ({})", slower.empty() ? " Slower now: " : ", ", one.name, formatChange(one.change));
  }
  if (!slower.empty()) slower += ".";
  return fmt::format(
      "{}{} {} instead of {}{}: {}{}.{}", comparison.unrelated ? "These seem to be different apps. " : "",
      comparison.point.empty() ? "The total is" : comparison.point + " takes",
      formatAmount(profile, std::llround(whole.after)), formatAmount(profile, std::llround(whole.before)), margin,
      whole.isNoise() ? "no clear change" : by,
      comparison.point.empty() || whole.margin ? "" : ", going by a single time", slower);
}

std::string hindsightSentence(const Hindsight& hindsight) {
  return fmt::format("{} lost {} of its time. For that the baseline predicted a gain of {}; the real gain is {}.",
                     hindsight.function, formatShare(hindsight.speedup), formatShare(hindsight.predicted),
                     formatShare(hindsight.real));
}

std::string_view verdictOf(const Change& change) {
  if (change.isNoise()) return "same";
  return change.difference() > 0 ? "slower" : "faster";
}

}  // namespace impact
