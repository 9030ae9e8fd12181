/// Making and reading findings, as JavaScript sees it.
#include "advice/aim.hpp"
#include "advice/cut.hpp"
#include "advice/inquiry.hpp"
#include "analysis/work/weights.hpp"
#include "base/words.hpp"
#include "report/findings_json.hpp"
#include "report/report_text.hpp"
#include "wasm/engine.hpp"

namespace impact {
namespace {

Document& upToDate(Document& document) {
  Deadline never = Deadline::never();
  document.analysis.update(never);
  return document;
}

Js<Agenda> agenda(Engine& engine, const std::string& only) {
  return Js(agendaOf(upToDate(engine.live()).analysis, only));
}

bool isPointOrAction(Engine& engine, const std::string& name) {
  Analysis& analysis = upToDate(engine.shown()).analysis;
  Deadline never = Deadline::never();
  return analysis.points().find(name) != nullptr || analysis.actions(never).find(name) != nullptr;
}

void keepCensus(Engine& engine, const Js<Census>& given) {
  std::vector<Census>& all = engine.live().profile.censuses;
  Census census = given.get();
  std::erase_if(all, [&](const Census& old) { return old.point == census.point; });
  all.push_back(std::move(census));
}

void addRun(Engine& engine, std::string point, double ms) {
  engine.shown().profile.runs.push_back({std::move(point), ms});
}

void addGap(Engine& engine, std::string reason) { engine.shown().profile.gaps.push_back({std::move(reason)}); }

/// Empty if the profile is whole.
std::string firstGap(Engine& engine) {
  const std::vector<Gap>& gaps = engine.shown().profile.gaps;
  return gaps.empty() ? "" : gaps.front().reason;
}

bool showsFile(Engine& engine) { return &engine.shown() != &engine.live(); }

/// Of what is shown: for these points, for one action, or without a name for all.
std::string findingsJson(Engine& engine, const Strings& names) {
  Analysis& analysis = upToDate(engine.shown()).analysis;
  Deadline never = Deadline::never();
  std::vector<std::string> points = emscripten::vecFromJSArray<std::string>(names);
  const bool isAction = points.size() == 1 && analysis.points().find(points.front()) == nullptr;
  const Action* action = isAction ? analysis.actions(never).find(points.front()) : nullptr;
  if (action != nullptr) {
    for (const Point* point : pointsOf(*action, analysis.points())) points.push_back(point->name);
  }
  JsonText json;
  {
    const auto root = json.object();
    writeFindings(json, analysis.profile(), points, action);
  }
  return json.result();
}

const StoredFinding& findingOf(const Document& document, const std::string& id) {
  static const StoredFinding none;
  const auto found = std::ranges::find(document.profile.findings, id, &StoredFinding::id);
  return found == document.profile.findings.end() ? none : *found;
}

Js<Recipes> recipesOf(Engine& engine, const std::string& id) {
  const StoredFinding& finding = findingOf(engine.shown(), id);
  Recipes recipes{finding.along};
  recipes.all.insert(recipes.all.begin(), finding.recipe);
  return Js(recipes);
}

Js<Cut> cut(const Js<Dependencies>& graph) { return Js(cutOf(graph.get())); }

/// Of each `WorkKind` in turn, in steps.
Js<Weights> workWeights() {
  Weights weights;
  for (std::size_t kind = 0; kind < wordsOf(WorkKind{}).size(); ++kind)
    weights.ofKinds.push_back(ratio(weightOf(static_cast<WorkKind>(kind)), kStep));
  return Js(weights);
}

std::string liveTitleOf(Engine& engine, const std::string& id) { return findingOf(engine.live(), id).title; }

void setShownPatch(Engine& engine, const std::string& id, const Js<Patched>& patched) {
  setPatch(engine.shown().profile, id, patched.get());
}

void setLivePatch(Engine& engine, const std::string& id, const Js<Patched>& patched) {
  setPatch(engine.live().profile, id, patched.get());
}

std::string patchText(Engine& engine, const std::string& id) {
  const std::vector<const StoredFinding*> findings = rankedFindings(engine.shown().profile);
  const auto found = std::ranges::find(findings, id, &StoredFinding::id);
  return found == findings.end() ? "" : writePatchText(**found);
}

std::string projectFolder(Engine& engine) {
  const std::vector<ProjectPlace>& projects = engine.shown().profile.projects;
  return projects.empty() ? "" : projects.front().folder;
}

void setProjectFolder(Engine& engine, std::string folder) { engine.shown().profile.projects = {{std::move(folder)}}; }

}  // namespace

/// An `Inquiry` into a point of the recording.
class Inspecting {
 public:
  Inspecting(Engine& engine, const std::string& point, const std::string& action)
      : document_(&engine.live()), point_(point), action_(action), inquiry_(*document_, point, action) {}

  Js<Plan> plan(const Numbers& keptSteps) {
    const Point* point = upToDate(*document_).analysis.points().find(point_);
    if (point == nullptr) return Js(Plan{.obstacle = "It is no longer in the recording."});
    return Js(planFor(document_->analysis, *point, action_, emscripten::vecFromJSArray<std::int32_t>(keptSteps)));
  }
  void judge(const Js<Evidence>& evidence) { current().judge(evidence.get()); }
  Js<NextCandidate> next() { return Js(inquiry_.next()); }
  bool isWorthTiming(const Js<Counted>& counted) { return current().isWorthTiming(counted.get()); }
  std::string conclude(const Js<Proof>& proof) { return current().conclude(proof.get()); }
  void finish(int steps, const std::string& obstacle) { current().finish(steps, obstacle); }

 private:
  Inquiry& current() {
    upToDate(*document_);
    return inquiry_;
  }

  Document* document_;
  std::string point_;
  std::string action_;
  Inquiry inquiry_;
};

}  // namespace impact

EMSCRIPTEN_BINDINGS(findings) {
  using namespace impact;
  REGISTER_PROTOCOL_TYPE(results, Recipe);
  REGISTER_PROTOCOL_TYPE(results, Census);
  REGISTER_PROTOCOL_TYPE(evidence, Agenda);
  REGISTER_PROTOCOL_TYPE(evidence, Plan);
  REGISTER_PROTOCOL_TYPE(evidence, Evidence);
  REGISTER_PROTOCOL_TYPE(evidence, NextCandidate);
  REGISTER_PROTOCOL_TYPE(evidence, Dependencies);
  REGISTER_PROTOCOL_TYPE(evidence, Cut);
  REGISTER_PROTOCOL_TYPE(evidence, Weights);
  REGISTER_PROTOCOL_TYPE(evidence, Recipes);
  REGISTER_PROTOCOL_TYPE(evidence, Counted);
  REGISTER_PROTOCOL_TYPE(evidence, Proof);
  REGISTER_PROTOCOL_TYPE(evidence, Patched);
  emscripten::function("agenda", &agenda);
  emscripten::function("isPointOrAction", &isPointOrAction);
  emscripten::function("keepCensus", &keepCensus);
  emscripten::function("addRun", &addRun);
  emscripten::function("addGap", &addGap);
  emscripten::function("firstGap", &firstGap);
  emscripten::function("showsFile", &showsFile);
  emscripten::function("findingsJson", &findingsJson);
  emscripten::function("setShownPatch", &setShownPatch);
  emscripten::function("setLivePatch", &setLivePatch);
  emscripten::function("patchText", &patchText);
  emscripten::function("recipesOf", &recipesOf);
  emscripten::function("cut", &cut);
  emscripten::function("workWeights", &workWeights);
  emscripten::function("projectFolder", &projectFolder);
  emscripten::function("setProjectFolder", &setProjectFolder);
  emscripten::function("liveTitleOf", &liveTitleOf);
  emscripten::class_<Inspecting>("Inspecting")
      .constructor<Engine&, const std::string&, const std::string&>()
      .function("plan", &Inspecting::plan)
      .function("judge", &Inspecting::judge)
      .function("next", &Inspecting::next)
      .function("isWorthTiming", &Inspecting::isWorthTiming)
      .function("conclude", &Inspecting::conclude)
      .function("finish", &Inspecting::finish);
}
