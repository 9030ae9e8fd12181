#pragma once

#include <emscripten/val.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "capture/decoder.hpp"
#include "protocol/evidence.hpp"
#include "protocol/formats.hpp"
#include "wasm/crossing.hpp"
#include "workspace/workspace.hpp"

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
  /// Those that were in force in the steps.
  std::string fixes;
  std::string error;
};

/// A workspace as JavaScript sees it, with the decoders that feed its recording.
class Engine : public Workspace {
 public:
  /// `epochMs` is time 0, counted from 1970.
  Engine(double budgetBytes, double clockResolutionMs, double epochMs, int realmKind);

  /// Names are numbered in the order that they are added. Name 0 exists already.
  void addName(std::string text, int kind, int module, std::string origin);
  void setSource(int name, std::string source) {
    live().profile.names.setSource(live().profile.names.checked(name), std::move(source));
  }
  /// Gives a realm's number to an agent that has just begun. The page's own is 0, and a new one is the next number.
  void openRealm(int realm, std::string name, int kind, double offsetMs);
  /// The id here of the next of a realm's own names.
  void addRealmName(int realm, int name) { decoderOf(realm).addName(live().profile.names.checked(name)); }
  void setProbe(int realm, int probe, int name, int owner, int siteKind, int ordinal, int line, bool brief);
  /// Room for more of a lane's words. The view lasts until the next call into the engine.
  Int32Array laneBuffer(int realm, int lane, int words);
  /// Reads the lane buffers. `lost` records did not fit in the rings.
  void ingest(int lost);
  /// The profile's number for a realm's serial, or 0.
  int serialOf(int realm, int serial) { return static_cast<int>(decoderOf(realm).serialOf(serial)); }
  void dropBefore(double timeMs) { live().profile.dropBefore(fromMs(timeMs)); }

  void setConditions(bool sampled, double charShare, double turnNs, const Strings& problems);
  void pairPorts(std::string request, std::string reply);
  void watch(const std::string& name, bool watched);

  /// Works for about `ms` on taking in what has been recorded. Returns whether all of it has been.
  bool analyse(double ms);
  /// Works towards a report for about `ms`. Returns whether it is ready.
  bool prepareReport(const ReportRequest& request, double ms);
  Answer report(const ReportRequest& request);
  std::string reportText(const ReportRequest& request, const Js<ReportStyle>& style);

  PlanAnswer planExperiment(const Js<Verification>& question, const Numbers& keptSteps);
  Js<Verification> conclude(const Js<Timings>& timings) { return Js(concludeExperiment(timings.get().pairs)); }

 private:
  Decoder& decoderOf(int realm) { return decoders_.at(static_cast<std::size_t>(realm)); }

  std::vector<Decoder> decoders_;
  std::map<int, std::array<std::vector<std::int32_t>, 2>> lanes_;
};

}  // namespace impact
