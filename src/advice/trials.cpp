#include "advice/trials.hpp"

#include <cmath>

#include "base/statistics.hpp"

namespace impact {
namespace {

constexpr std::array kParts{&StepTimes::elm, &StepTimes::patch, &StepTimes::layout};
/// A run that takes longer than this many times its median has paid for the garbage of the others.
constexpr double kLongestRun = 1.5;
/// Rows that only move must still be painted. The figure is fitted to the keyed lists of the `findings` benchmark.
constexpr double kPaintThatShrinks = 0.3;

std::vector<TimedPair> withoutPauses(const std::vector<TimedPair>& pairs) {
  std::vector<TimedPair> steady = pairs;
  for (TimedPair& pair : steady) {
    for (const auto side : {&TimedPair::control, &TimedPair::treated}) {
      for (const auto part : kParts) {
        std::vector<double> runs;
        for (const TimedPair& other : pairs) {
          if (other.step == pair.step) runs.push_back(other.*side.*part);
        }
        std::ranges::sort(runs);
        pair.*side.*part = std::min(pair.*side.*part, kLongestRun * runs[runs.size() / 2]);
      }
    }
  }
  return steady;
}

/// A saving counts as a share of its own control run, since the machine and the JIT are not as they were during the
/// recording. Elm runs lazy views while it patches, so where patches are timed the two have one share. Of rendering,
/// only the layout can be timed. The rest is painting.
Savings sharesOf(SavingsReplay& replay, const Profile& profile, const std::vector<TimedPair>& pairs, double reach) {
  std::map<StepClass, std::array<StepTimes, 2>> sums;
  for (const TimedPair& pair : pairs) {
    const auto steps = classOf(profile, static_cast<Serial>(pair.step));
    if (!steps) continue;
    for (const auto part : kParts) {
      sums[*steps][0].*part += pair.control.*part;
      sums[*steps][1].*part += pair.treated.*part;
    }
  }
  const auto share = [&](double control, double treated) {
    return control > 0 ? reach * (1 - (treated / control)) : 0;
  };
  Savings savings;
  for (const auto& [steps, sum] : sums) {
    const auto& [control, treated] = sum;
    // A treatment that changes the patches rewrites the finished tree, which the real fix has no need to.
    const double elm = control.patch > 0 ? std::min(treated.elm, control.elm) : treated.elm;
    const double script = share(control.elm + control.patch, elm + treated.patch);
    const Time layout = fromMs(control.layout / static_cast<double>(pairs.size()));
    const Time render = layout > 0 ? replay.workSaved({.shares = {{steps, {.render = 1}}}}) : 0;
    const double shrinks = std::lerp(std::min(1.0, ratio(layout, render)), 1.0, kPaintThatShrinks);
    savings.shares[steps] = {script, control.patch > 0 ? script : 0, shrinks * share(control.layout, treated.layout)};
  }
  return savings;
}

}  // namespace

void addTrial(Suspect& suspect, const Proof& proof) {
  const std::int32_t rounds = suspect.pairs.empty() ? 0 : suspect.pairs.back().round + 1;
  for (TimedPair pair : proof.pairs) {
    pair.round += rounds;
    suspect.pairs.push_back(pair);
  }
  ++suspect.trials;
}

Savings savingsOf(SavingsReplay& replay, const Profile& profile, const Suspect& suspect) {
  return sharesOf(replay, profile, withoutPauses(suspect.pairs), suspect.reach);
}

double marginOf(SavingsReplay& replay, const Profile& profile, const Suspect& suspect) {
  std::map<std::int32_t, std::vector<TimedPair>> byRound;
  for (const TimedPair& pair : withoutPauses(suspect.pairs)) byRound[pair.round].push_back(pair);
  RatioSums gains;
  WholeSums rounds;
  for (const auto& [round, pairs] : byRound) {
    gains.add(replay.gain(sharesOf(replay, profile, pairs, suspect.reach)), 1);
    rounds.add(1);
  }
  return ratioMargin(gains, rounds).value_or(1);
}

}  // namespace impact
