#include "wasm/engine.hpp"

#include <emscripten/bind.h>

#include "report/report_text.hpp"

namespace impact {
namespace {

using emscripten::val;

ReportOptions optionsOf(const val& request) {
  ReportOptions options;
  if (!request["points"].isUndefined()) options.points = emscripten::vecFromJSArray<std::string>(request["points"]);
  options.top = request["top"].as<std::size_t>();
  options.basis = request["self"].as<bool>() ? Basis::Self : Basis::Total;
  options.together = emscripten::vecFromJSArray<std::string>(request["together"]);
  return options;
}

}  // namespace

Engine::Engine(double budgetBytes, double clockResolutionMs, double epochMs, int realmKind) {
  decoders_.emplace_back(live_.profile, static_cast<std::size_t>(budgetBytes));
  live_.profile.realms.front().kind = static_cast<RealmKind>(realmKind);
  live_.profile.conditions.epoch = std::llround(epochMs * 1000) * kMicrosecond;
  live_.profile.conditions.clockResolution = fromMs(clockResolutionMs);
}

void Engine::addName(std::string text, int kind, int module, std::string origin) {
  live_.profile.names.add(
      {std::move(text), static_cast<NameKind>(kind), live_.profile.names.checked(module), {}, std::move(origin)});
}

void Engine::openRealm(int realm, std::string name, int kind, double offsetMs) {
  const bool isNew = std::cmp_equal(realm, decoders_.size());
  if (isNew) live_.profile.realms.push_back({std::move(name), static_cast<RealmKind>(kind), {}});
  Decoder decoder = decoders_.front().beside(static_cast<RealmId>(realm), offsetMs);
  if (isNew) {
    decoders_.push_back(std::move(decoder));
  } else {
    decoderOf(realm) = std::move(decoder);
  }
}

void Engine::setProbe(int realm, int probe, int name, int owner, int siteKind, int ordinal, int line, bool brief) {
  Decoder& decoder = decoderOf(realm);
  decoder.setProbe(static_cast<std::size_t>(probe), {decoder.nameOf(name), static_cast<SiteKind>(siteKind), ordinal,
                                                     line, decoder.nameOf(owner), brief});
}

Int32Array Engine::laneBuffer(int realm, int lane, int words) {
  std::vector<std::int32_t>& buffer = lanes_[realm].at(static_cast<std::size_t>(lane));
  const std::size_t before = buffer.size();
  buffer.resize(before + static_cast<std::size_t>(words));
  return Int32Array(val(emscripten::typed_memory_view(buffer.size() - before, buffer.data() + before)));
}

void Engine::ingest(int lost) {
  live_.profile.dropped += lost;
  for (const auto& [realm, lanes] : lanes_) decoderOf(realm).load(lanes[0], lanes[1]);
  Decoder::decodeAll(decoders_);
  lanes_.clear();
  if (cleared_ && cleared_->tasks.endIndex() != live_.profile.tasks.firstIndex()) cleared_.reset();
  host_.canUndoClear = cleared_.has_value();
}

void Engine::clear(double nowMs, bool undoable) {
  // A second press of the button must not take the place of what the first one cleared.
  if (!undoable || !live_.profile.tasks.empty()) {
    cleared_ = undoable ? std::optional(live_.profile) : std::nullopt;
    live_.profile.clear(fromMs(nowMs));
  }
  host_.canUndoClear = cleared_.has_value();
  ++host_.documents;
}

void Engine::undoClear() {
  if (cleared_ && cleared_->events.endIndex() == live_.profile.events.firstIndex()) live_.profile.restore(*cleared_);
  cleared_.reset();
  host_.canUndoClear = false;
}

void Engine::setConditions(bool sampled, double charShare, const Strings& problems) {
  if (live_.profile.tasks.empty()) live_.profile.conditions.capture = sampled ? Capture::Sampled : Capture::Polled;
  live_.profile.conditions.charShare = charShare;
  live_.profile.conditions.problems = emscripten::vecFromJSArray<std::string>(problems);
}

void Engine::show(std::unique_ptr<Document> opened) {
  if (!opened && !opened_) return;
  opened_ = std::move(opened);
  host_.file = opened_.get();
  merges_.reset();
  host_.merged.clear();
  ++host_.documents;
}

MergeSet Engine::merges() { return merges_ ? *merges_ : MergeSet{shown().profile, shown().title, {}}; }

std::string Engine::showMerged(MergeSet merges) {
  Profile whole;
  if (const auto obstacle = merges.build(whole)) return *obstacle;
  std::string title = merges.title.empty() ? "recording" : merges.title;
  for (const MergeSet::Part& part : merges.parts) title += " + " + part.title;
  const bool isRecording = merges.title.empty() && merges.parts.empty();
  show(isRecording ? nullptr : std::make_unique<Document>(std::move(whole), title));
  for (const MergeSet::Part& part : merges.parts) host_.merged.push_back(part.title);
  if (!merges.parts.empty()) merges_ = std::move(merges);
  return {};
}

void Engine::swap() {
  if (!opened_ || !baseline_) return;
  std::unique_ptr<Document> before = std::move(baseline_);
  setBaseline(std::move(opened_));
  show(std::move(before));
}

void Engine::setBaseline(std::unique_ptr<Document> baseline) {
  baseline_ = std::move(baseline);
  host_.baseline = baseline_.get();
  ++host_.baselines;
}

void Engine::pairPorts(std::string request, std::string reply) {
  std::erase_if(shown().profile.portPairs, [&](const PortPair& pair) { return pair.reply == reply; });
  shown().profile.portPairs.push_back({std::move(request), std::move(reply)});
  ++shown().profile.generation;
}

void Engine::watch(const std::string& name, bool watched) {
  std::erase(shown().profile.watched, name);
  if (watched) shown().profile.watched.push_back(name);
  ++shown().profile.generation;
}

bool Engine::analyse(double ms) {
  Deadline deadline = Deadline::after(ms);
  live_.analysis.update(deadline);
  return !deadline.cutShort();
}

bool Engine::prepareReport(const ReportRequest& request, double ms) {
  Deadline deadline = Deadline::after(ms);
  impact::prepareReport(shown().analysis, optionsOf(request), deadline);
  return !deadline.cutShort();
}

Answer Engine::report(const ReportRequest& request) {
  auto result = writeReport(shown().analysis, optionsOf(request));
  if (auto* error = std::get_if<ReportError>(&result)) return {{}, std::move(error->message)};
  return {std::move(std::get<std::string>(result)), {}};
}

std::string Engine::reportText(const ReportRequest& request, const Js<ReportStyle>& style) {
  return writeReportText(shown().analysis, optionsOf(request), style.get());
}

PlanAnswer Engine::planExperiment(const std::string& point, const std::string& function, const Numbers& keptSteps,
                                  double startMs, double endMs) {
  if (opened_) return {.error = "A file holds no messages or models, so nothing in it can be run again."};
  Deadline never = Deadline::never();
  live_.analysis.update(never);
  const Point* found = live_.analysis.points().find(point);
  const std::optional<NameId> name = live_.profile.names.find(function);
  if (found == nullptr) return {.error = "There is no point named " + point + " in the recording."};
  if (!name || !live_.profile.names[*name].isFunction())
    return {.error = "There is no probed function named " + function + "."};

  std::vector<Serial> kept;
  for (const int serial : emscripten::vecFromJSArray<int>(keptSteps)) kept.push_back(static_cast<Serial>(serial));
  const ImpactQuery query{.point = point,
                          .range = endMs > startMs ? Interval{fromMs(startMs), fromMs(endMs)} : kAllTime};
  auto result =
      impact::planExperiment(live_.analysis.schedule(), *found, live_.analysis.impact(query, never), *name, kept);
  if (auto* refusal = std::get_if<Refusal>(&result)) return {.error = std::move(refusal->reason)};
  planned_ = query;
  plan_ = std::move(std::get<ExperimentPlan>(result));
  PlanAnswer answer{.function = static_cast<int>(*name)};
  for (const Serial step : plan_.steps) answer.steps.call<void>("push", static_cast<int>(step));
  return answer;
}

Js<Verification> Engine::concludeExperiment(double speedup, const Js<Timings>& timings) {
  Deadline never = Deadline::never();
  live_.analysis.update(never);
  const Point* point = live_.analysis.points().find(planned_.point);
  if (point == nullptr) return Js(Verification{});
  const Verification verification =
      impact::concludeExperiment(live_.analysis.schedule(), *point, live_.analysis.impact(planned_, never),
                                 plan_.function, speedup, timings.get().pairs);
  live_.profile.verifications.push_back(verification);
  return Js(verification);
}

}  // namespace impact

EMSCRIPTEN_BINDINGS(engine) {
  using namespace impact;
  emscripten::register_type<Int32Array>("Int32Array");
  emscripten::register_type<Numbers>("number[]");
  emscripten::register_type<Strings>("string[]");
  emscripten::register_type<ReportRequest>(
      "{ points: string[] | undefined; top: number; self: boolean; together: string[] }");
  emscripten::value_object<Answer>("Answer").field("json", &Answer::json).field("error", &Answer::error);
  emscripten::value_object<PlanAnswer>("PlanAnswer")
      .field("function", &PlanAnswer::function)
      .field("steps", &PlanAnswer::steps)
      .field("error", &PlanAnswer::error);
  REGISTER_PROTOCOL_TYPE(results, Verification);
  REGISTER_PROTOCOL_TYPE(evidence, Timings);
  REGISTER_PROTOCOL_TYPE(formats, ReportStyle);
  emscripten::class_<Engine>("Engine")
      .constructor<double, double, double, int>()
      .function("addName", &Engine::addName)
      .function("openRealm", &Engine::openRealm)
      .function("addRealmName", &Engine::addRealmName)
      .function("serialOf", &Engine::serialOf)
      .function("undoClear", &Engine::undoClear)
      .function("swap", &Engine::swap)
      .function("isEmpty", &Engine::isEmpty)
      .function("setProbe", &Engine::setProbe)
      .function("laneBuffer", &Engine::laneBuffer)
      .function("ingest", &Engine::ingest)
      .function("clear", &Engine::clear)
      .function("setConditions", &Engine::setConditions)
      .function("showRecording", &Engine::showRecording)
      .function("setSource", &Engine::setSource)
      .function("dropBefore", &Engine::dropBefore)
      .function("unpin", &Engine::unpin)
      .function("hasBaseline", &Engine::hasBaseline)
      .function("pairPorts", &Engine::pairPorts)
      .function("watch", &Engine::watch)
      .function("analyse", &Engine::analyse)
      .function("prepareReport", &Engine::prepareReport)
      .function("report", &Engine::report)
      .function("reportText", &Engine::reportText)
      .function("planExperiment", &Engine::planExperiment)
      .function("concludeExperiment", &Engine::concludeExperiment);
}
