#pragma once

#include <span>
#include <string>
#include <vector>

#include "protocol/play.hpp"

namespace impact {

/// What one build did with a tape, input by input.
class WorkLog {
 public:
  struct Share {
    std::int32_t function;
    /// In units of `kStep`.
    std::int64_t work;
  };

  struct Input : PlayedInput {
    std::vector<Share> shares;
  };

  /// `counts` has a row for each function that did any work: its number, and then a count of each `WorkKind`.
  void add(PlayedInput input, std::span<const double> counts);
  [[nodiscard]] const std::vector<Input>& inputs() const { return inputs_; }

 private:
  std::vector<Input> inputs_;
};

/// One kind of click, key or load, named as in a profile, with all the inputs that it caused.
struct PlayedAction {
  std::string name;
  std::int64_t visits = 0;
  /// Indices into the log, in order.
  std::vector<std::size_t> inputs;
  /// The same, for each visit apart.
  std::vector<std::vector<std::size_t>> doings;
};

/// In the order that they were first done. They follow from the tape and the code alone, and from no clock.
std::vector<PlayedAction> actionsOf(std::span<const WorkLog::Input> inputs);

}  // namespace impact
