#pragma once

#include <deque>

#include "formats/common/reader.hpp"

namespace impact {

/// Stacks in order, each with a weight, kept until it is known what the weights and frames mean.
class StackSamples {
 public:
  explicit StackSamples(Builder& builder) : builder_(&builder) {}

  void add(std::span<const std::uint32_t> frames);
  /// The first `keep` frames of the latest stack, and then `added`.
  void change(std::size_t keep, std::span<const std::uint32_t> added);
  [[nodiscard]] std::size_t size() const { return changes_.size(); }

  /// One for each stack.
  std::deque<double> weights;
  [[nodiscard]] double total() const;

  /// Lays the stacks end to end from `start`, as a new thread. A frame is an index into `names`, or
  /// if there are none, a name's id.
  Work build(std::string thread, std::span<const NameId> names, double nanosecondsPerWeight, double start = 0);

 private:
  struct Change {
    std::uint32_t keep;
    std::uint32_t added;
  };

  Builder* builder_;
  std::deque<Change> changes_;
  std::deque<std::uint32_t> added_;
  std::vector<std::uint32_t> latest_;
};

/// Makes the profile one of counts, as finely as `total` of them allow. Returns the length of one.
double weighInCounts(Builder& builder, double total);

}  // namespace impact
