#pragma once

#include <list>
#include <map>
#include <memory>

#include "analysis/causal/breakdown.hpp"
#include "analysis/causal/impact.hpp"
#include "analysis/causal/point_stats.hpp"
#include "analysis/timeline/tracks.hpp"
#include "analysis/totals/call_tree.hpp"
#include "analysis/totals/crashes.hpp"
#include "analysis/totals/function_table.hpp"
#include "analysis/totals/selection.hpp"
#include "base/work.hpp"

namespace impact {

/// The one way to ask about a profile, for the overlay and the API alike.
///
/// Each answer is remembered, and brought up to date with only what has been recorded since. Work
/// stops at the deadline and goes on at the next call. An answer stays valid until `update`.
class Analysis {
 public:
  /// How many points' curves are remembered.
  static constexpr std::size_t kKeptImpacts = 16;

  explicit Analysis(const Profile& profile);

  /// Takes in new tasks. Call it before each round of questions.
  void update(Deadline& deadline);
  Work updateInSlices();

  [[nodiscard]] const Profile& profile() const { return *profile_; }
  [[nodiscard]] const Schedule& schedule() const { return state_->schedule; }
  [[nodiscard]] const Points& points() const { return state_->points; }
  [[nodiscard]] const Tracks& tracks() const { return state_->tracks; }

  const std::vector<Crash>& crashes();
  const Actions& actions(Deadline& deadline);
  const Breakdown& breakdown(const Action& action);
  const FunctionTable& functions(const Selection& selection, Deadline& deadline);
  const Neighbours& neighbours(const Selection& selection, NameId function, Deadline& deadline);
  const CallTree& tree(const Selection& selection, const TreeOptions& options, Deadline& deadline);
  Impact& impact(const ImpactQuery& query, Deadline& deadline);
  const PointStats& stats(const Point& point, Interval range, Deadline& deadline);

  /// Forgets the answers that were asked for longest ago.
  void trim();

 private:
  /// Answers by their questions, the latest first.
  template <typename Key, typename Value>
  struct Recent {
    std::list<std::pair<Key, Value>> entries;

    template <typename Make>
    Value& get(const Key& key, Make make) {
      const auto found = std::ranges::find(entries, key, &std::pair<Key, Value>::first);
      if (found == entries.end()) return entries.emplace_front(key, make()).second;
      entries.splice(entries.begin(), entries, found);
      return found->second;
    }
    void keep(std::size_t count) {
      while (entries.size() > count) entries.pop_back();
    }
  };

  template <typename Sum>
  struct Summed {
    Sum sum;
    TaskCursor cursor;
    ImportCursor imports;
  };

  struct State {
    explicit State(const Profile& profile);

    std::uint32_t generation;
    Schedule schedule;
    Points points;
    Tracks tracks;
    Actions actions;
    Crashes crashes;
    /// Each with the action's total and the end of the events that it is of.
    std::map<std::string, std::pair<std::pair<Time, std::int32_t>, Breakdown>> breakdowns;
    Costs costs;
    Costs selfCosts;
    Recent<Selection, Summed<FunctionTable>> functions;
    Recent<std::pair<Selection, NameId>, Summed<Neighbours>> neighbours;
    Recent<std::pair<Selection, TreeOptions>, Summed<CallTree>> trees;
    Recent<ImpactQuery, Impact> impacts;
    Recent<Interval, std::map<std::string, PointStats>> stats;
  };

  template <typename Sum>
  const Sum& catchUp(Summed<Sum>& summed, const Selection& selection, Deadline& deadline);

  const Profile* profile_;
  std::unique_ptr<State> state_;
};

/// A profile with its analysis.
struct Document {
  explicit Document(Profile held = {}, std::string name = {}) : profile(std::move(held)), title(std::move(name)) {}
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  Profile profile;
  Analysis analysis{profile};
  std::string title;
};

}  // namespace impact
