#include "advice/cut.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "protocol/limits.hpp"

namespace impact {
namespace {

/// What an input costs. A lifted one changes signatures, and one that misses in a tenth of the calls is as bad as four.
constexpr std::int64_t kForInput = 10;
constexpr std::int64_t kForLifting = 25;
constexpr double kForAlwaysMissing = 400;
/// Outweighs those, so that only the number of inputs counts.
constexpr std::int64_t kForScarceInput = 100'000;
constexpr std::int64_t kUnusable = 1'000'000'000'000;

/// A minimum cut, by augmenting paths. Each value is an edge, from the vertex `2i` to `2i + 1`.
class Network {
 public:
  Network(const Dependencies& graph, std::int64_t forInput)
      : source_(2 * graph.values.size()), sink_(source_ + 1), room_(sink_ + 1) {
    for (std::size_t i = 0; i < graph.values.size(); ++i) {
      const Dependency& value = graph.values[i];
      const std::int64_t cost =
          forInput + (value.isLifted ? kForLifting : 0) + std::llround(kForAlwaysMissing * (1 - value.same));
      room_[2 * i][(2 * i) + 1] = value.same > limit::kFamiliarShare ? cost : kUnusable;
      if (value.isSource) room_[source_][2 * i] = kUnusable;
      for (const std::int32_t next : value.feeds) {
        const bool isValue = next >= 0 && next < std::ssize(graph.values);
        room_[(2 * i) + 1][isValue ? 2 * static_cast<std::size_t>(next) : sink_] = kUnusable;
      }
    }
  }

  /// Of equally good ones, that nearest to the sources.
  Cut cut() {
    std::int64_t flow = 0;
    for (search(); cameFrom_.contains(sink_); search()) {
      flow += augment();
      if (flow >= kUnusable) return {};
    }
    Cut found{.exists = true};
    for (std::size_t vertex = 0; vertex < source_; vertex += 2) {
      if (cameFrom_.contains(vertex) && !cameFrom_.contains(vertex + 1))
        found.values.push_back(static_cast<std::int32_t>(vertex / 2));
    }
    return found;
  }

 private:
  void search() {
    cameFrom_ = {{source_, source_}};
    std::vector<std::size_t> queue{source_};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const auto& [next, room] : room_[queue[i]]) {
        if (room > 0 && cameFrom_.emplace(next, queue[i]).second) queue.push_back(next);
      }
    }
  }

  std::int64_t augment() {
    std::int64_t least = kUnusable;
    for (std::size_t at = sink_; at != source_; at = cameFrom_[at]) least = std::min(least, room_[cameFrom_[at]][at]);
    for (std::size_t at = sink_; at != source_; at = cameFrom_[at]) {
      room_[cameFrom_[at]][at] -= least;
      room_[at][cameFrom_[at]] += least;
    }
    return least;
  }

  std::size_t source_;
  std::size_t sink_;
  std::vector<std::map<std::size_t, std::int64_t>> room_;
  std::map<std::size_t, std::size_t> cameFrom_;
};

}  // namespace

Cut cutOf(const Dependencies& graph) {
  Cut best = Network(graph, kForInput).cut();
  return std::ssize(best.values) > graph.most ? Network(graph, kForScarceInput).cut() : best;
}

}  // namespace impact
