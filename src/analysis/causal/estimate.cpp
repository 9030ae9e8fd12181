#include "analysis/causal/estimate.hpp"

#include <cmath>
#include <functional>

#include "base/sort.hpp"
#include "base/statistics.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

constexpr std::array kStepParts{&StepTimes::elm, &StepTimes::diff, &StepTimes::patch, &StepTimes::layout};

/// In one round of several the JIT has often not finished, or the machine was busy. That adds time to both sides, which
/// would make the saving look a smaller share.
std::vector<TimedPair> withoutSlowestRound(std::span<const TimedPair> pairs) {
  std::map<std::int32_t, WholeSums> rounds;
  for (const auto& [round, step, control, treated] : pairs)
    rounds[round].add(control.elm + control.diff + treated.elm + treated.diff);
  std::vector<TimedPair> rest(pairs.begin(), pairs.end());
  if (rounds.size() < limit::kRoundsToDropOne) return rest;
  const auto meanOf = [](const auto& round) { return round.second.whole / static_cast<double>(round.second.count); };
  std::erase_if(rest, [slowest = std::ranges::max_element(rounds, {}, meanOf)->first](const TimedPair& pair) {
    return pair.round == slowest;
  });
  return rest;
}

std::vector<TimedPair> withoutPauses(std::span<const TimedPair> pairs) {
  std::vector<TimedPair> steady(pairs.begin(), pairs.end());
  std::map<std::int32_t, std::vector<TimedPair*>> bySteps;
  for (TimedPair& pair : steady) bySteps[pair.step].push_back(&pair);
  for (auto& [step, runs] : bySteps) {
    for (const auto side : {&TimedPair::control, &TimedPair::treated}) {
      for (const auto part : kStepParts) {
        sortStably(runs, {}, [&](const TimedPair* pair) { return pair->*side.*part; });
        const double longest = limit::kLongestRun * runs[runs.size() / 2]->*side.*part;
        for (TimedPair* pair : runs) pair->*side.*part = std::min(pair->*side.*part, longest);
      }
    }
  }
  return steady;
}

/// A saving counts as a share of its own control run, since the machine and the JIT are not as they were during the
/// recording. The diff has a share of its own: run over and over on one tree, it is much quicker than in
/// the app, and would make the view look like more of the draw than it is. Elm runs lazy views while it patches, so
/// where patches are timed all three have one share. Of rendering, only the layout can be timed. The rest is painting.
Savings sharesOf(SavingsReplay& replay, std::span<const TimedPair> pairs, double reach, Painting painting) {
  std::map<StepClass, std::array<StepTimes, 2>> sums;
  for (const TimedPair& pair : pairs) {
    const auto steps = classOf(replay.profile(), static_cast<Serial>(pair.step));
    if (!steps) continue;
    for (const auto part : kStepParts) {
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
    ByPart& shares = savings.shares[steps];
    shares = {.elm = share(control.elm, treated.elm), .diff = share(control.diff, treated.diff)};
    if (control.patch > 0) {
      // Such a treatment rewrites the finished tree, which the real fix has no need to.
      const double elm = std::min(treated.elm + treated.diff, control.elm + control.diff);
      const double script = share(control.elm + control.diff + control.patch, elm + treated.patch);
      shares = {.elm = script, .patch = script};
    }
    const Time layout = fromMs(control.layout / static_cast<double>(pairs.size()));
    const Time render = layout > 0 ? replay.workSaved({.shares = {{steps, {.render = 1}}}}) : 0;
    const bool isSkipped = painting == Painting::Skipped;
    const double paint = isSkipped ? limit::kPaintThatIsSkipped : limit::kPaintThatShrinks;
    const double shrinks = std::lerp(std::min(1.0, ratio(layout, render)), 1.0, paint);
    shares.render = shrinks * share(control.layout, treated.layout);
    if (isSkipped) savings.ofBrowserDelay = std::max(savings.ofBrowserDelay, shares.render);
  }
  return savings;
}

/// Its margin is left to the caller.
Estimate estimateBy(SavingsReplay& replay, std::span<const TimedPair> pairs,
                    const std::function<Savings(std::span<const TimedPair>)>& savingsOf) {
  const std::vector<TimedPair> steady = withoutPauses(withoutSlowestRound(pairs));
  std::map<std::int32_t, std::vector<TimedPair>> byRound;
  for (const TimedPair& pair : steady) byRound[pair.round].push_back(pair);
  RatioSums gains;
  WholeSums rounds;
  for (const auto& [round, own] : byRound) {
    gains.add(replay.gain(savingsOf(own)), 1);
    rounds.add(1);
  }
  Estimate estimate{.savings = savingsOf(steady), .noise = ratioMargin(gains, rounds).value_or(1)};
  estimate.gain = replay.gain(estimate.savings);
  return estimate;
}

}  // namespace

Estimate estimateGain(SavingsReplay& replay, std::span<const TimedPair> pairs, const Merging& merging) {
  Estimate estimate = estimateBy(replay, pairs, [&](std::span<const TimedPair> some) {
    double control = 0;
    double treated = 0;
    for (const TimedPair& pair : some) {
      control += pair.control.elm + pair.control.diff;
      treated += pair.treated.elm + pair.treated.diff;
    }
    Savings savings = merging.whole;
    for (auto& [task, time] : savings.fromTasks)
      time = scaled(time, control > 0 ? 1 - (merging.left * treated / control) : 0);
    return savings;
  });
  estimate.margin = std::hypot(estimate.noise, limit::kUnlikeTheApp, limit::kBurstSpread * estimate.gain);
  return estimate;
}

Estimate estimateGain(SavingsReplay& replay, std::span<const TimedPair> pairs, double reach, Painting painting) {
  Estimate estimate = estimateBy(
      replay, pairs, [&](std::span<const TimedPair> some) { return sharesOf(replay, some, reach, painting); });
  // A third of that margin goes with how much of a visit the timed steps are.
  Savings everything = estimate.savings;
  for (auto& [steps, shares] : everything.shares) shares = {.elm = 1, .patch = 1};
  estimate.margin = std::hypot(estimate.noise, reach * limit::kUnlikeTheApp * (2 + replay.gain(everything)) / 3);
  return estimate;
}

}  // namespace impact
