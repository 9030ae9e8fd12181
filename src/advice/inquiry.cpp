#include "advice/inquiry.hpp"

#include <cmath>
#include <set>

#include "advice/finding_wording.hpp"
#include "advice/trials.hpp"

namespace impact {
namespace {

constexpr std::size_t kMaxSuspects = 8;
/// Less than this is not worth a change to the code.
constexpr double kLeastGain = 0.05;
/// A cache adds state, which must be kept right ever after.
constexpr double kLeastGainOfCache = 0.15;
constexpr Time kLeastSaving = kMillisecond;
/// An idle Msg keeps nobody waiting, so it counts by the share of the thread that it takes, or if its draw is most of
/// its cost.
constexpr double kLeastThreadShare = 0.05;
constexpr double kLeastGainOfRare = 0.3;
/// A fix whose timings leave a wider margin than this is timed again, once the other suspects have had their turn.
constexpr double kWideMargin = 0.08;
constexpr int kMaxTrials = 3;
/// What the timings cannot show: a program that is really mended also collects garbage and warms up differently.
constexpr double kReplayMargin = 0.05;

double threadShareOf(SavingsReplay& replay, const Savings& savings) {
  const std::span<const Visit> visits = replay.visits();
  if (visits.size() < 2) return 0;
  const Time period = (visits.back().begin.time - visits.front().begin.time) / (std::ssize(visits) - 1);
  return std::min(1.0, ratio(replay.workSaved(savings), period));
}

bool needsCache(const Suspect& suspect) {
  return std::holds_alternative<Repeat>(suspect.evidence) && suspect.subject().recipe.edit == Edit::None;
}

bool isWorthReporting(const Suspect& suspect, double gain, Time before, double threadShare) {
  if (std::holds_alternative<Idle>(suspect.evidence))
    return threadShare >= kLeastThreadShare || (gain >= kLeastGainOfRare && scaled(before, gain) >= kLeastSaving);
  return gain >= (needsCache(suspect) ? kLeastGainOfCache : kLeastGain) && scaled(before, gain) >= kLeastSaving;
}

bool isCounted(const Suspect& suspect) {
  return std::holds_alternative<Shift>(suspect.evidence) || std::holds_alternative<Sheets>(suspect.evidence);
}

struct Ruling {
  bool proven = false;
  double gain = 0;
  double margin = 0;
  double threadShare = 0;
  bool isShown = false;
  /// Whether it must be timed again.
  bool isUnsteady = false;
};

Ruling ruleOnBound(SavingsReplay& replay, const Suspect& suspect) {
  Ruling ruling{.gain = replay.gain(suspect.bound), .threadShare = threadShareOf(replay, suspect.bound)};
  ruling.isShown = isWorthReporting(suspect, ruling.gain, replay.mean(), ruling.threadShare);
  return ruling;
}

Ruling ruleOn(SavingsReplay& replay, const Profile& profile, const Suspect& suspect) {
  if (suspect.pairs.empty()) return ruleOnBound(replay, suspect);
  const Savings savings = savingsOf(replay, profile, suspect);
  Ruling ruling{true, replay.gain(savings), marginOf(replay, profile, suspect), threadShareOf(replay, savings)};
  const auto isWorth = [&](double gain) { return isWorthReporting(suspect, gain, replay.mean(), ruling.threadShare); };
  ruling.isUnsteady =
      suspect.trials < kMaxTrials && ruling.margin > kWideMargin && isWorth(ruling.gain + ruling.margin);
  // Sheets and moved rows are counted, so only the size of their gain is in doubt, and the interval says by how much.
  const bool isClear =
      ruling.gain < kLeastGain || ruling.gain > ruling.margin || (isCounted(suspect) && !ruling.isUnsteady);
  ruling.isShown = isWorth(ruling.gain) && isClear;
  if (ruling.isShown || ruling.isUnsteady || !std::holds_alternative<Sheets>(suspect.evidence)) return ruling;
  // So many sheets slow down every later change of style too, which the timed steps leave out.
  ruling.isShown = true;
  return ruling.gain > 0 ? ruling : ruleOnBound(replay, suspect);
}

bool isNeverUsed(const Suspect& suspect) {
  const auto* unused = std::get_if<Unused>(&suspect.evidence);
  return unused != nullptr && unused->used == 0;
}

/// Whether the fix for `outer` leaves nothing worth saying about a waste that lies within it.
bool supersedes(const Suspect& outer, const Suspect& inner) {
  constexpr double kMostDraws = 0.5;
  if (std::holds_alternative<Idle>(outer.evidence) && outer.reach > kMostDraws) return true;
  return isNeverUsed(outer) || (outer.isRedone && (inner.isRedone || needsCache(inner)));
}

/// An idle Msg explains all that its draws redo, and a value that nothing uses all that goes into it. A large DOM is
/// blamed only if nothing else is.
double priorityOf(const Suspect& suspect, double gain) {
  if (std::holds_alternative<Idle>(suspect.evidence)) return 3;
  if (std::holds_alternative<Tree>(suspect.evidence)) return 0;
  return isNeverUsed(suspect) ? 1 + gain : gain;
}

/// Where the source could not be read, the holder's own line is the nearest that is known.
void place(StoredFinding& finding, const Profile& profile, const Located& located) {
  const std::string& source = profile.names[profile.names.find(finding.recipe.holder).value_or(NameId::None)].source;
  const std::size_t colon = source.rfind(':');
  finding.file = located.file;
  finding.line = located.line;
  finding.patch = located.patch;
  if (!located.file.empty() || colon == std::string::npos) return;
  finding.file = source.substr(0, colon);
  for (const char digit : source.substr(colon + 1)) finding.line = (10 * finding.line) + (digit - '0');
}

bool ranksBefore(const StoredFinding& a, const StoredFinding& b) {
  return std::pair(a.once, -a.gain * a.beforeMs) < std::pair(b.once, -b.gain * b.beforeMs);
}

}  // namespace

void Inquiry::judge(const Evidence& evidence) {
  if (point() == nullptr) return;
  SavingsReplay replay(document_->analysis.schedule(), *point());
  const Case given{document_->profile, *point(), evidence, replay};
  Suspects all;
  std::vector<std::pair<double, std::size_t>> order;
  for (const auto rule : kRules) {
    for (Suspect& suspect : rule(given)) {
      const double gain = replay.gain(suspect.bound);
      if (!isWorthReporting(suspect, gain, replay.mean(), threadShareOf(replay, suspect.bound))) continue;
      order.emplace_back(-priorityOf(suspect, gain), all.size());
      all.push_back(std::move(suspect));
    }
  }
  std::ranges::sort(order);
  order.resize(std::min(order.size(), kMaxSuspects));
  for (const auto& [priority, index] : order | std::views::reverse) waiting_.push_back(std::move(all[index]));
}

bool Inquiry::isExplained(const Suspect& suspect) const {
  return std::ranges::any_of(convicted_, [&](const Convicted& other) {
    if (std::holds_alternative<Tree>(suspect.evidence)) return isCounted(other.suspect);
    return other.finding.id == idOf(suspect) ||
           (isWithin(suspect.subject(), other.suspect.subject()) && supersedes(other.suspect, suspect));
  });
}

Charge Inquiry::next() {
  current_.reset();
  for (; !waiting_.empty() && !current_; waiting_.pop_back()) {
    if (waiting_.back().trials > 0 || !isExplained(waiting_.back())) current_ = std::move(waiting_.back());
  }
  if (!current_) return {.subject = {.key = -1}};
  return {current_->subject(), current_->subject().treatable && !current_->tooSlowToTime};
}

std::string Inquiry::conclude(const Proof& proof) {
  if (point() == nullptr || !current_) return {};
  const Profile& profile = document_->profile;
  Suspect suspect = *std::exchange(current_, std::nullopt);
  SavingsReplay replay(document_->analysis.schedule(), *point());
  addTrial(suspect, proof);
  std::erase_if(convicted_, [&](const Convicted& earlier) { return earlier.finding.id == idOf(suspect); });
  const Ruling ruling = ruleOn(replay, profile, suspect);
  if (ruling.isUnsteady) {
    const auto isTree = [](const Suspect& one) { return std::holds_alternative<Tree>(one.evidence); };
    waiting_.insert(std::ranges::find_if_not(waiting_, isTree), suspect);
  }
  if (!ruling.isShown) return {};

  StoredFinding finding{.id = idOf(suspect),
                        .kind = std::string(kindOf(suspect)),
                        .point = point_,
                        .function = suspect.subject().function,
                        .gain = ruling.gain,
                        .margin = ruling.proven ? std::hypot(ruling.margin, kReplayMargin) : 0,
                        .beforeMs = toMs(replay.mean()),
                        .proven = ruling.proven,
                        .once = point()->origin == PointOrigin::StartUp,
                        .recipe = suspect.subject().recipe};
  place(finding, profile, proof.located);
  word(finding, suspect, proof.located.inputs, ruling.threadShare);
  convicted_.push_back({std::move(suspect), finding});
  publish();
  return finding.id;
}

/// Findings of an earlier inspection stay in view until they are made again, or until this one ends.
void Inquiry::publish() {
  std::vector<StoredFinding>& all = document_->profile.findings;
  for (Convicted& one : convicted_) {
    one.finding.overlaps.clear();
    for (const Convicted& other : convicted_) {
      const bool overlaps = isWithin(one.suspect.subject(), other.suspect.subject()) ||
                            isWithin(other.suspect.subject(), one.suspect.subject());
      if (overlaps && ranksBefore(other.finding, one.finding)) one.finding.overlaps.push_back(other.finding.id);
    }
    std::erase_if(all, [&](const StoredFinding& old) { return old.point == point_ && old.id == one.finding.id; });
    all.push_back(one.finding);
  }
}

void Inquiry::finish(std::int32_t steps, const std::string& obstacle) {
  Profile& profile = document_->profile;
  if (point() == nullptr) return;
  // What was found while the steps were still kept remains true of them.
  const bool wasInspected = std::ranges::any_of(
      profile.inspections, [&](const Inspection& old) { return old.point == point_ && old.obstacle.empty(); });
  if (wasInspected && !obstacle.empty()) return;
  std::erase_if(profile.findings, [&](const StoredFinding& old) { return old.point == point_; });
  std::erase_if(profile.inspections, [&](const Inspection& old) { return old.point == point_; });
  profile.inspections.push_back({point_, steps, obstacle});
  publish();
}

std::vector<const StoredFinding*> rankedFindings(const Profile& profile, std::string_view point) {
  std::vector<const StoredFinding*> ranked;
  for (const StoredFinding& finding : profile.findings) {
    if (point.empty() || finding.point == point) ranked.push_back(&finding);
  }
  std::ranges::stable_sort(ranked, [](const StoredFinding* a, const StoredFinding* b) { return ranksBefore(*a, *b); });
  std::set<std::string_view> seen;
  std::erase_if(ranked, [&](const StoredFinding* finding) { return !seen.insert(finding->id).second; });
  return ranked;
}

}  // namespace impact
