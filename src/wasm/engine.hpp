#pragma once

#include <emscripten/val.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "analysis/causal/experiment.hpp"
#include "capture/decoder.hpp"
#include "profile/merge.hpp"
#include "protocol/evidence.hpp"
#include "protocol/formats.hpp"
#include "ui/widgets/host.hpp"
#include "wasm/crossing.hpp"

namespace impact {

EMSCRIPTEN_DECLARE_VAL_TYPE(Int32Array);
EMSCRIPTEN_DECLARE_VAL_TYPE(Numbers);
EMSCRIPTEN_DECLARE_VAL_TYPE(Strings);
EMSCRIPTEN_DECLARE_VAL_TYPE(ReportRequest);

/// A result, or why there is none.
struct Answer {
  std::string json;
  std::string error;
};

struct PlanAnswer {
  Numbers steps{emscripten::val::array()};
  /// The function, as an id of the recording's names.
  int function = 0;
  std::string error;
};

/// The recording, an opened file and a baseline, as JavaScript sees them.
class Engine {
 public:
  /// `epochMs` is time 0, counted from 1970.
  Engine(double budgetBytes, double clockResolutionMs, double epochMs, int realmKind);

  /// Names are numbered in the order that they are added. Name 0 exists already.
  void addName(std::string text, int kind, int module, std::string origin);
  void setSource(int name, std::string source) {
    live_.profile.names.setSource(live_.profile.names.checked(name), std::move(source));
  }
  /// Gives a realm's number to an agent that has just begun. The page's own is 0, and a new one is the next number.
  void openRealm(int realm, std::string name, int kind, double offsetMs);
  /// The id here of the next of a realm's own names.
  void addRealmName(int realm, int name) { decoderOf(realm).addName(live_.profile.names.checked(name)); }
  void setProbe(int realm, int probe, int name, int owner, int siteKind, int ordinal, int line, bool brief);
  /// Room for more of a lane's words. The view lasts until the next call into the engine.
  Int32Array laneBuffer(int realm, int lane, int words);
  /// Reads the lane buffers. `lost` records did not fit in the rings.
  void ingest(int lost);
  /// The profile's number for a realm's serial, or 0.
  int serialOf(int realm, int serial) { return static_cast<int>(decoderOf(realm).serialOf(serial)); }
  /// If it is `undoable`, what is cleared is held until the next time.
  void clear(double nowMs, bool undoable);
  void undoClear();
  void dropBefore(double timeMs) { live_.profile.dropBefore(fromMs(timeMs)); }

  void setConditions(bool sampled, double charShare, const Strings& problems);
  void pairPorts(std::string request, std::string reply);
  void watch(const std::string& name, bool watched);

  /// Works for about `ms` on taking in what has been recorded. Returns whether all of it has been.
  bool analyse(double ms);
  /// Works towards a report for about `ms`. Returns whether it is ready.
  bool prepareReport(const ReportRequest& request, double ms);
  Answer report(const ReportRequest& request);
  std::string reportText(const ReportRequest& request, const Js<ReportStyle>& style);

  /// An empty range is all of the recording.
  PlanAnswer planExperiment(const std::string& point, const std::string& function, const Numbers& keptSteps,
                            double startMs, double endMs);
  /// Of the latest plan. Without a point if that has gone.
  Js<Verification> concludeExperiment(double speedup, const Js<Timings>& timings);

  /// Shows a file in place of the recording, which goes on. Questions are then about the file.
  void show(std::unique_ptr<Document> opened);
  void showRecording() { show(nullptr); }
  /// What is shown, apart from the files that are merged into it.
  [[nodiscard]] MergeSet merges();
  /// Returns why it cannot be shown, if so.
  std::string showMerged(MergeSet merges);
  /// The opened file and the baseline change places.
  void swap();
  [[nodiscard]] bool isEmpty() { return !shown().profile.hasWork(); }
  void setBaseline(std::unique_ptr<Document> baseline);
  void unpin() { setBaseline(nullptr); }
  [[nodiscard]] bool hasBaseline() const { return baseline_ != nullptr; }

  Document& live() { return live_; }
  Document& shown() { return opened_ ? *opened_ : live_; }
  ui::HostState& host() { return host_; }

 private:
  Decoder& decoderOf(int realm) { return decoders_.at(static_cast<std::size_t>(realm)); }

  Document live_;
  std::vector<Decoder> decoders_;
  std::optional<Profile> cleared_;
  std::optional<MergeSet> merges_;
  std::unique_ptr<Document> opened_;
  std::unique_ptr<Document> baseline_;
  std::map<int, std::array<std::vector<std::int32_t>, 2>> lanes_;
  ui::HostState host_;
  ImpactQuery planned_;
  ExperimentPlan plan_;
};

}  // namespace impact
