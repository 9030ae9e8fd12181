#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "capture/realm_links.hpp"
#include "capture/record_reader.hpp"
#include "capture/site_clock.hpp"
#include "profile/profile.hpp"
#include "profile/span_builder.hpp"

namespace impact {

/// Reads one realm's ring records into a profile. A record that makes no sense is counted as dropped.
class Decoder {
 public:
  Decoder(Profile& profile, std::size_t budgetBytes, RealmId realm = RealmId::Main);
  /// For another realm of the same profile, whose clock began `offsetMs` after the profile's.
  [[nodiscard]] Decoder beside(RealmId realm, double offsetMs) const;

  /// The first realm numbers its names as the profile does. Any other gives the profile's id of each, in order.
  void addName(NameId name) { names_.push_back(name); }
  [[nodiscard]] NameId nameOf(std::int32_t name) const;
  [[nodiscard]] Serial serialOf(std::int32_t serial) const { return serials_.inProfile(serial); }

  /// The ring's records name a site by a probe. A hot reload gives the same sites other probes, which may have been
  /// used before.
  void setProbe(std::size_t probe, const Site& site);
  void addProbe(const Site& site) { setProbe(probes_.size(), site); }

  /// Takes what the two lanes held, which must last until it has been read. `main` ends between tasks.
  void load(Words main, Words sampler);
  /// Reads what has been loaded, with the tasks of all realms in the order of their starts.
  static void decodeAll(std::span<Decoder> decoders);
  void decode(Words main, Words sampler) {
    load(main, sampler);
    decodeAll({this, 1});
  }

 private:
  /// Whether the next task answers a message that has not been read yet, and when it begins.
  [[nodiscard]] std::pair<bool, Time> nextTurn() const;
  void decodeTurn();
  [[nodiscard]] Time timeOf(double ms) const { return fromMs(ms + offsetMs_); }
  void linkCause(Task& task, std::int32_t cause) const;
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
  void enterLazyView(bool isInside);
  bool acceptSerial(std::int32_t serial) { return serials_.accept(serial, shared_->lastSerial); }

  Profile* profile_;
  std::size_t budget_;
  RealmId realm_;
  std::vector<SiteId> probes_;
  std::vector<NameId> names_;
  double offsetMs_ = 0;
  std::shared_ptr<RealmLinks> shared_ = std::make_shared<RealmLinks>();
  SiteClock siteClock_;
  SpanBuilder builder_;

  std::optional<Task> task_;
  std::size_t spansBeforeTask_ = 0;
  struct OpenSpan {
    NameId name;
    /// Its index in `Profile::steps`, or -1 for a phase.
    std::int32_t step;
  };
  std::vector<OpenSpan> exactSpans_;
  SerialOffsets serials_;
  /// The serial and time of the latest exact edge, which the stacks that follow belong to.
  std::int32_t edgeSerial_ = 0;
  Time edgeTime_ = 0;

  RecordReader records_{{}};
  RecordReader samples_{{}};
  /// What to add to the sampler's clock to get the page's.
  Time samplerOffset_ = 0;
  std::vector<std::int32_t> stack_;
  std::vector<NameId> stackFrames_;
  std::vector<SiteId> stackSites_;
  /// Whether that stack is in the body of a lazy view.
  bool inLazyView_ = false;
};

}  // namespace impact
