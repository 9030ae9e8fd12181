#pragma once

#include "formats/common/stack_samples.hpp"

namespace impact {

inline constexpr std::uint32_t kNoNode = UINT32_MAX;

/// Follows the stack from one sample's node to the next, looking only at the frames that change.
class StackPath {
 public:
  StackPath(std::span<const std::uint32_t> parents, std::span<const NameId> names)
      : parents_(parents), names_(names), places_(parents.size(), kNoNode) {}

  /// Returns false if the parents go round in a circle.
  bool moveTo(std::uint32_t node, StackSamples& samples) {
    climbed_.clear();
    for (; node != kNoNode && places_[node] == kNoNode; node = parents_[node]) {
      if (climbed_.size() > parents_.size()) return false;
      climbed_.push_back(node);
    }
    for (; !nodes_.empty() && nodes_.back() != node; nodes_.pop_back()) places_[nodes_.back()] = kNoNode;
    const std::uint32_t keep = node == kNoNode ? 0 : places_[node];
    frames_.clear();
    for (; !climbed_.empty(); climbed_.pop_back()) {
      const std::uint32_t next = nodes_.emplace_back(climbed_.back());
      if (names_[next] != NameId::None) frames_.push_back(static_cast<std::uint32_t>(names_[next]));
      places_[next] = keep + static_cast<std::uint32_t>(frames_.size());
    }
    samples.change(keep, frames_);
    return true;
  }

 private:
  std::span<const std::uint32_t> parents_;
  std::span<const NameId> names_;
  /// For each node on the path, how many frames the stack has up to it.
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> nodes_;
  std::vector<std::uint32_t> climbed_;
  std::vector<std::uint32_t> frames_;
};

}  // namespace impact
