#include "advice/ranking.hpp"

#include <cmath>
#include <set>

#include "analysis/causal/savings.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

bool isDevOnly(const StoredFinding& finding) { return finding.kind == "dev-only"; }

template <typename Accept>
std::vector<const StoredFinding*> rankedAmong(const Profile& profile, Accept accept) {
  std::vector<const StoredFinding*> ranked;
  for (const StoredFinding& finding : profile.findings) {
    if (accept(finding)) ranked.push_back(&finding);
  }
  // By insertion, since being too close for the clock is not transitive.
  for (auto next = ranked.begin(); next != ranked.end(); ++next) {
    for (auto at = next; at != ranked.begin() && ranksBefore(**at, **(at - 1)); --at) std::iter_swap(at, at - 1);
  }
  std::set<std::string_view> seen;
  std::erase_if(ranked, [&](const StoredFinding* finding) { return !seen.insert(finding->id).second; });
  // The start-up's come last, but not after a bound that promises less than they have proven without changing the app.
  for (auto proven = ranked.begin(); proven != ranked.end(); ++proven) {
    const auto isLesserBound = [&](const StoredFinding* one) {
      return !one->proven && savedMsOf(*one) < savedMsOf(**proven);
    };
    const StoredFinding& finding = **proven;
    if (finding.proven && !isDevOnly(finding) && (!finding.once || finding.changes.empty()))
      std::rotate(std::find_if(ranked.begin(), proven, isLesserBound), proven, proven + 1);
  }
  return ranked;
}

}  // namespace

double savedMsOf(const StoredFinding& finding) {
  return finding.action.empty() ? finding.gain * finding.beforeMs : finding.actionGain * finding.actionMs;
}

bool endsCrash(const StoredFinding& finding) { return finding.recipe.edit == Edit::TailCall; }

bool isHidden(const StoredFinding& finding) {
  return savedMsOf(finding) < limit::kHiddenShare * finding.gain * finding.beforeMs;
}

bool ranksBefore(const StoredFinding& a, const StoredFinding& b) {
  const auto doubtOf = [](const StoredFinding& one) {
    return one.gain > 0 ? savedMsOf(one) * one.margin / one.gain : 0;
  };
  const bool isOfOneAction = a.action == b.action && (!a.action.empty() || a.point == b.point);
  const bool goesByWork = isOfOneAction && std::min(a.savedWork, b.savedWork) > 0 &&
                          std::abs(savedMsOf(a) - savedMsOf(b)) < doubtOf(a) + doubtOf(b);
  const auto rankOf = [&](const StoredFinding& one) {
    return std::tuple(isDevOnly(one), isHidden(one), one.once, one.isStray, goesByWork ? -one.savedWork : 0,
                      -savedMsOf(one));
  };
  return rankOf(a) < rankOf(b);
}

std::vector<const StoredFinding*> rankedFindings(const Profile& profile, std::span<const std::string> points) {
  return rankedAmong(
      profile, [&](const StoredFinding& one) { return points.empty() || std::ranges::count(points, one.point) > 0; });
}

std::vector<const StoredFinding*> rankedFindingsOf(const Profile& profile, const Action& action) {
  return rankedAmong(profile, [&](const StoredFinding& one) { return one.action == action.name; });
}

void attributeFindings(Document& document) {
  Deadline never = Deadline::never();
  for (StoredFinding& finding : document.profile.findings) {
    if (!finding.action.empty()) continue;
    document.analysis.update(never);
    const Actions& actions = document.analysis.actions(never);
    const Point* point = document.analysis.points().find(finding.point);
    // It was the latest visits that were inspected.
    const Action* action = point != nullptr && !point->visits.empty() ? actions.holding(point->visits.back()) : nullptr;
    if (action == nullptr) continue;
    // The file does not say which steps the fix shortens, so the saving is taken from each visit's longest task.
    Savings savings;
    Time own = 0;
    for (const Visit& visit : actions.visitsIn(action->name, *point)) {
      const auto lengthOf = [&](TaskId task) { return document.profile.tasks[task].time.length(); };
      const TaskId longest = std::ranges::max(std::views::iota(visit.first, visit.last + 1), {}, lengthOf);
      savings.fromTasks[longest] = std::min(lengthOf(longest), scaled(visit.duration, finding.gain));
      own += visit.duration;
    }
    SavingsReplay replay(document.analysis.schedule(), action->visits);
    finding.action = action->name;
    finding.actionMs = own == action->total ? finding.beforeMs : toMs(replay.mean());
    finding.actionGain = own == action->total ? finding.gain : replay.gain(savings);
  }
}

}  // namespace impact
