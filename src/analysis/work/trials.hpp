#pragma once

#include "analysis/work/work_log.hpp"

namespace impact {

/// One counted playing of a tape on some of its data.
struct Playing {
  /// A definition that was on the stack several times over, and the stack's words when it was so most often.
  struct Depth {
    std::int32_t definition;
    double levels;
    double words;
  };

  /// Of each list. An item stays whole, so a list has this share of its length, rounded.
  std::vector<double> shares;
  WorkLog log;
  /// For each input.
  std::vector<std::vector<Depth>> depths;
  std::vector<double> nodes;

  /// Whether an input did what it does on all the data. With less data there may be fewer replies, timers and frames.
  [[nodiscard]] bool follows(const Playing& whole, std::size_t at) const;
};

/// Chooses how to play a tape, one trial after another, and keeps what each gave: first on all the data, then with
/// half of each list in turn, then with less and less of all lists, and last without counting, for the time.
class Trials {
 public:
  explicit Trials(GrowthSetup given) : setup(std::move(given)) {}

  /// Ends the trial before it.
  Trial next();
  /// For each input of the trial. `depths` has three numbers for each `Depth`.
  void add(const PlayedInput& input, std::span<const double> counts, std::span<const double> depths, double nodes);

  GrowthSetup setup;
  /// The first is on all the data.
  std::vector<Playing> sizes;
  /// One for each list, unless there is only one.
  std::vector<Playing> halves;
  /// Each input's least time in any trial: as it comes, and with warm code.
  std::vector<double> times;
  std::vector<double> warmTimes;

 private:
  /// Whether the app goes another way with less of a list, as it would with half of the weekdays.
  [[nodiscard]] bool isFixed(std::size_t place) const;

  Playing* current_ = nullptr;
  std::size_t timedTrials_ = 0;
  std::size_t timedInputs_ = 0;
};

}  // namespace impact
