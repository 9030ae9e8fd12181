/// Writing, reading and judging tapes, as JavaScript sees it.
#include "analysis/work/growth.hpp"
#include "analysis/work/outlook.hpp"
#include "formats/tape/entry_json.hpp"
#include "formats/tape/tape_format.hpp"
#include "report/play_result.hpp"
#include "wasm/bytes.hpp"
#include "wasm/engine.hpp"

namespace impact {
namespace {

Js<WrittenTape> writeTape(const std::string& recorded, bool keepSecrets) {
  return Js(tape::write(recorded, keepSecrets));
}

double maxTapeBytes() { return tape::kMaxBytes; }

void setGrowths(Engine& engine, const Js<Growths>& growths) { engine.live().profile.growths = growths.get().all; }

Js<Growths> shownGrowths(Engine& engine) { return Js(Growths{engine.shown().profile.growths}); }

/// Whether a finding might be made for what grows fastest.
bool hasRising(const Js<Growths>& growths) {
  return std::ranges::any_of(growths.get().all, [](const Growth& one) { return !risingIn(one).empty(); });
}

}  // namespace

class TapeReading {
 public:
  Bytes room(int bytes) {
    piece_.resize(static_cast<std::size_t>(bytes));
    return viewOf(piece_);
  }

  /// The entries that what is in the room completes, as a JSON array.
  std::string feed() {
    std::string json = "[";
    for (const Taped& entry : reader_.feed(piece_))
      json.append(json.size() > 1 ? "," : "").append(tape::jsonOf(entry, tape::Fields::All));
    return json + "]";
  }

  void finish() { reader_.finish(); }
  [[nodiscard]] std::string failure() const { return reader_.failure().value_or(""); }

 private:
  tape::TapeReader reader_;
  std::string piece_;
};

/// The logs of the builds that play one tape.
class Tallying {
 public:
  explicit Tallying(int builds) : logs_(static_cast<std::size_t>(builds)) {}

  void add(int build, const Js<PlayedInput>& input, const Numbers& counts) {
    logs_.at(static_cast<std::size_t>(build))
        .add(input.get(), emscripten::convertJSArrayToNumberVector<double>(counts));
  }

  [[nodiscard]] Js<PlayResult> conclude(const Js<Ending>& given) const {
    const Ending ending = given.get();
    return Js(playResultOf(totalsOf(logs_, ending), ending.limit));
  }

 private:
  std::vector<WorkLog> logs_;
};

/// The trials of one build on less and less of a tape's data.
class Growing {
 public:
  explicit Growing(const Js<GrowthSetup>& setup) : trials_(setup.get()) {}

  Js<Trial> next() { return Js(trials_.next()); }

  void add(const Js<PlayedInput>& input, const Numbers& counts, const Numbers& depths, double nodes) {
    trials_.add(input.get(), emscripten::convertJSArrayToNumberVector<double>(counts),
                emscripten::convertJSArrayToNumberVector<double>(depths), nodes);
  }

  [[nodiscard]] Js<Growths> conclude() const { return Js(Growths{growthsOf(trials_)}); }

 private:
  Trials trials_;
};

}  // namespace impact

EMSCRIPTEN_BINDINGS(tapes) {
  using namespace impact;
  REGISTER_PROTOCOL_TYPE(tape, WrittenTape);
  REGISTER_PROTOCOL_TYPE(play, PlayedInput);
  REGISTER_PROTOCOL_TYPE(play, Ending);
  REGISTER_PROTOCOL_TYPE(play, PlayResult);
  REGISTER_PROTOCOL_TYPE(play, GrowthSetup);
  REGISTER_PROTOCOL_TYPE(play, Trial);
  REGISTER_PROTOCOL_TYPE(results, Growths);
  emscripten::function("setGrowths", &setGrowths);
  emscripten::function("shownGrowths", &shownGrowths);
  emscripten::function("hasRising", &hasRising);
  emscripten::class_<Growing>("Growing")
      .constructor<const Js<GrowthSetup>&>()
      .function("next", &Growing::next)
      .function("add", &Growing::add)
      .function("conclude", &Growing::conclude);
  emscripten::function("writeTape", &writeTape);
  emscripten::function("maxTapeBytes", &maxTapeBytes);
  emscripten::class_<TapeReading>("TapeReading")
      .constructor<>()
      .function("room", &TapeReading::room)
      .function("feed", &TapeReading::feed)
      .function("finish", &TapeReading::finish)
      .function("failure", &TapeReading::failure);
  emscripten::class_<Tallying>("Tallying")
      .constructor<int>()
      .function("add", &Tallying::add)
      .function("conclude", &Tallying::conclude);
}
