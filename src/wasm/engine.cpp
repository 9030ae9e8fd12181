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
  decoders_.emplace_back(live().profile, static_cast<std::size_t>(budgetBytes));
  live().profile.realms.front().kind = static_cast<RealmKind>(realmKind);
  live().profile.conditions.epoch = std::llround(epochMs * 1000) * kMicrosecond;
  live().profile.conditions.clockResolution = fromMs(clockResolutionMs);
}

void Engine::addName(std::string text, int kind, int module, std::string origin) {
  live().profile.names.add(
      {std::move(text), static_cast<NameKind>(kind), live().profile.names.checked(module), {}, std::move(origin)});
}

void Engine::openRealm(int realm, std::string name, int kind, double offsetMs) {
  const bool isNew = std::cmp_equal(realm, decoders_.size());
  if (isNew) live().profile.realms.push_back({std::move(name), static_cast<RealmKind>(kind), {}});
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
  live().profile.dropped += lost;
  for (const auto& [realm, lanes] : lanes_) decoderOf(realm).load(lanes[0], lanes[1]);
  Decoder::decodeAll(decoders_);
  lanes_.clear();
  noteRecords();
}

void Engine::setConditions(bool sampled, double charShare, double turnNs, const Strings& problems) {
  if (std::isfinite(turnNs)) live().profile.paces = {{turnNs}};
  if (live().profile.tasks.empty()) live().profile.conditions.capture = sampled ? Capture::Sampled : Capture::Polled;
  live().profile.conditions.charShare = charShare;
  live().profile.conditions.problems = emscripten::vecFromJSArray<std::string>(problems);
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
  live().analysis.update(deadline);
  if (!deadline.cutShort()) live().analysis.actions(deadline);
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

PlanAnswer Engine::planExperiment(const Js<Verification>& question, const Numbers& keptSteps) {
  std::vector<Serial> kept;
  for (const int serial : emscripten::vecFromJSArray<int>(keptSteps)) kept.push_back(static_cast<Serial>(serial));
  auto result = beginExperiment(question.get(), kept);
  if (auto* refusal = std::get_if<Refusal>(&result)) return {.error = std::move(refusal->reason)};
  const ExperimentPlan& plan = std::get<ExperimentPlan>(result);
  PlanAnswer answer{.function = static_cast<int>(plan.function),
                    .fixes = live().analysis.points().find(question.get().point)->fixes};
  for (const Serial step : plan.steps) answer.steps.call<void>("push", static_cast<int>(step));
  return answer;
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
      .field("fixes", &PlanAnswer::fixes)
      .field("error", &PlanAnswer::error);
  REGISTER_PROTOCOL_TYPE(results, Verification);
  REGISTER_PROTOCOL_TYPE(evidence, Timings);
  REGISTER_PROTOCOL_TYPE(formats, ReportStyle);
  emscripten::class_<Workspace>("Workspace")
      .function("undoClear", &Workspace::undoClear)
      .function("swap", &Workspace::swap)
      .function("isEmpty", &Workspace::isEmpty)
      .function("clear", &Workspace::clear)
      .function("showRecording", &Workspace::showRecording)
      .function("unpin", &Workspace::unpin)
      .function("hasBaseline", &Workspace::hasBaseline)
      .function("forgetCode", &Workspace::forgetCode)
      .function("failExperiment", &Workspace::failExperiment);
  emscripten::class_<Engine, emscripten::base<Workspace>>("Engine")
      .constructor<double, double, double, int>()
      .function("addName", &Engine::addName)
      .function("openRealm", &Engine::openRealm)
      .function("addRealmName", &Engine::addRealmName)
      .function("serialOf", &Engine::serialOf)
      .function("setProbe", &Engine::setProbe)
      .function("laneBuffer", &Engine::laneBuffer)
      .function("ingest", &Engine::ingest)
      .function("setConditions", &Engine::setConditions)
      .function("setSource", &Engine::setSource)
      .function("dropBefore", &Engine::dropBefore)
      .function("pairPorts", &Engine::pairPorts)
      .function("watch", &Engine::watch)
      .function("analyse", &Engine::analyse)
      .function("prepareReport", &Engine::prepareReport)
      .function("report", &Engine::report)
      .function("reportText", &Engine::reportText)
      .function("planExperiment", &Engine::planExperiment)
      .function("concludeExperiment", &Engine::conclude);
}
