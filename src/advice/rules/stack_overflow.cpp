/// `stack-overflow`: a function calls itself in the lambda of an `andThen`, where a `case` would make that a tail call.
#include "advice/suspect.hpp"

namespace impact {

Suspects stackOverflow(const RuleInput& given) {
  const auto isAndThen = [](const std::string& name) { return name == "Result.andThen" || name == "Maybe.andThen"; };
  Suspects suspects;
  for (const Crash& crash : given.crashes) {
    if (crash.message != given.point.name || crash.recursion.size() < 2) continue;
    if (!std::ranges::all_of(std::span(crash.recursion).subspan(1), isAndThen)) continue;
    const Recipe recipe{.edit = Edit::TailCall,
                        .holder = crash.function,
                        .callee = crash.recursion[1],
                        .mentions = {crash.function.substr(crash.function.find_last_of('.') + 1)}};
    suspects.push_back({Overflow{{.key = kNoCandidate, .function = crash.function, .recipe = recipe, .treatable = true},
                                 crash.count}});
  }
  return suspects;
}

}  // namespace impact
