#pragma once

#include "advice/suspect.hpp"
#include "analysis/analysis.hpp"

namespace impact {

/// Takes one point from evidence to findings. The lab runs the treatments in between, while recording goes on.
///
/// Call `judge`, then `next` and `conclude` until no suspect is left, and then `finish`. Each call takes an
/// analysis that is up to date, and does nothing if the point has gone from it.
class Inquiry {
 public:
  Inquiry(Document& document, std::string point) : document_(&document), point_(std::move(point)) {}

  void judge(const Evidence& evidence);
  /// The most promising suspect that no finding has explained. One whose timings were unsteady comes again.
  NextCandidate next();
  /// Of the suspect from `next`. Returns the finding's id, or nothing if its fix gains too little.
  std::string conclude(const Proof& proof);
  /// Takes the place of the point's earlier inspection.
  void finish(std::int32_t steps, const std::string& obstacle);

 private:
  struct Accepted {
    Suspect suspect;
    StoredFinding finding;
  };

  [[nodiscard]] const Point* point() const { return document_->analysis.points().find(point_); }
  [[nodiscard]] bool isExplained(const Suspect& suspect) const;
  void passOver(const Suspect& suspect, double gain, Obstacle obstacle, Difference difference = Difference::None);
  void publish();

  Document* document_;
  std::string point_;
  /// The next is last.
  Suspects waiting_;
  std::optional<Suspect> current_;
  std::vector<Accepted> accepted_;
  /// Each with the most that its fix could have gained.
  std::vector<std::pair<double, PassedOver>> passedOver_;
};

/// Those of these points, or with none of all points, best first. One that several points have is given once, for the
/// point that gains most.
std::vector<const StoredFinding*> rankedFindings(const Profile& profile, std::span<const std::string> points = {});

/// The same for one point, or for all if it is empty.
inline std::vector<const StoredFinding*> rankedFindingsAt(const Profile& profile, const std::string& point) {
  return rankedFindings(profile, std::span(&point, point.empty() ? 0 : 1));
}

/// Gives every finding with this id its place in the source and its patch.
void setPatch(Profile& profile, std::string_view id, const Patched& patched);

}  // namespace impact
