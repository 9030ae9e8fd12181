/// What the rules in `rules/` are given, and what they give.
#pragma once

#include <algorithm>
#include <variant>

#include "analysis/causal/savings.hpp"
#include "protocol/evidence.hpp"

namespace impact {

/// The one kind of evidence that comes from the recording, and not from running steps again.
struct ForcedLayout {
  Subject subject;
  /// In a visit, on average, and for laying out the whole page once.
  Time forced = 0;
  Time once = 0;
};

/// Evidence that a rule takes for waste. It becomes a finding if its fix turns out to gain enough.
struct Suspect {
  std::variant<Rebuilt, LazyMiss, Shift, Repeat, Unused, Scan, Idle, Sheets, Tree, ForcedLayout> evidence;
  /// The most that the fix could save. It orders the proofs, and is the gain of a fix that has no treatment.
  Savings bound;
  /// Whether the waste is that of doing again what the previous step did. Of several such in one place, the best will
  /// do.
  bool isRedone = false;
  /// The share of the steps in which the treatment would act, if it is timed only on those.
  double reach = 1;
  /// Whether the control run would hold up the page for too long to be timed.
  bool tooSlowToTime = false;
  /// Those of all its trials so far, with their rounds numbered through.
  std::vector<TimedPair> pairs;
  int trials = 0;

  [[nodiscard]] const Subject& subject() const {
    return std::visit([](const auto& one) -> const Subject& { return one.subject; }, evidence);
  }
};

/// One point under inspection.
struct Case {
  const Profile& profile;
  const Point& point;
  const Evidence& evidence;
  SavingsReplay& replay;

  /// These shares of the steps that are like the subject's.
  [[nodiscard]] Savings saving(const Subject& subject, ByPart shares) const {
    Savings savings;
    if (const auto steps = classOf(profile, static_cast<Serial>(subject.step))) savings.shares[*steps] = shares;
    return savings;
  }
  /// The subject's own share of the time in Elm.
  [[nodiscard]] Savings saving(const Subject& subject) const { return saving(subject, {.elm = subject.share}); }
};

inline bool isWithin(const Subject& inner, const Subject& outer) {
  return std::ranges::count(inner.within, outer.key) > 0;
}

/// Whether `inner` lies within `outer`, and accounts for at least this part of it.
inline bool explains(const Subject& inner, const Subject& outer, double part) {
  return isWithin(inner, outer) && inner.share >= part * outer.share;
}

using Suspects = std::vector<Suspect>;

Suspects missingLazy(const Case& given);
Suspects brokenLazy(const Case& given);
Suspects missingKeyed(const Case& given);
Suspects repeatedCall(const Case& given);
Suspects unusedResult(const Case& given);
Suspects quadratic(const Case& given);
Suspects idleMessage(const Case& given);
Suspects styleTags(const Case& given);
Suspects forcedLayout(const Case& given);
Suspects largeDom(const Case& given);

inline constexpr std::array kRules{idleMessage,  brokenLazy, missingLazy, missingKeyed, repeatedCall,
                                   unusedResult, quadratic,  styleTags,   forcedLayout, largeDom};

}  // namespace impact
