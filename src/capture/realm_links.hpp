#pragma once

#include <deque>
#include <map>

#include "profile/profile.hpp"

namespace impact {

/// What the decoders of one profile's realms share.
struct RealmLinks {
  struct Post {
    Serial serial;
    Time wall;
  };

  std::map<Site::Identity, SiteId> sites;
  std::int32_t lastSerial = 0;
  /// The latest messages between realms, by their tickets.
  std::map<std::int32_t, Post> posts;
  std::deque<std::int32_t> tickets;

  void addPost(std::int32_t ticket, Post post) {
    constexpr std::size_t kMaxPosts = 4096;
    posts[ticket] = post;
    tickets.push_back(ticket);
    if (tickets.size() <= kMaxPosts) return;
    posts.erase(tickets.front());
    tickets.pop_front();
  }
};

/// Each realm counts its own serials, and a profile has one rising count. So whenever another realm has had a turn,
/// this one's serials go on with a larger offset.
class SerialOffsets {
 public:
  /// Whether the serial comes in order. `last` is the profile's count.
  bool accept(std::int32_t serial, std::int32_t& last) {
    constexpr std::size_t kMaxRuns = 1U << 16U;
    const std::int64_t offset = std::max<std::int64_t>(runs_.back().offset, std::int64_t{last} + 1 - serial);
    if (serial <= latest_ || serial + offset > INT32_MAX) return false;
    if (offset != runs_.back().offset) runs_.push_back({serial, static_cast<std::int32_t>(offset)});
    if (runs_.size() > kMaxRuns) runs_.pop_front();
    latest_ = serial;
    last = serial + runs_.back().offset;
    return true;
  }

  /// None for a serial that has not been accepted yet, or was very long ago.
  [[nodiscard]] Serial inProfile(std::int32_t serial) const {
    const auto after = std::ranges::upper_bound(runs_, serial, {}, &Run::first);
    if (after == runs_.begin() || serial > latest_) return Serial::None;
    return static_cast<Serial>(serial + std::prev(after)->offset);
  }

 private:
  struct Run {
    std::int32_t first;
    std::int32_t offset;
  };

  std::deque<Run> runs_{{1, 0}};
  std::int32_t latest_ = 0;
};

}  // namespace impact
