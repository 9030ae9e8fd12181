/// Writes ring records as the bridge would, so that tests can state a recording in a few lines.
#pragma once

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "capture/decoder.hpp"

namespace impact::test {

inline Time ms(double milliseconds) { return std::llround(milliseconds * kMillisecond); }
inline Catch::Approx near(double value, double margin = 1e-6) { return Catch::Approx(value).margin(margin); }

using Stack = std::vector<std::string>;

/// All times are in milliseconds. `now` moves on with the work that is written.
class Recording {
 public:
  explicit Recording(std::size_t budget = std::size_t{1} << 30U) : decoder(profile, budget) { decoder.addProbe({}); }

  Profile profile;
  Decoder decoder;
  double now = 0;
  std::vector<std::int32_t> main;
  std::vector<std::int32_t> sampler;

  /// A function's module is what stands before its last dot.
  NameId name(const std::string& text, NameKind kind = NameKind::Function);
  std::int32_t probe(const std::string& function, const std::string& owner = "", bool counted = true);

  Recording& begin(TaskKind kind, double start, std::optional<double> ready = {}, NameId source = NameId::None,
                   std::int32_t cause = 0);
  Recording& end(double probeCost = 0);
  Recording& enter(const std::string& text, Role role = Role::Phase, int program = 0);
  Recording& exit();
  Recording& work(const Stack& stack, double length);
  Recording& probes(const std::vector<std::int32_t>& stack, double length);
  Recording& sample(const Stack& stack, double time);
  Recording& calls(const std::string& function, int count);
  /// Returns its serial.
  std::int32_t event(EventKind kind, NameId name = NameId::None, std::int32_t ref = 0,
                     std::optional<double> value = {});

  /// Inside a task: a Msg whose update runs each stack in turn. With a `program`, it asks for a frame.
  Recording& message(const std::string& text, const std::vector<std::pair<Stack, double>>& update, int program = 0);
  /// A whole task that draws program 1.
  Recording& frame(double start, double tick, double view, double render);
  /// Begins a wait, and returns its serial.
  std::int32_t wait(const std::string& text) { return event(EventKind::Wait, name(text, NameKind::Wait)); }
  Recording& reply(const std::string& wait, std::int32_t cause, double ready, std::optional<double> start = {});

  /// Decodes what has been written, and brings the analysis up to date.
  Analysis& analysis();
  const Point& point(const std::string& text);
  Impact& impact(const std::string& point, Basis basis = Basis::Total, const Stack& group = {});
  const Curve& curve(const std::string& point, const std::string& target, Basis basis = Basis::Total);
  double gain(const std::string& point, const std::string& target, double speedup, Basis basis = Basis::Total);
  FunctionTotals totals(const std::string& function, Interval range = kAllTime);

  template <typename Record>
  static void write(std::vector<std::int32_t>& lane, const Record& record, const std::vector<std::int32_t>& tail = {}) {
    lane.push_back(static_cast<std::int32_t>(Record::kType) |
                   static_cast<std::int32_t>((1 + Record::kWords + tail.size()) << 8U));
    lane.resize(lane.size() + Record::kWords);
    if constexpr (Record::kWords > 0) std::memcpy(&lane[lane.size() - Record::kWords], &record, sizeof(Record));
    lane.insert(lane.end(), tail.begin(), tail.end());
  }

 private:
  std::vector<std::int32_t> probesOf(const Stack& stack);

  Analysis analysis_{profile};
  std::map<std::pair<std::string, NameKind>, NameId> names_;
  std::map<std::tuple<std::string, std::string, bool>, std::int32_t> probes_;
  std::int32_t serial_ = 0;
  std::int32_t edge_ = 0;
};

}  // namespace impact::test
