/// Reading, writing and comparing, as JavaScript sees them. Each is done a slice at a time.
#include <emscripten/bind.h>

#include "formats/import.hpp"
#include "profile/combine.hpp"
#include "profile/copying.hpp"
#include "report/comparison_json.hpp"
#include "report/comparison_text.hpp"
#include "report/exports.hpp"
#include "report/extract.hpp"
#include "wasm/bytes.hpp"
#include "wasm/engine.hpp"

namespace impact {

namespace {

/// An offset of NaN is none.
std::optional<Time> offsetOf(double ms) {
  return std::isnan(ms) ? std::nullopt : std::optional(fromMs(ms) - fromMs(-ms));
}

std::string moveMerged(Engine& engine, const std::string& title, double offsetMs) {
  MergeSet merges = engine.merges();
  for (MergeSet::Part& part : merges.parts) {
    if (part.title == title) part.offset = offsetOf(offsetMs);
  }
  return engine.showMerged(std::move(merges));
}

std::string unmerge(Engine& engine, const std::string& title) {
  MergeSet merges = engine.merges();
  std::erase_if(merges.parts, [&](const MergeSet::Part& part) { return part.title == title; });
  return engine.showMerged(std::move(merges));
}

bool canCompare(Engine& engine) {
  if (engine.hasBaseline()) return true;
  Deadline never = Deadline::never();
  engine.shown().analysis.update(never);
  return hasFixes(engine.shown().analysis);
}

Document& holderOf(Engine& engine, Holder holder) {
  if (holder == Holder::Baseline) return *engine.documents().baseline;
  return holder == Holder::Recording ? engine.live() : engine.shown();
}

std::string lossOfExtract(Engine& engine, const Js<Extract>& extract) {
  Analysis& analysis = engine.shown().analysis;
  Deadline never = Deadline::never();
  analysis.update(never);
  return lossIn(extractOf(analysis, extract.get()).window, analysis, extract.get().point);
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

  /// Shows the current profile with this one added, or returns why not.
  std::string merge(Engine& engine, std::string title, double offsetMs) {
    MergeSet merges = engine.merges();
    merges.add({std::move(title), import_.take(), offsetOf(offsetMs)});
    return engine.showMerged(std::move(merges));
  }
  /// Shows the opened recordings with this one as more realms of theirs.
  void combine(Engine& engine, const std::string& title) {
    Profile profile = engine.documents().file != nullptr ? std::move(engine.shown().profile) : Profile{};
    impact::combine(profile, import_.take(), title);
    engine.show(std::make_unique<Document>(std::move(profile), title));
  }

 private:
  Import import_;
  std::string piece_;
};

/// Of a copy, so that recording goes on meanwhile.
class Writing {
 public:
  Writing(Engine& engine, const Js<DataFormat>& format, const Js<Extract>& extract)
      : copy_(extractOf(holderOf(engine, extract.get().of).analysis, extract.get())),
        work_(exportAs(format.get(), copy_.analysis, out_)) {}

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

/// Of copies too. Without a baseline, it sets the visits with a fix in force against those without.
class Comparing {
 public:
  Comparing(Engine& engine, std::string point) : engine_(&engine), point_(std::move(point)) {}

  bool advance(double ms) {
    Deadline deadline = Deadline::after(ms);
    return (work_ || begin(deadline)) && work_->runUntil(deadline);
  }
  [[nodiscard]] Answer answer(double failAbove) const {
    if (!result_.obstacle.empty()) return {.error = result_.obstacle};
    if (std::isfinite(failAbove) && !result_.unfitForGate.empty()) return {.error = result_.unfitForGate};
    return {.json = writeComparison(after_->profile, result_, failAbove)};
  }
  [[nodiscard]] std::string text(double top) const {
    return writeComparisonText(after_->profile, result_, static_cast<std::size_t>(std::min(top, 1e9)));
  }

 private:
  /// Returns whether the copies are whole.
  bool begin(Deadline& deadline) {
    const Documents& all = engine_->documents();
    const bool hasBaseline = all.baseline != nullptr;
    if (hasBaseline && !copyingBefore_.advance(all.baseline->profile, all.baselines, deadline)) return false;
    if (!copyingAfter_.advance(engine_->shown().profile, all.documents, deadline)) return false;
    before_.emplace(copyingBefore_.take());
    after_.emplace(copyingAfter_.take());
    work_.emplace(compare((hasBaseline ? before_ : after_)->analysis, after_->analysis, point_, result_));
    return true;
  }

  Engine* engine_;
  std::string point_;
  Copying copyingBefore_;
  Copying copyingAfter_;
  std::optional<Document> before_;
  std::optional<Document> after_;
  Comparison result_;
  std::optional<Work> work_;
};

}  // namespace impact

EMSCRIPTEN_BINDINGS(files) {
  using namespace impact;
  emscripten::register_type<Bytes>("Uint8Array");
  REGISTER_PROTOCOL_TYPE(formats, DataFormat);
  REGISTER_PROTOCOL_TYPE(formats, Extract);
  emscripten::class_<Reading>("Reading")
      .constructor<>()
      .function("room", &Reading::room)
      .function("feed", &Reading::feed)
      .function("finish", &Reading::finish)
      .function("failure", &Reading::failure)
      .function("show", &Reading::show)
      .function("pin", &Reading::pin)
      .function("merge", &Reading::merge)
      .function("combine", &Reading::combine);
  emscripten::function("moveMerged", &moveMerged);
  emscripten::function("canCompare", &canCompare);
  emscripten::function("lossOfExtract", &lossOfExtract);
  emscripten::function("unmerge", &unmerge);
  emscripten::class_<Writing>("Writing")
      .constructor<Engine&, const Js<DataFormat>&, const Js<Extract>&>()
      .function("next", &Writing::next)
      .function("done", &Writing::done);
  emscripten::class_<Comparing>("Comparing")
      .constructor<Engine&, std::string>()
      .function("advance", &Comparing::advance)
      .function("answer", &Comparing::answer)
      .function("text", &Comparing::text);
}
