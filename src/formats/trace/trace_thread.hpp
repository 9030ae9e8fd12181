#pragma once

#include "formats/common/block_sort.hpp"
#include "formats/common/reader.hpp"

namespace impact {

/// The `B`, `E` and `X` events of one thread of a trace, in any order, and how they nest.
class TraceThread {
 public:
  explicit TraceThread(Builder& builder) : builder_(&builder) {}

  void addBegin(std::int64_t time, NameId name, bool exact) { addEdge({time, order_++, name, true, exact}); }
  /// An end need not have a name.
  void addEnd(std::int64_t time, NameId name) { addEdge({time, order_++, name, false, false}); }
  void addWhole(Interval time, NameId name, bool exact);

  [[nodiscard]] bool empty() const { return order_ == 0; }
  /// Adds the thread, with `origin` as its time 0.
  Work build(std::string title, std::int64_t origin);

 private:
  struct Edge {
    std::int64_t time;
    std::uint32_t order;
    NameId name;
    bool begins;
    bool exact;
    bool operator<(const Edge& other) const { return std::pair(time, order) < std::pair(other.time, other.order); }
  };

  struct Slice {
    Interval time;
    /// Of two with the same ends, the one with the lower rank is the parent.
    std::uint32_t rank;
    std::uint32_t name : 31;
    std::uint32_t exact : 1;
    bool operator<(const Slice& other) const {
      return std::tuple(time.start, other.time.end, rank) < std::tuple(other.time.start, time.end, other.rank);
    }
  };

  void addEdge(Edge edge);
  void addSlice(Interval time, std::uint32_t rank, NameId name, bool exact);
  void matchTie(std::vector<Edge>& tie);
  void closeTop(std::int64_t time);

  Builder* builder_;
  std::uint32_t order_ = 0;
  std::int64_t lastTime_ = INT64_MIN;
  BlockSort<Edge> edges_;
  BlockSort<Slice> slices_;
  std::vector<Edge> open_;
  ankerl::unordered_dense::map<NameId, int> openByName_;
};

}  // namespace impact
