/// `eager-constant`: a top-level constant is worked out when the script loads, and the first screen does not use it.
#include "advice/suspect.hpp"

namespace impact {

Suspects eagerConstant(const RuleInput& given) {
  const Profile& profile = given.profile;
  Costs costs(profile, Basis::Total);
  Suspects suspects;
  for (const Eager& eager : given.evidence.eager) {
    const NameId name = profile.names.find(eager.candidate.function).value_or(NameId::None);
    Savings bound;
    for (const Visit& visit : given.replay.visits()) {
      for (TaskId id = visit.first; id <= visit.last; ++id) {
        if (profile.tasks[id].kind == TaskKind::Load)
          bound.fromTasks[id] = costs.of(id).before(name, profile.tasks[id].time.end);
      }
    }
    suspects.push_back({eager, bound});
  }
  return suspects;
}

}  // namespace impact
