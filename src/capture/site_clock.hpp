#pragma once

#include <span>
#include <vector>

#include "profile/sites.hpp"

namespace impact {

/// Adds up each site's time in one task. A span names only a function, so a lambda's own time is known only here.
class SiteClock {
 public:
  /// `stack` stood for `length`. A site that is on it twice counts once.
  void add(std::span<const SiteId> stack, Time length) {
    if (stack.empty() || length <= 0) return;
    ++stamp_;
    for (const SiteId site : stack) {
      if (slots_.size() <= indexOf(site)) slots_.resize(indexOf(site) + 1);
      Slot& slot = slots_[indexOf(site)];
      if (slot.entry >= times_.size() || times_[slot.entry].site != site) {
        slot.entry = times_.size();
        times_.push_back({site});
      }
      if (std::exchange(slot.stamp, stamp_) != stamp_) times_[slot.entry].total += length;
    }
    times_[slots_[indexOf(stack.back())].entry].self += length;
  }

  std::vector<SiteTime> take() { return std::exchange(times_, {}); }

 private:
  struct Slot {
    std::size_t entry = 0;
    std::uint64_t stamp = 0;
  };

  std::vector<SiteTime> times_;
  std::vector<Slot> slots_;
  std::uint64_t stamp_ = 0;
};

}  // namespace impact
