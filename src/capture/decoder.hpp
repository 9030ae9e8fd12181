#pragma once

#include <map>
#include <optional>
#include <vector>

#include "capture/record_reader.hpp"
#include "capture/site_clock.hpp"
#include "profile/profile.hpp"
#include "profile/span_builder.hpp"

namespace impact {

/// Reads one realm's ring records into a profile. A record that makes no sense is counted as dropped.
class Decoder {
 public:
  Decoder(Profile& profile, std::size_t budgetBytes, RealmId realm = RealmId::Main);

  /// The ring's records name a site by a probe. A hot reload gives the same sites other probes, which may have been
  /// used before.
  void setProbe(std::size_t probe, const Site& site);
  void addProbe(const Site& site) { setProbe(probes_.size(), site); }

  /// Reads what the two lanes held. `main` ends between tasks.
  void decode(Words main, Words sampler);

 private:
  bool dispatch(const RecordReader& reader);
  bool on(const record::TaskBegin& begin, Words tail);
  bool on(const record::TaskEnd& end, Words tail);
  bool on(const record::Enter& enter, Words tail);
  bool on(const record::Exit& exit, Words tail);
  bool on(const record::Stack& stack, Words tail);
  bool on(const record::Event& event, Words tail);
  bool on(const record::Calls& calls, Words tail);
  bool on(const record::Lazy& lazy, Words tail);

  template <typename Record>
  bool handle(const RecordReader& reader) {
    const auto decoded = reader.as<Record>();
    return decoded && on(decoded->fields, decoded->tail);
  }

  void closeTask(Time end, Time wallEnd);
  void reachEdge(Time time, std::int32_t serial);
  void takeSamples(Time until);
  bool readStack(const record::Stack& stack, Words tail);
  void holdStack(Time until);
  bool acceptSerial(std::int32_t serial);

  Profile* profile_;
  std::size_t budget_;
  RealmId realm_;
  std::vector<SiteId> probes_;
  std::map<std::tuple<NameId, NameId, SiteKind, std::int32_t>, SiteId> siteIds_;
  SiteClock siteClock_;
  SpanBuilder builder_;

  std::optional<Task> task_;
  std::size_t spansBeforeTask_ = 0;
  /// For each open exact span, its index in `Profile::steps`, or -1 for a phase.
  std::vector<std::int32_t> openSteps_;
  std::int32_t lastSerial_ = 0;
  /// The serial and time of the latest exact edge, which the stacks that follow belong to.
  std::int32_t edgeSerial_ = 0;
  Time edgeTime_ = 0;

  RecordReader samples_{{}};
  /// What to add to the sampler's clock to get the page's.
  Time samplerOffset_ = 0;
  std::vector<std::int32_t> stack_;
  std::vector<NameId> stackFrames_;
  std::vector<SiteId> stackSites_;
};

}  // namespace impact
