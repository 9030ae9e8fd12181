#pragma once

#include <optional>
#include <vector>

#include "capture/record_reader.hpp"
#include "profile/profile.hpp"
#include "profile/span_builder.hpp"

namespace impact {

/// A place in the app's code that pushes a frame.
struct Probe {
  NameId name = NameId::None;
  /// For a lambda or `let` function, the top-level definition that holds it.
  NameId owner = NameId::None;
  /// Whether entering it is a call of `name`.
  bool counted = false;
};

/// Reads the ring's records into a profile. A record that makes no sense is counted as dropped.
class Decoder {
 public:
  Decoder(Profile& profile, std::size_t budgetBytes);

  /// Probes are numbered from 0 in the order that they are added.
  void addProbe(Probe probe) { probes_.push_back(probe); }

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
  bool acceptSerial(std::int32_t serial);

  Profile* profile_;
  std::size_t budget_;
  std::vector<Probe> probes_;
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
  std::vector<NameId> frames_;
};

}  // namespace impact
