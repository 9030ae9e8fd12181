/// `repeated-call`: a function is given the same inputs again, within a step or in every step.
#include "advice/suspect.hpp"

namespace impact {
namespace {

template <typename Items, typename Test>
bool anyExplains(const Items& items, const Candidate& outer, Test test) {
  return std::ranges::any_of(
      items, [&](const auto& one) { return test(one) && explains(one.candidate, outer, limit::kRootCauseShare); });
}

/// Keeping a result between steps adds state to the app. It is not advised where there is plain waste inside
/// the call, nor for a pipeline in `update`, which is that Msg's own work.
bool isWorthKeeping(const Repeat& repeat, const Evidence& evidence) {
  const auto always = [](const auto& /*one*/) { return true; };
  const Candidate& candidate = repeat.candidate;
  if (!repeat.isConstant && !repeat.inView && !repeat.callsOwnCode) return false;
  return !anyExplains(evidence.repeats, candidate, [](const Repeat& one) { return !one.acrossSteps; }) &&
         !anyExplains(evidence.scans, candidate, always) && !anyExplains(evidence.unused, candidate, always);
}

/// Results that differ must be kept somewhere: in the model between steps, or in a `Dict` within one.
Obstacle obstacleToKeeping(const Repeat& repeat) {
  if (repeat.isConstant || repeat.inSort) return Obstacle::None;
  if (repeat.acrossSteps) return repeat.calls > limit::kMaxKeptResults ? Obstacle::NeedsState : Obstacle::None;
  if (repeat.distinct < 1.5) return Obstacle::None;
  if (repeat.variesByFunction) return Obstacle::NoKey;
  const std::string& name = repeat.candidate.function;
  // These go through their input once, as comparing it with the keys would.
  const bool isPlain = std::ranges::any_of(std::array{"(", "List.", "String.", "Char.", "Basics."},
                                           [&](const char* start) { return name.starts_with(start); });
  return isPlain ? Obstacle::CheaperThanLookUp : Obstacle::None;
}

}  // namespace

Suspects repeatedCall(const RuleInput& given) {
  const Evidence& evidence = given.evidence;
  Suspects suspects;
  for (const Reparse& parser : evidence.reparses) suspects.push_back({parser, given.saving(parser.candidate)});
  std::vector<const Repeat*> repeats;
  for (const Repeat& repeat : evidence.repeats) {
    const bool isScan = std::ranges::any_of(evidence.scans, [&](const Scan& scan) {
      return isWithin(scan.candidate, repeat.candidate) && isWithin(repeat.candidate, scan.candidate);
    });
    if (isScan || (repeat.variesByFunction && !evidence.reparses.empty())) continue;
    if (repeat.acrossSteps && !isWorthKeeping(repeat, evidence)) continue;
    if (const Obstacle obstacle = obstacleToKeeping(repeat); obstacle != Obstacle::None) {
      suspects.push_back({.evidence = repeat, .bound = given.saving(repeat.candidate), .obstacle = obstacle});
    } else {
      repeats.push_back(&repeat);
    }
  }
  for (const Repeat* repeat : repeats) {
    const bool isInner = std::ranges::any_of(repeats, [&](const Repeat* outer) {
      return outer->acrossSteps == repeat->acrossSteps && isWithin(repeat->candidate, outer->candidate) &&
             (!isWithin(outer->candidate, repeat->candidate) || outer->candidate.key < repeat->candidate.key);
    });
    if (isInner) continue;
    suspects.push_back({*repeat, given.saving(repeat->candidate), repeat->acrossSteps});
    // Only a call that is the same for each item of the data makes a function rise.
    if (!repeat->acrossSteps && repeat->distinct < 1.5 && repeat->calls >= limit::kFewestDataItems)
      suspects.back().rising = risingOf(given.profile, repeat->candidate);
  }
  return suspects;
}

}  // namespace impact
