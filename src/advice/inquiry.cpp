#include "advice/inquiry.hpp"

#include <cmath>

#include "advice/aim.hpp"
#include "advice/finding_wording.hpp"
#include "advice/growth_wording.hpp"
#include "advice/reasons.hpp"
#include "analysis/causal/estimate.hpp"
#include "base/sort.hpp"

namespace impact {
namespace {

double threadShareOf(SavingsReplay& replay, const Savings& savings) {
  const std::span<const Visit> visits = replay.visits();
  if (visits.size() < 2) return 0;
  const Time period = (visits.back().begin.time - visits.front().begin.time) / (std::ssize(visits) - 1);
  return std::min(1.0, ratio(replay.workSaved(savings), period));
}

bool isStartUp(const Action& action) { return action.plainName == "start-up"; }

bool isMinor(const Actions& actions, const Action* action) {
  Time waited = 0;
  for (const Action* one : actions.ranked()) waited += one->background ? 0 : one->total;
  return action != nullptr && ratio(action->total, waited) < limit::kMinorAction;
}

bool needsCache(const Suspect& suspect) {
  const Edit edit = suspect.candidate().recipe.edit;
  return edit == Edit::Remember || edit == Edit::Keep;
}

bool isWorthReporting(const Suspect& suspect, double gain, Time before, double threadShare) {
  if (std::holds_alternative<Overflow>(suspect.evidence)) return true;
  if (std::holds_alternative<Idle>(suspect.evidence))
    return threadShare >= limit::kLeastThreadShare ||
           (gain >= limit::kLeastGainOfRareIdle && scaled(before, gain) >= limit::kLeastSaving);
  return gain >= (needsCache(suspect) ? limit::kLeastGainOfCache : limit::kLeastGain) &&
         scaled(before, gain) >= limit::kLeastSaving;
}

bool isCounted(const Suspect& suspect) {
  return std::holds_alternative<Shift>(suspect.evidence) || std::holds_alternative<Sheets>(suspect.evidence);
}

struct Assessment {
  bool proven = false;
  double gain = 0;
  double margin = 0;
  double threadShare = 0;
  Savings savings;
  bool isShown = false;
  /// Whether it must be timed again.
  bool isUnsteady = false;
};

Assessment assessBound(SavingsReplay& replay, const Suspect& suspect) {
  Assessment assessment{.gain = replay.gain(suspect.bound),
                        .threadShare = threadShareOf(replay, suspect.bound),
                        .savings = suspect.bound};
  assessment.isShown =
      !suspect.rising.empty() || isWorthReporting(suspect, assessment.gain, replay.mean(), assessment.threadShare);
  return assessment;
}

/// In one step of each class. No clock has a part in it.
double workSavedIn(const Profile& profile, std::span<const TimedPair> work) {
  std::map<std::optional<StepClass>, WholeSums> classes;
  for (const auto& [round, step, control, treated] : work)
    classes[classOf(profile, static_cast<Serial>(step))].add(control.elm + control.diff - treated.elm - treated.diff);
  double saved = 0;
  for (const auto& [steps, sums] : classes) saved += sums.whole / static_cast<double>(sums.count);
  return saved;
}

/// Nothing if its work was not counted. Of what rises, it only tells whether any is saved.
std::optional<double> gainInWork(SavingsReplay& replay, const Suspect& suspect, std::span<const TimedPair> work) {
  if (work.empty()) return std::nullopt;
  // What rises with the data may take too little time today for the clock to have seen any.
  if (!suspect.rising.empty()) return workSavedIn(replay.profile(), work) > 0 ? 1 : 0;
  return estimateGain(replay, work, suspect.reach).gain;
}

bool savesTooLittle(SavingsReplay& replay, const Suspect& suspect, std::optional<double> workGain) {
  if (!suspect.rising.empty()) return workGain.value_or(1) <= 0;
  return workGain && !std::holds_alternative<Idle>(suspect.evidence) &&
         !isWorthReporting(suspect, limit::kWorkUnderstates * *workGain, replay.mean(), 0);
}

Assessment assess(SavingsReplay& replay, const Suspect& suspect, std::optional<double> workGain) {
  if (savesTooLittle(replay, suspect, workGain)) return {.gain = *workGain};
  if (suspect.pairs.empty()) return assessBound(replay, suspect);
  const bool skipsPainting = suspect.candidate().recipe.edit == Edit::Contain;
  Estimate estimate = suspect.merging ? estimateGain(replay, suspect.pairs, *suspect.merging)
                                      : estimateGain(replay, suspect.pairs, suspect.reach,
                                                     skipsPainting ? Painting::Skipped : Painting::Shrinks);
  // What the browser then skips cannot be timed, and real pages have differed by a third of the gain.
  if (skipsPainting) estimate.margin = std::hypot(estimate.margin, estimate.gain / 3);
  Assessment assessment{estimate.gain > estimate.margin, estimate.gain, estimate.margin,
                        threadShareOf(replay, estimate.savings), estimate.savings};
  const auto isWorth = [&](double gain) {
    return isWorthReporting(suspect, gain, replay.mean(), assessment.threadShare);
  };
  const bool mayNarrow = estimate.noise > limit::kWideMargin || (!assessment.proven && isWorth(assessment.gain));
  assessment.isUnsteady =
      suspect.trials < limit::kMaxTrials && mayNarrow && isWorth(assessment.gain + assessment.margin);
  assessment.isShown = assessment.proven && isWorth(assessment.gain);
  if (!assessment.isShown && !suspect.rising.empty()) return assessBound(replay, suspect);
  if (assessment.isShown || assessment.isUnsteady) return assessment;
  // Sheets, moved rows, bursts and idle messages are counted, so only the size of their gain is in doubt. Many sheets
  // also slow down every later change of style, which the timed steps leave out.
  const bool isCertain = isCounted(suspect) || suspect.merging || std::holds_alternative<Idle>(suspect.evidence);
  const bool isBounded = std::holds_alternative<Sheets>(suspect.evidence) || (isCertain && isWorth(assessment.gain));
  return isBounded ? assessBound(replay, suspect) : assessment;
}

bool isNeverUsed(const Suspect& suspect) {
  const auto* unused = std::get_if<Unused>(&suspect.evidence);
  return unused != nullptr && unused->used == 0 && unused->candidate.treatable && unused->form != UnusedForm::Hidden;
}

/// Whether the fix for `outer` leaves nothing worth saying about a waste that lies within it.
bool supersedes(const Suspect& outer, const Suspect& inner) {
  if (std::holds_alternative<Idle>(outer.evidence) && outer.reach > limit::kMostDrawsIdle) return true;
  return isNeverUsed(outer) || (outer.isRedone && (inner.isRedone || needsCache(inner)));
}

/// An idle Msg explains all that its draws redo, and a value that nothing uses all that goes into it. Showing fewer
/// rows is advised only if nothing else helps. Bounds that are the whole draw are ordered by their own shares.
std::pair<double, double> priorityOf(const Suspect& suspect, double gain) {
  if (std::holds_alternative<Idle>(suspect.evidence)) return {3, 0};
  if (std::holds_alternative<Tree>(suspect.evidence) && !suspect.candidate().treatable) return {0, 0};
  return {isNeverUsed(suspect) ? 1 + gain : gain, suspect.candidate().share};
}

/// Whether the fix for `outer` takes away the work of `inner`, as that for a set of views does for each of them.
bool covers(const Suspect& outer, const Suspect& inner) {
  const Candidate& candidate = inner.candidate();
  const auto holds = [&](const Candidate& member) {
    return isWithin(candidate, member) || (member.key == candidate.key && !outer.along.empty() && inner.along.empty());
  };
  return inner.along.empty() &&
         (holds(outer.candidate()) || std::ranges::any_of(outer.along, holds, &Rebuilt::candidate));
}

bool comesBefore(const Suspect& outer, const Suspect& inner) {
  return outer.candidate().recipe.edit == Edit::Lazy && inner.trials == 0 && supersedes(outer, inner) &&
         covers(outer, inner) && (inner.candidate().recipe.edit != Edit::Lazy || !covers(inner, outer));
}

/// Leaves out of a set of views those that no patch can be written for.
void leaveOut(Suspect& suspect, std::span<const std::int32_t> keys) {
  const auto isLeftOut = [&](const Rebuilt& view) { return std::ranges::count(keys, view.candidate.key) > 0; };
  std::erase_if(suspect.along, isLeftOut);
  if (suspect.along.empty() || !isLeftOut(std::get<Rebuilt>(suspect.evidence))) return;
  suspect.evidence = suspect.along.front();
  suspect.along.erase(suspect.along.begin());
}

/// Where the source could not be read, the holder's own line is the nearest that is known.
void place(StoredFinding& finding, const Profile& profile, const Located& located) {
  const std::string& source = profile.names[profile.names.find(finding.recipe.holder).value_or(NameId::None)].source;
  const std::size_t colon = source.rfind(':');
  finding.file = located.file;
  finding.line = located.line;
  if (!located.file.empty() || colon == std::string::npos) return;
  finding.file = source.substr(0, colon);
  for (const char digit : source.substr(colon + 1)) finding.line = (10 * finding.line) + (digit - '0');
}

/// Makes a finding the fix of each action in which its function rises, and that has none yet.
void offerForGrowth(Profile& profile, const std::string& rising, bool gainsToday, StoredFinding& finding) {
  for (Growth& growth : profile.growths) {
    if (std::ranges::count(risingIn(growth), rising) == 0) continue;
    if (!gainsToday && finding.outlook.empty()) finding.outlook = outlookFor(growth, rising);
    if (!growth.finding.empty()) continue;
    growth.finding = finding.id;
    growth.fix = finding.title + ". " + finding.fix;
  }
}

/// Whether its fix shortens a call, and so does the same in whichever step makes that call.
bool shortensCall(const Suspect& suspect) {
  const auto& evidence = suspect.evidence;
  return suspect.candidate().treatable &&
         (std::holds_alternative<Rebuilt>(evidence) || std::holds_alternative<LazyMiss>(evidence) ||
          std::holds_alternative<Repeat>(evidence) || std::holds_alternative<Unused>(evidence) ||
          std::holds_alternative<Scan>(evidence));
}

/// Its bound, if the steps alongside gain as much as its own.
Savings hopeOf(const Profile& profile, const Suspect& suspect) {
  Savings hope = suspect.bound;
  for (const Serial step : suspect.bound.shares.empty() ? std::vector<Serial>{} : suspect.steps) {
    if (const auto steps = classOf(profile, step)) hope.shares[*steps] = suspect.bound.shares.begin()->second;
  }
  return hope;
}

void addTrial(Suspect& suspect, const Proof& proof) {
  const std::int32_t rounds = suspect.pairs.empty() ? 0 : suspect.pairs.back().round + 1;
  for (TimedPair pair : proof.pairs) {
    pair.round += rounds;
    suspect.pairs.push_back(pair);
  }
  ++suspect.trials;
}

}  // namespace

const Actions& Inquiry::actions() const {
  Deadline never = Deadline::never();
  return document_->analysis.actions(never);
}

void Inquiry::judge(const Evidence& evidence) {
  if (point() == nullptr) return;
  const std::vector<Visit> visits = spreadOverFrame(actions().visitsIn(action_, *point()));
  SavingsReplay replay(document_->analysis.schedule(), visits);
  const std::vector<Crash> crashes = document_->analysis.crashes();
  const RuleInput given{document_->profile, *point(), evidence, replay, crashes};
  const Action* action = point()->origin == PointOrigin::Message ? actions().find(action_) : nullptr;
  if (isMinor(actions(), actions().find(action_))) proofsLeft_ = limit::kMaxSuspectsOfMinor;
  Suspects all;
  std::vector<std::pair<std::pair<double, double>, std::ptrdiff_t>> order;
  for (const auto rule : kRules) {
    for (Suspect& suspect : rule(given)) {
      if (action != nullptr && !isStartUp(*action) && shortensCall(suspect))
        suspect.steps = stepsAlongside(document_->profile, *action, suspect.candidate());
      const double gain = suspect.promise = replay.gain(hopeOf(document_->profile, suspect));
      const Obstacle obstacle = suspect.obstacle != Obstacle::None ? suspect.obstacle : obstacleTo(suspect.candidate());
      if (suspect.rising.empty() &&
          !isWorthReporting(suspect, gain, replay.mean(), threadShareOf(replay, suspect.bound))) {
        passOver(suspect, gain, Obstacle::GainsLittle);
      } else if (obstacle != Obstacle::None) {
        passOver(suspect, gain, obstacle);
      } else {
        order.emplace_back(priorityOf(suspect, gain), -std::ssize(all));
        all.push_back(std::move(suspect));
      }
    }
  }
  sortStably(order);
  for (const auto& [priority, index] : order) waiting_.push_back(std::move(all[static_cast<std::size_t>(-index)]));
}

void Inquiry::passOver(const Suspect& suspect, double gain, Obstacle obstacle, Difference difference) {
  PassedOver entry{suspect.candidate().function, std::string(kindOf(suspect)),
                   reasonFor(suspect, obstacle, difference)};
  if (std::ranges::count(passedOver_, entry, &std::pair<double, PassedOver>::second) == 0)
    passedOver_.emplace_back(gain, std::move(entry));
}

bool Inquiry::isExplained(const Suspect& suspect) const {
  const Candidate& candidate = suspect.candidate();
  const auto isInside = [&](const Suspect& outer) { return covers(outer, suspect) && supersedes(outer, suspect); };
  const auto explains = [&](const Accepted& other) {
    if (std::holds_alternative<Tree>(suspect.evidence))
      return isCounted(other.suspect) || std::holds_alternative<Tree>(other.suspect.evidence);
    return other.finding.id == idOf(suspect) || (isInside(other.suspect) && !other.givesWayTo(suspect));
  };
  // What lies inside a lazy view that gained too little can gain no more.
  return std::ranges::any_of(accepted_, explains) ||
         (candidate.recipe.edit == Edit::Lazy && std::ranges::any_of(fruitless_, isInside));
}

NextCandidate Inquiry::next() {
  current_.reset();
  for (; !waiting_.empty() && !current_; waiting_.pop_back()) {
    // A lazy view comes before what it would skip, however the clock has ordered them.
    for (std::size_t moves = 0; moves < waiting_.size(); ++moves) {
      const auto outer =
          std::ranges::find_if(waiting_, [&](const Suspect& one) { return comesBefore(one, waiting_.back()); });
      if (outer == waiting_.end()) break;
      std::rotate(outer, outer + 1, waiting_.end());
    }
    Suspect& suspect = waiting_.back();
    const bool isNew = suspect.trials == 0;
    if (isNew && isExplained(suspect)) continue;
    if (isNew && suspect.candidate().treatable && suspect.rising.empty() && --proofsLeft_ < 0) {
      passOver(suspect, suspect.promise, Obstacle::NoTimeLeft);
    } else {
      current_ = std::move(suspect);
    }
  }
  if (!current_) return {.candidate = {.key = -1}};
  NextCandidate next{current_->candidate(), current_->candidate().treatable && !current_->tooSlowToTime};
  for (const Rebuilt& view : current_->along) next.along.push_back(view.candidate);
  for (const Serial step : current_->steps) next.steps.push_back(static_cast<std::int32_t>(step));
  return next;
}

bool Inquiry::isWorthTiming(const Counted& counted) const {
  if (point() == nullptr || !current_ || counted.difference != Difference::None) return false;
  const std::vector<Visit> visits = spreadOverFrame(actions().visitsIn(action_, *point()));
  SavingsReplay replay(document_->analysis.schedule(), visits);
  return !savesTooLittle(replay, *current_, gainInWork(replay, *current_, counted.work));
}

std::string Inquiry::conclude(const Proof& proof) {
  if (point() == nullptr || !current_) return {};
  const Profile& profile = document_->profile;
  Suspect suspect = *std::exchange(current_, std::nullopt);
  const std::vector<Visit> visits = spreadOverFrame(actions().visitsIn(action_, *point()));
  SavingsReplay replay(document_->analysis.schedule(), visits);
  if (proof.difference != Difference::None) {
    passOver(suspect, replay.gain(suspect.bound), Obstacle::Differs, proof.difference);
    return {};
  }
  leaveOut(suspect, proof.unwritten);
  addTrial(suspect, proof);
  std::erase_if(accepted_, [&](const Accepted& earlier) { return earlier.finding.id == idOf(suspect); });
  const std::optional<double> workGain = gainInWork(replay, suspect, proof.work);
  const Assessment assessment = assess(replay, suspect, workGain);
  if (assessment.isUnsteady) {
    const auto comesLast = [](const Suspect& one) { return priorityOf(one, one.promise).first == 0; };
    waiting_.insert(std::ranges::find_if_not(waiting_, comesLast), suspect);
  }
  if (!assessment.isShown) {
    const bool gainsEnough = isWorthReporting(suspect, assessment.gain, replay.mean(), assessment.threadShare);
    if (!assessment.isUnsteady)
      passOver(suspect, assessment.gain, gainsEnough ? Obstacle::Unsteady : Obstacle::GainsLittle);
    if (!assessment.isUnsteady && !gainsEnough && suspect.candidate().recipe.edit == Edit::Lazy)
      fruitless_.push_back(std::move(suspect));
    return {};
  }

  StoredFinding finding{.id = idOf(suspect),
                        .kind = std::string(kindOf(suspect)),
                        .point = point_,
                        .function = suspect.candidate().function,
                        .gain = assessment.gain,
                        .margin = assessment.margin,
                        .beforeMs = toMs(replay.mean()),
                        .proven = assessment.proven,
                        .once = point()->origin == PointOrigin::StartUp,
                        .recipe = suspect.candidate().recipe,
                        .patchState = proof.located.isMechanical ? PatchState::Waiting : PatchState::None,
                        .compared = assessment.proven,
                        .savedWork = workSavedIn(profile, proof.work) * suspect.reach};
  if (const Action* action = actions().find(action_)) {
    const std::vector<Visit> ofAction = spreadOverFrame(action->visits);
    SavingsReplay whole(document_->analysis.schedule(), ofAction);
    finding.action = action_;
    finding.actionMs = toMs(whole.mean());
    finding.actionGain = std::max(0.0, whole.gain(assessment.savings));
    finding.once = isStartUp(*action);
    finding.isStray = action->visits.size() == 1 && profile.tasks[action->visits.front().first].kind != TaskKind::Input;
  }
  for (const Rebuilt& view : suspect.along) finding.along.push_back(view.candidate.recipe);
  place(finding, profile, proof.located);
  word(finding, suspect, proof.located, assessment.threadShare);
  const bool gainsToday =
      !endsCrash(finding) && isWorthReporting(suspect, finding.gain, replay.mean(), assessment.threadShare);
  offerForGrowth(document_->profile, suspect.rising, gainsToday, finding);
  const bool isUnwritable = proof.located.file.empty() ? suspect.candidate().isIndirect : !proof.located.isMechanical;
  accepted_.push_back({std::move(suspect), finding, isUnwritable});
  publish();
  return finding.id;
}

/// Findings of an earlier inspection stay in view until they are made again, or until this one ends.
void Inquiry::publish() {
  std::vector<StoredFinding>& all = document_->profile.findings;
  for (Accepted& one : accepted_) {
    one.finding.overlaps.clear();
    for (const Accepted& other : accepted_) {
      const bool overlaps = covers(one.suspect, other.suspect) || covers(other.suspect, one.suspect);
      if (overlaps && ranksBefore(other.finding, one.finding)) one.finding.overlaps.push_back(other.finding.id);
    }
    std::erase_if(all, [&](const StoredFinding& old) { return isOwn(old) && old.id == one.finding.id; });
    all.push_back(one.finding);
  }
}

void Inquiry::preferWritten() {
  std::vector<std::string> outdone;
  for (const Accepted& outer : accepted_) {
    double gain = 0;
    for (const Accepted& inner : accepted_) {
      const bool isInside = isWithin(inner.suspect.candidate(), outer.suspect.candidate());
      if (isInside && outer.givesWayTo(inner.suspect) && !inner.isUnwritable) gain += inner.finding.gain;
    }
    if (gain < limit::kMostOfView * outer.finding.gain || gain == 0) continue;
    outdone.push_back(outer.finding.id);
    passOver(outer.suspect, outer.finding.gain,
             changesApp(outer.finding.recipe) ? Obstacle::ChangesApp : Obstacle::Unwritable);
  }
  std::erase_if(accepted_, [&](const Accepted& one) { return std::ranges::count(outdone, one.finding.id) > 0; });
}

void Inquiry::finish(std::int32_t steps, const std::string& obstacle) {
  Profile& profile = document_->profile;
  if (point() == nullptr) return;
  // What was found while the steps were still kept remains true of them.
  const bool wasInspected = std::ranges::any_of(
      profile.inspections, [&](const Inspection& old) { return isOwn(old) && old.obstacle.empty(); });
  if (wasInspected && !obstacle.empty()) return;
  preferWritten();
  std::erase_if(profile.findings, [&](const StoredFinding& old) { return isOwn(old); });
  std::erase_if(profile.inspections, [&](const Inspection& old) { return isOwn(old); });
  Inspection& inspection = profile.inspections.emplace_back(Inspection{point_, steps, obstacle, {}, action_});
  sortStably(passedOver_, std::greater{}, &std::pair<double, PassedOver>::first);
  for (const auto& [gain, entry] : passedOver_) {
    const auto alike = std::ranges::count(inspection.passedOver, entry.reason, &PassedOver::reason);
    if (std::ssize(inspection.passedOver) < limit::kMaxPassedOver && alike < limit::kMaxWithOneReason)
      inspection.passedOver.push_back(entry);
  }
  publish();
}

void setPatch(Profile& profile, std::string_view id, const Patched& patched) {
  for (StoredFinding& finding : profile.findings) {
    if (finding.id != id) continue;
    if (!patched.located.file.empty()) place(finding, profile, patched.located);
    finding.patch = patched.patch;
    finding.patchNote = noteOn(patched.trouble);
    finding.patchState = patched.trouble == PatchTrouble::None ? PatchState::Compiled : PatchState::Unchecked;
    if (patched.patch.empty()) finding.patchState = PatchState::None;
  }
}

}  // namespace impact
