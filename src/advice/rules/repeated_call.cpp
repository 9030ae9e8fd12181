/// `repeated-call`: a function is given the same inputs again, within a step or in every step.
#include "advice/suspect.hpp"

namespace impact {
namespace {

constexpr double kRootCause = 0.5;
/// Nobody keeps a result for each row of a list in the model.
constexpr double kMaxKept = 4;

template <typename Items, typename Test>
bool anyExplains(const Items& items, const Subject& outer, Test test) {
  return std::ranges::any_of(items,
                             [&](const auto& one) { return test(one) && explains(one.subject, outer, kRootCause); });
}

/// Keeping a result between steps adds state to the app. It is not advised where there is plain waste inside
/// the call, nor for a pipeline in `update`, which is that Msg's own work.
bool isWorthKeeping(const Repeat& repeat, const Evidence& evidence) {
  const auto always = [](const auto& /*one*/) { return true; };
  const Subject& subject = repeat.subject;
  if (!repeat.isConstant && (repeat.calls > kMaxKept || (!repeat.inView && !repeat.callsOwnCode))) return false;
  return !anyExplains(evidence.repeats, subject, [](const Repeat& one) { return !one.acrossSteps; }) &&
         !anyExplains(evidence.scans, subject, always) && !anyExplains(evidence.unused, subject, always);
}

}  // namespace

Suspects repeatedCall(const Case& given) {
  const Evidence& evidence = given.evidence;
  std::vector<const Repeat*> repeats;
  for (const Repeat& repeat : evidence.repeats) {
    const bool isScan = std::ranges::any_of(evidence.scans, [&](const Scan& scan) {
      return isWithin(scan.subject, repeat.subject) && isWithin(repeat.subject, scan.subject);
    });
    if (!isScan && (!repeat.acrossSteps || isWorthKeeping(repeat, evidence))) repeats.push_back(&repeat);
  }
  Suspects suspects;
  for (const Repeat* repeat : repeats) {
    const bool isInner = std::ranges::any_of(repeats, [&](const Repeat* outer) {
      return outer->acrossSteps == repeat->acrossSteps && isWithin(repeat->subject, outer->subject) &&
             (!isWithin(outer->subject, repeat->subject) || outer->subject.key < repeat->subject.key);
    });
    if (!isInner) suspects.push_back({*repeat, given.saving(repeat->subject), repeat->acrossSteps});
  }
  return suspects;
}

}  // namespace impact
