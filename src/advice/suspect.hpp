/// What the rules in `rules/` are given, and what they give.
#pragma once

#include <algorithm>
#include <variant>

#include "analysis/causal/estimate.hpp"
#include "analysis/totals/crashes.hpp"
#include "analysis/work/outlook.hpp"
#include "protocol/evidence.hpp"
#include "protocol/limits.hpp"

namespace impact {

/// The key of evidence that comes from the recording, and not from running steps again. The next four kinds do.
inline constexpr std::int32_t kNoCandidate = INT32_MAX;

/// A recursion that overflowed the stack `count` times, or that more data would make do so, and that goes through
/// `andThen` alone.
struct Overflow {
  Candidate candidate;
  std::int64_t count = 0;
};

/// Draws that events forced at once, and that another replaced before the browser could show them.
struct ForcedDraws {
  Candidate candidate;
  int unseen = 0;
  int draws = 0;
};

/// Many messages of one kind with no draw between them.
struct Unbatched {
  Candidate candidate;
  int most = 0;
};

struct ForcedLayout {
  Candidate candidate;
  /// In a visit, on average, and for laying out the whole page once.
  Time forced = 0;
  Time once = 0;
};

/// Why a candidate is no finding.
enum class Obstacle : std::uint8_t {
  None,
  Unsafe,
  TooManyInputs,
  TooManySheets,
  NeedsState,
  NoKey,
  CheaperThanLookUp,
  GainsLittle,
  Unsteady,
  Differs,
  NoTimeLeft,
  ReadsWhatChanges,
  Unwritable,
  ChangesApp,
};

/// Evidence that a rule takes for waste. It becomes a finding if its fix turns out to gain enough.
struct Suspect {
  std::variant<Rebuilt, LazyMiss, Shift, Repeat, Unused, Scan, Idle, Sheets, Tree, ForcedLayout, Eager, Reparse,
               BoxedChars, ForcedDraws, Unbatched, Overflow>
      evidence;
  /// The most that the fix could save. It orders the proofs, and is the gain of a fix that has no treatment.
  Savings bound;
  /// Whether the waste is that of doing again what the previous step did. Of several such in one place, the best will
  /// do.
  bool isRedone = false;
  /// The share of the steps in which the treatment would act, if it is timed only on those.
  double reach = 1;
  /// Whether the control run would hold up the page for too long to be timed.
  bool tooSlowToTime = false;
  /// A rule sets it for waste that it cannot advise a fix for. The reason is then reported, and nothing is timed.
  Obstacle obstacle = Obstacle::None;
  /// Those of all its trials so far, with their rounds numbered through.
  std::vector<TimedPair> pairs;
  int trials = 0;
  /// Further views that are made lazy with this one.
  std::vector<Rebuilt> along;
  /// What `bound` would gain of the point.
  double promise = 0;
  /// The function of it whose work or depth rises with the data, if any. It is then a finding whatever it gains today.
  std::string rising;
  /// See `NextCandidate`.
  std::vector<Serial> steps;
  std::optional<Merging> merging;

  [[nodiscard]] const Candidate& candidate() const {
    return std::visit([](const auto& one) -> const Candidate& { return one.candidate; }, evidence);
  }
};

/// One point under inspection.
struct RuleInput {
  const Profile& profile;
  const Point& point;
  const Evidence& evidence;
  SavingsReplay& replay;
  std::span<const Crash> crashes;

  /// These shares of the steps that are like the candidate's.
  [[nodiscard]] Savings saving(const Candidate& candidate, ByPart shares) const {
    Savings savings;
    if (const auto steps = classOf(profile, static_cast<Serial>(candidate.step))) savings.shares[*steps] = shares;
    return savings;
  }
  /// The candidate's own share of the time in Elm.
  [[nodiscard]] Savings saving(const Candidate& candidate) const { return saving(candidate, {.elm = candidate.share}); }
};

/// The one of a candidate's functions that `risingIn` names. Empty for none.
inline std::string risingOf(const Profile& profile, const Candidate& candidate) {
  for (const std::string& name : {candidate.recipe.holder, candidate.function, candidate.recipe.callee}) {
    if (risingWith(profile.growths, name) != nullptr) return name;
  }
  return {};
}

inline bool isWithin(const Candidate& inner, const Candidate& outer) {
  return std::ranges::count(inner.within, outer.key) > 0;
}

/// Whether `inner` lies within `outer`, and accounts for at least this part of it.
inline bool explains(const Candidate& inner, const Candidate& outer, double part) {
  return isWithin(inner, outer) && inner.share >= part * outer.share;
}

/// How many arguments `lazy` would need, and the most that the view's library has one for.
inline int lazyInputsOf(const Recipe& recipe) { return static_cast<int>(recipe.inputs.size()) + recipe.itemArguments; }
inline int mostLazyInputs(ViewLibrary library) {
  if (library == ViewLibrary::ElmUi) return limit::kMostLazyOfElmUi;
  return library == ViewLibrary::ElmCss ? limit::kMostLazyOfElmCss : limit::kMostLazyOfHtml;
}

/// Of a `lazy`.
inline bool changesApp(const Recipe& recipe) { return recipe.skipsFields || !recipe.group.empty(); }

/// What rules out a fix whatever it would gain.
inline Obstacle obstacleTo(const Candidate& candidate) {
  const Recipe& recipe = candidate.recipe;
  if (candidate.hazard != Hazard::None && !recipe.skipsFields) return Obstacle::Unsafe;
  const bool isTooWide = recipe.edit == Edit::Lazy && lazyInputsOf(recipe) > mostLazyInputs(recipe.library);
  return isTooWide ? Obstacle::TooManyInputs : Obstacle::None;
}

using Suspects = std::vector<Suspect>;

Suspects missingLazy(const RuleInput& given);
Suspects brokenLazy(const RuleInput& given);
Suspects missingKeyed(const RuleInput& given);
Suspects repeatedCall(const RuleInput& given);
Suspects unusedResult(const RuleInput& given);
Suspects quadratic(const RuleInput& given);
Suspects idleMessage(const RuleInput& given);
Suspects styleTags(const RuleInput& given);
Suspects forcedLayout(const RuleInput& given);
Suspects largeDom(const RuleInput& given);
Suspects eagerConstant(const RuleInput& given);
Suspects forcedDraw(const RuleInput& given);
Suspects unbatched(const RuleInput& given);
Suspects devOnly(const RuleInput& given);
Suspects stackOverflow(const RuleInput& given);

inline constexpr std::array kRules{idleMessage,   brokenLazy, missingLazy, missingKeyed, repeatedCall,
                                   unusedResult,  quadratic,  styleTags,   forcedLayout, largeDom,
                                   eagerConstant, forcedDraw, unbatched,   devOnly,      stackOverflow};

}  // namespace impact
