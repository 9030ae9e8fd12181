/// The one way from paired timings to a gain, for findings and for Verify.
#pragma once

#include "analysis/causal/savings.hpp"
#include "protocol/evidence.hpp"
#include "protocol/limits.hpp"

namespace impact {

struct Estimate {
  Savings savings;
  double gain = 0;
  /// Half the width of the 95% interval, from how the rounds differ. `margin` adds what a copy cannot show.
  double noise = 0;
  double margin = 0;
};

/// Painting cannot be timed. Some of it shrinks as layout does, and most does where the browser skips whole elements.
enum class Painting : std::uint8_t { Shrinks, Skipped };

/// Takes the share of each step that the treatment saved out of the recorded steps of its class, and replays those.
/// Only the part `reach` of the saving counts: 0.5 for a function that was made free and is asked about at twice its
/// speed, or for a treatment that was timed where it acts and would act in half of the steps.
Estimate estimateGain(SavingsReplay& replay, std::span<const TimedPair> pairs, double reach,
                      Painting painting = Painting::Shrinks);

/// A fix that makes one step of many. `whole` is all that those took in their tasks. Each timed run of the fix stands
/// for the share `left` of the runs without it: 0.1 if one merged draw was timed against one of the ten that it
/// replaces.
struct Merging {
  Savings whole;
  double left = 1;
};

Estimate estimateGain(SavingsReplay& replay, std::span<const TimedPair> pairs, const Merging& merging);

}  // namespace impact
