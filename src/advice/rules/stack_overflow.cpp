/// `stack-overflow`: a function calls itself in the lambda of an `andThen`, where a `case` would make that a tail call.
#include "advice/suspect.hpp"
#include "analysis/totals/selection.hpp"

namespace impact {

Suspects stackOverflow(const RuleInput& given) {
  const auto isAndThen = [](const std::string& name) { return name == "Result.andThen" || name == "Maybe.andThen"; };
  Suspects suspects;
  const auto add = [&](const std::string& function, const std::string& andThen, std::int64_t crashes) {
    const Recipe recipe{.edit = Edit::TailCall,
                        .holder = function,
                        .callee = andThen,
                        .mentions = {function.substr(function.find_last_of('.') + 1)}};
    const Candidate candidate{.key = kNoCandidate, .function = function, .recipe = recipe, .treatable = true};
    if (std::ranges::none_of(suspects, [&](const Suspect& one) { return one.candidate().function == function; }))
      suspects.push_back({.evidence = Overflow{candidate, crashes}, .rising = crashes == 0 ? function : ""});
  };
  for (const Crash& crash : given.crashes) {
    if (crash.message != given.point.name || crash.recursion.size() < 2) continue;
    if (std::ranges::all_of(std::span(crash.recursion).subspan(1), isAndThen))
      add(crash.function, crash.recursion[1], crash.count);
  }
  for (const Growth& growth : given.profile.growths) {
    if (!growth.through.empty() && std::ranges::count(risingIn(growth), growth.recursion) > 0 &&
        isCalledIn(given.profile, given.point.visits.back(), growth.recursion))
      add(growth.recursion, growth.through, 0);
  }
  return suspects;
}

}  // namespace impact
