#pragma once

#include "advice/ranking.hpp"
#include "advice/suspect.hpp"
#include "analysis/analysis.hpp"

namespace impact {

/// Takes one point from evidence to findings. The lab runs the treatments in between, while recording goes on.
///
/// Call `judge`, then `next`, `isWorthTiming` and `conclude` until no suspect is left, and then `finish`. Each call
/// takes an analysis that is up to date, and does nothing if the point has gone from it.
class Inquiry {
 public:
  /// With an `action`, it is about only those visits of the point that are part of that.
  Inquiry(Document& document, std::string point, std::string action = {})
      : document_(&document), point_(std::move(point)), action_(std::move(action)) {}

  void judge(const Evidence& evidence);
  /// The most promising suspect that no finding has explained. One whose timings were unsteady comes again.
  NextCandidate next();
  /// Whether the suspect from `next` behaves as the app does, and saves enough work that the clock should size its
  /// gain.
  [[nodiscard]] bool isWorthTiming(const Counted& counted) const;
  /// Of the suspect from `next`. Returns the finding's id, or nothing if its fix gains too little.
  std::string conclude(const Proof& proof);
  /// Takes the place of the point's earlier inspection.
  void finish(std::int32_t steps, const std::string& obstacle);

 private:
  struct Accepted {
    Suspect suspect;
    StoredFinding finding;
    /// Whether it is known that no patch can be written.
    bool isUnwritable = false;

    /// Whether a lazy view inside this one is still worth a look.
    [[nodiscard]] bool givesWayTo(const Suspect& inner) const {
      const bool isSecondBest = isUnwritable || !finding.proven || changesApp(finding.recipe);
      return suspect.isRedone && isSecondBest && inner.candidate().recipe.edit == Edit::Lazy;
    }
  };

  [[nodiscard]] const Point* point() const { return document_->analysis.points().find(point_); }
  [[nodiscard]] const Actions& actions() const;
  /// Whether a finding or an inspection is of this point and action.
  [[nodiscard]] bool isOwn(const auto& result) const { return result.point == point_ && result.action == action_; }
  [[nodiscard]] bool isExplained(const Suspect& suspect) const;
  void passOver(const Suspect& suspect, double gain, Obstacle obstacle, Difference difference = Difference::None);
  /// Drops each finding that has no patch, or that changes the app, if its gain is mostly that of patches inside it.
  void preferWritten();
  void publish();

  Document* document_;
  std::string point_;
  std::string action_;
  /// The next is last.
  Suspects waiting_;
  std::optional<Suspect> current_;
  std::vector<Accepted> accepted_;
  /// Lazy views that were timed, and gained too little.
  Suspects fruitless_;
  int proofsLeft_ = limit::kMaxSuspects;
  /// Each with the most that its fix could have gained.
  std::vector<std::pair<double, PassedOver>> passedOver_;
};

/// Gives every finding with this id its place in the source and its patch.
void setPatch(Profile& profile, std::string_view id, const Patched& patched);

}  // namespace impact
