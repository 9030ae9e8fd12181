#pragma once

#include "advice/suspect.hpp"
#include "analysis/analysis.hpp"

namespace impact {

/// Takes one point from evidence to findings. The agent runs the treatments in between, while recording goes on.
///
/// Call `judge`, then `next` and `conclude` until no suspect is left, and then `finish`. Each call takes an
/// analysis that is up to date, and does nothing if the point has gone from it.
class Inquiry {
 public:
  Inquiry(Document& document, std::string point) : document_(&document), point_(std::move(point)) {}

  void judge(const Evidence& evidence);
  /// The most promising suspect that no finding has explained. One whose timings were unsteady comes again.
  Charge next();
  /// Of the suspect from `next`. Returns the finding's id, or nothing if its fix gains too little.
  std::string conclude(const Proof& proof);
  /// Takes the place of the point's earlier inspection.
  void finish(std::int32_t steps, const std::string& obstacle);

 private:
  struct Convicted {
    Suspect suspect;
    StoredFinding finding;
  };

  [[nodiscard]] const Point* point() const { return document_->analysis.points().find(point_); }
  [[nodiscard]] bool isExplained(const Suspect& suspect) const;
  void publish();

  Document* document_;
  std::string point_;
  /// The next is last.
  Suspects waiting_;
  std::optional<Suspect> current_;
  std::vector<Convicted> convicted_;
};

/// Best first. Without a point, a finding that several points have is given once, for the one that gains most.
std::vector<const StoredFinding*> rankedFindings(const Profile& profile, std::string_view point = {});

}  // namespace impact
