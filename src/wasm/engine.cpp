#include "wasm/engine.hpp"

#include <emscripten/bind.h>

#include "formats/report_json.hpp"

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

Engine::Engine(double budgetBytes, double clockResolutionMs)
    : decoder_(profile_, static_cast<std::size_t>(budgetBytes)), analysis_(profile_) {
  profile_.conditions.clockResolution = fromMs(clockResolutionMs);
}

void Engine::addName(std::string text, int kind, int module) {
  profile_.names.add({std::move(text), static_cast<NameKind>(kind), profile_.names.checked(module)});
}

void Engine::addProbe(int name, int owner, bool counted) {
  decoder_.addProbe({profile_.names.checked(name), profile_.names.checked(owner), counted});
}

Int32Array Engine::laneBuffer(int lane, int words) {
  std::vector<std::int32_t>& buffer = lanes_.at(static_cast<std::size_t>(lane));
  buffer.resize(static_cast<std::size_t>(words));
  return Int32Array(val(emscripten::typed_memory_view(buffer.size(), buffer.data())));
}

void Engine::ingest(int lost) {
  profile_.dropped += lost;
  decoder_.decode(lanes_[0], lanes_[1]);
  lanes_ = {};
}

void Engine::clear(double nowMs) {
  profile_.clear(fromMs(nowMs));
  host_.proofs.clear();
  host_.refusal.clear();
}

void Engine::setConditions(bool sampled, double charShare, const Strings& problems) {
  if (profile_.tasks.empty()) profile_.conditions.capture = sampled ? Capture::Sampled : Capture::Polled;
  profile_.conditions.charShare = charShare;
  profile_.conditions.problems = emscripten::vecFromJSArray<std::string>(problems);
}

void Engine::pairPorts(std::string request, std::string reply) {
  std::erase_if(profile_.portPairs, [&](const PortPair& pair) { return pair.reply == reply; });
  profile_.portPairs.push_back({std::move(request), std::move(reply)});
  ++profile_.generation;
}

void Engine::watch(const std::string& name, bool watched) {
  std::erase(profile_.watched, name);
  if (watched) profile_.watched.push_back(name);
  ++profile_.generation;
}

bool Engine::prepareReport(const ReportRequest& request, double ms) {
  Deadline deadline = Deadline::after(ms);
  impact::prepareReport(analysis_, optionsOf(request), deadline);
  return !deadline.cutShort();
}

Answer Engine::report(const ReportRequest& request) {
  auto result = writeReport(analysis_, optionsOf(request));
  if (auto* error = std::get_if<ReportError>(&result)) return {{}, std::move(error->message)};
  return {std::move(std::get<std::string>(result)), {}};
}

PlanAnswer Engine::planExperiment(const std::string& point, const std::string& function, const Numbers& keptSteps) {
  Deadline never = Deadline::never();
  analysis_.update(never);
  const Point* found = analysis_.points().find(point);
  const std::optional<NameId> name = profile_.names.find(function);
  if (found == nullptr) return {.error = "There is no point named " + point + " in the recording."};
  if (!name || !profile_.names[*name].isFunction())
    return {.error = "There is no probed function named " + function + "."};

  std::vector<Serial> kept;
  for (const int serial : emscripten::vecFromJSArray<int>(keptSteps)) kept.push_back(static_cast<Serial>(serial));
  auto result =
      impact::planExperiment(analysis_.schedule(), *found, analysis_.impact({.point = point}, never), *name, kept);
  if (auto* refusal = std::get_if<Refusal>(&result)) return {.error = std::move(refusal->reason)};
  plannedPoint_ = point;
  plan_ = std::move(std::get<ExperimentPlan>(result));
  PlanAnswer answer;
  for (const Serial step : plan_.steps) answer.steps.call<void>("push", static_cast<int>(step));
  return answer;
}

Verdict Engine::concludeExperiment(double speedup, double achieved, const Numbers& rounds) {
  Deadline never = Deadline::never();
  analysis_.update(never);
  const Point* point = analysis_.points().find(plannedPoint_);
  if (point == nullptr) return {NAN, NAN, NAN, NAN};
  const std::vector<double> times = emscripten::vecFromJSArray<double>(rounds);
  std::vector<Round> pairs;
  for (std::size_t i = 0; i + 1 < times.size(); i += 2) pairs.push_back({times[i], times[i + 1]});
  const Verdict verdict = impact::concludeExperiment(*point, analysis_.impact({.point = plannedPoint_}, never), plan_,
                                                     speedup, achieved, pairs);
  host_.proofs.push_back({plannedPoint_, plan_.function, speedup, verdict});
  return verdict;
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
      .field("steps", &PlanAnswer::steps)
      .field("error", &PlanAnswer::error);
  emscripten::value_object<Verdict>("Verdict")
      .field("predicted", &Verdict::predicted)
      .field("measured", &Verdict::measured)
      .field("low", &Verdict::low)
      .field("high", &Verdict::high);
  emscripten::class_<Engine>("Engine")
      .constructor<double, double>()
      .function("addName", &Engine::addName)
      .function("addProbe", &Engine::addProbe)
      .function("laneBuffer", &Engine::laneBuffer)
      .function("ingest", &Engine::ingest)
      .function("clear", &Engine::clear)
      .function("setConditions", &Engine::setConditions)
      .function("pairPorts", &Engine::pairPorts)
      .function("watch", &Engine::watch)
      .function("prepareReport", &Engine::prepareReport)
      .function("report", &Engine::report)
      .function("planExperiment", &Engine::planExperiment)
      .function("concludeExperiment", &Engine::concludeExperiment);
}
