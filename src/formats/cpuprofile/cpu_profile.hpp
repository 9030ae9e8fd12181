#pragma once

#include <ankerl/unordered_dense.h>

#include "formats/common/block_sort.hpp"
#include "formats/common/reader.hpp"

namespace impact {

/// V8's sampled profile, as a .cpuprofile holds it whole and a DevTools trace holds it in chunks.
class CpuProfile {
 public:
  explicit CpuProfile(Builder& builder) : builder_(&builder) {}

  /// Paths start at the keys `nodes`, `head`, `samples`, `timeDeltas` and `timestamps`.
  void open(JsonPath path);
  void value(JsonPath path, JsonValue value);
  void close(JsonPath path);

  /// Takes in a later chunk of the same profile.
  void append(CpuProfile& chunk);
  [[nodiscard]] bool empty() const { return nodes_.empty() && samples_.empty() && times_.empty(); }

  /// Each sample holds until the next, and the last until `end`.
  /// The deltas count from `start`; with timestamps, the first is at `start`.
  Work build(std::string thread, Time start, Time end = 0);

 private:
  static constexpr std::int64_t kNoId = INT64_MIN;

  struct Node {
    std::int64_t id = kNoId;
    std::int64_t parent = kNoId;
    std::vector<std::int64_t> children;
    /// None for the root and for idle time.
    NameId name = NameId::None;
  };

  /// A node whose object has not ended yet.
  struct Reading {
    Node node;
    std::size_t depth = 0;
    std::string function;
    std::string file;
    std::int64_t line = -1;
  };

  [[nodiscard]] NameId nameOf(const Reading& reading) const;
  std::vector<std::uint32_t> link();

  Builder* builder_;
  std::vector<Reading> reading_;
  std::vector<Node> nodes_;
  ankerl::unordered_dense::map<std::int64_t, std::uint32_t> indices_;
  std::vector<std::int64_t> samples_;
  std::vector<std::int64_t> times_;
  bool timesAreDeltas_ = true;
};

}  // namespace impact
