#pragma once

#include <memory>

#include "analysis/analysis.hpp"
#include "analysis/causal/experiment.hpp"
#include "profile/merge.hpp"

namespace impact {

/// What the overlay needs to know of a `Workspace`.
struct Documents {
  /// The opened file and the baseline, if any, and how often each has changed.
  const Document* file = nullptr;
  Document* baseline = nullptr;
  int documents = 0;
  int baselines = 0;
  /// The files that are merged into what is shown.
  std::vector<std::string> merged;
  /// Where the profile that they are merged into begins on the timeline. Their offsets count from there.
  Time mergeStart = 0;
  bool canUndoClear = false;
  /// The latest Verify, without its figures, and why it gave none if it did not.
  Verification experiment;
  std::string refusal;
};

/// The recording, an opened file, a baseline, and the experiment on the recording.
class Workspace {
 public:
  Document& live() { return live_; }
  Document& shown() { return opened_ ? *opened_ : live_; }
  [[nodiscard]] const Documents& documents() const { return state_; }
  [[nodiscard]] bool isEmpty() { return !shown().profile.hasWork(); }

  /// If it is `undoable`, what is cleared is held until more is recorded.
  void clear(double nowMs, bool undoable);
  void undoClear();
  void noteRecords();
  /// After a hot reload, nothing that was learned by running the old code holds.
  void forgetCode();

  /// Shows a file in place of the recording, which goes on. Questions are then about the file.
  void show(std::unique_ptr<Document> opened);
  void showRecording() { show(nullptr); }
  /// What is shown, apart from the files that are merged into it.
  [[nodiscard]] MergeSet merges();
  /// Returns why it cannot be shown, if so.
  std::string showMerged(MergeSet merges);
  /// The opened file and the baseline change places.
  void swap();
  void setBaseline(std::unique_ptr<Document> baseline);
  void unpin() { setBaseline(nullptr); }
  [[nodiscard]] bool hasBaseline() const { return baseline_ != nullptr; }

  /// Takes the place of any earlier result for this point, function, speed-up and range. An empty range is all.
  std::variant<ExperimentPlan, Refusal> beginExperiment(const Verification& question, std::span<const Serial> kept);
  /// Without a point if that has gone meanwhile.
  Verification concludeExperiment(std::span<const TimedPair> pairs);
  void failExperiment(std::string reason) { state_.refusal = std::move(reason); }

 private:
  Impact& impactOfExperiment();
  void forgetExperiment();

  Document live_;
  std::optional<Profile> cleared_;
  std::optional<MergeSet> merges_;
  std::unique_ptr<Document> opened_;
  std::unique_ptr<Document> baseline_;
  Documents state_;
};

}  // namespace impact
