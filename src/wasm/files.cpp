/// Reading, writing and comparing, as JavaScript sees them. Each is done a slice at a time.
#include <emscripten/bind.h>

#include "formats/import.hpp"
#include "profile/merge.hpp"
#include "report/comparison_json.hpp"
#include "report/exports.hpp"
#include "wasm/engine.hpp"

namespace impact {

EMSCRIPTEN_DECLARE_VAL_TYPE(Bytes);

namespace {

/// Lasts until the next call into the engine.
Bytes viewOf(std::string& bytes) {
  return Bytes(
      emscripten::val(emscripten::typed_memory_view(bytes.size(), reinterpret_cast<unsigned char*>(bytes.data()))));
}

}  // namespace

class Reading {
 public:
  Bytes room(int bytes) {
    piece_.resize(static_cast<std::size_t>(bytes));
    return viewOf(piece_);
  }
  /// Reads what was put in the `room`. Returns whether reading may go on.
  bool feed() { return import_.feed(piece_); }
  bool finish(double ms) {
    Deadline deadline = Deadline::after(ms);
    return import_.finish(deadline);
  }
  [[nodiscard]] std::string failure() const { return import_.failure().value_or(""); }

  void show(Engine& engine, std::string title) {
    engine.show(std::make_unique<Document>(import_.take(), std::move(title)));
  }
  void pin(Engine& engine, std::string title) {
    engine.setBaseline(std::make_unique<Document>(import_.take(), std::move(title)));
  }

  /// Shows the current profile with this one added, or returns why not. An offset of NaN is none.
  std::string merge(Engine& engine, const std::string& title, double offsetMs) {
    Profile profile = engine.shown().profile;
    const std::optional<Time> offset =
        std::isnan(offsetMs) ? std::nullopt : std::optional(fromMs(offsetMs) - fromMs(-offsetMs));
    if (const auto obstacle = impact::merge(profile, import_.take(), title, offset)) return *obstacle;
    const std::string& first = engine.shown().title;
    engine.show(std::make_unique<Document>(std::move(profile), (first.empty() ? "recording" : first) + " + " + title));
    return {};
  }

 private:
  Import import_;
  std::string piece_;
};

/// Of a copy, so that recording goes on meanwhile.
class Writing {
 public:
  /// If `endMs` is above 0, of that part of the recording. Otherwise of all that is shown.
  Writing(Engine& engine, const Js<DataFormat>& format, double startMs, double endMs)
      : copy_(endMs > 0 ? engine.recording() : engine.shown().profile),
        work_(exportAs(format.get(), copy_.analysis, out_)) {
    if (endMs <= 0) return;
    copy_.profile.dropFrom(fromMs(endMs));
    copy_.profile.dropBefore(fromMs(startMs));
  }

  Bytes next(double ms) {
    out_.clear();
    Deadline deadline = Deadline::after(ms);
    done_ = work_.runUntil(deadline);
    return viewOf(out_);
  }
  [[nodiscard]] bool done() const { return done_; }

 private:
  Document copy_;
  std::string out_;
  Work work_;
  bool done_ = false;
};

/// The engine must have a baseline.
class Comparing {
 public:
  Comparing(Engine& engine, std::string point)
      : before_(engine.host().baseline->profile),
        after_(engine.shown().profile),
        work_(compare(before_.analysis, after_.analysis, std::move(point), result_)) {}

  bool advance(double ms) {
    Deadline deadline = Deadline::after(ms);
    return work_.runUntil(deadline);
  }
  [[nodiscard]] Answer answer(double failAbove) const {
    return {result_.obstacle.empty() ? writeComparison(after_.profile, result_, failAbove) : "", result_.obstacle};
  }

 private:
  Document before_;
  Document after_;
  Comparison result_;
  Work work_;
};

}  // namespace impact

EMSCRIPTEN_BINDINGS(files) {
  using namespace impact;
  emscripten::register_type<Bytes>("Uint8Array");
  REGISTER_PROTOCOL_TYPE(formats, DataFormat);
  emscripten::class_<Reading>("Reading")
      .constructor<>()
      .function("room", &Reading::room)
      .function("feed", &Reading::feed)
      .function("finish", &Reading::finish)
      .function("failure", &Reading::failure)
      .function("show", &Reading::show)
      .function("pin", &Reading::pin)
      .function("merge", &Reading::merge);
  emscripten::class_<Writing>("Writing")
      .constructor<Engine&, const Js<DataFormat>&, double, double>()
      .function("next", &Writing::next)
      .function("done", &Writing::done);
  emscripten::class_<Comparing>("Comparing")
      .constructor<Engine&, std::string>()
      .function("advance", &Comparing::advance)
      .function("answer", &Comparing::answer);
}
