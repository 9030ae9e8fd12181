/// `idle-message`: a Msg keeps coming, changes nothing, and is drawn all the same.
#include "advice/suspect.hpp"

namespace impact {
namespace {

/// A poll's command only asks for the next one.
bool comesByTimer(const RuleInput& given) {
  const TaskKind kind = given.profile.tasks[given.point.visits.back().first].kind;
  return kind == TaskKind::Sleep || kind == TaskKind::Interval || kind == TaskKind::Frame;
}

/// When `update` refuses what was typed, it is the draw that puts the field back.
bool comesFromField(const RuleInput& given) {
  const std::string& source = given.profile.text(given.point.source);
  return source == "input" || source == "change";
}

}  // namespace

Suspects idleMessage(const RuleInput& given) {
  Suspects suspects;
  for (const Idle& idle : given.evidence.idle) {
    const bool hasPurpose = idle.commanding > idle.unchanged / 2 && !comesByTimer(given);
    if (idle.unchanged < limit::kLeastIdleMessages || idle.unchanged < idle.total / 3 || hasPurpose ||
        comesFromField(given))
      continue;
    const double reach = ratio(idle.unchanged, idle.total);
    suspects.push_back({idle, given.saving(idle.candidate, {.elm = reach}), true, reach});
  }
  return suspects;
}

}  // namespace impact
