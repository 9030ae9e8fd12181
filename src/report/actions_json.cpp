#include "report/actions_json.hpp"

#include "advice/crash_wording.hpp"
#include "advice/verdict.hpp"

namespace impact {
namespace {

constexpr std::size_t kActionsWithCurves = 5;
constexpr std::size_t kMaxScripts = 5;
constexpr std::size_t kMaxRequests = 200;

void writeParts(JsonText& json, const Breakdown& breakdown) {
  for (const bool areDetails : {false, true}) {
    const auto object = json.object(areDetails ? "detailMs" : "partsMs");
    for (std::size_t i = 0; i < kPartCount; ++i) {
      const auto part = static_cast<Part>(i);
      Time time = breakdown[part];
      for (std::size_t j = 0; j < kPartCount; ++j)
        time += partAround(static_cast<Part>(j)) == part ? breakdown.parts.at(j) : 0;
      if (partAround(part).has_value() == areDetails) json.number(keyOf(part), toMs(time));
    }
  }
}

void writeNamed(JsonText& json, std::string_view key, const Profile& profile,
                std::span<const std::pair<NameId, Time>> times) {
  const auto list = json.array(key);
  for (const auto& [name, time] : times) {
    const auto one = json.object();
    json.text("name", profile.text(name));
    json.number("ms", toMs(time));
  }
}

void writeCrash(JsonText& json, const Profile& profile, const Crash& crash) {
  const auto object = json.object();
  json.text("message", crash.message);
  json.text("function", crash.function);
  json.text("error", crash.error);
  json.number("count", crash.count);
  json.text("explanation", explanationOf(profile, crash));
}

void writeAction(JsonText& json, Analysis& analysis, const Action& action, bool withCurves) {
  const Profile& profile = analysis.profile();
  Deadline never = Deadline::never();
  const Verdict verdict = verdictOn(analysis, action, withCurves, never);
  const Breakdown& breakdown = analysis.breakdown(action);
  const auto object = json.object();
  json.text("name", action.name);
  json.number("visits", action.periods);
  json.number("meanMs", toMs(action.mean()));
  json.text("verdict", verdict.sentences);
  json.flag("background", action.background);
  if (verdict.finding != nullptr) {
    json.text("finding", verdict.finding->id);
    json.number("savedMs", toMs(verdict.saved));
  }
  if (profile.names[verdict.function].isFunction()) json.text("function", profile.text(verdict.function));
  {
    const auto list = json.array("points");
    for (const Point* point : pointsOf(action, analysis.points())) json.text({}, point->name);
  }
  writeParts(json, breakdown);
  json.number("forcedLayoutMs", toMs(breakdown.forcedLayout));
  writeNamed(json, "scripts", profile,
             std::span(breakdown.scripts).first(std::min(breakdown.scripts.size(), kMaxScripts)));
  if (breakdown.scriptBytes == 0) return;
  json.number("scriptBytes", breakdown.scriptBytes);
  writeNamed(json, "constants", profile, breakdown.constants);
}

void writeRequests(JsonText& json, const Analysis& analysis) {
  const Profile& profile = analysis.profile();
  std::vector<const Transfer*> requests;
  for (const Transfer& one : analysis.tracks().traffic | std::views::reverse) {
    if (one.from == Party::Elm && one.to == Party::Server && requests.size() < kMaxRequests) requests.push_back(&one);
  }
  const auto list = json.array("requests");
  for (const Transfer* request : requests | std::views::reverse) {
    const bool isOver = request->outcome != NameId::None;
    const auto one = json.object();
    json.text("name", profile.text(request->name));
    json.text("sentBy", profile.text(request->message));
    json.text("outcome",
              isOver ? profile.text(request->outcome) : (analysis.tracks().knowsOutcomes ? "pending" : "unknown"));
    json.number("bytes", request->bytes);
    json.number("ms", isOver ? std::optional(toMs(request->length)) : std::nullopt);
  }
}

void writeCensus(JsonText& json, const Census& census) {
  const auto object = json.object();
  json.text("point", census.point);
  json.number("nodes", census.nodes);
  {
    const auto list = json.array("calls");
    for (const CallCount& call : census.calls) {
      const auto one = json.object();
      json.text("caller", call.caller);
      json.text("callee", call.callee);
      json.number("count", call.count);
    }
  }
  const auto list = json.array("views");
  for (const ViewWork& view : census.views) {
    const auto one = json.object();
    json.text("function", view.function);
    json.number("built", view.built);
    json.number("removed", view.removed);
    json.number("patched", view.patched);
    json.number("unchanged", view.unchanged);
  }
}

void writeVerification(JsonText& json, const Verification& proof) {
  const auto object = json.object();
  json.text("point", proof.point);
  json.text("function", proof.function);
  json.number("speedup", proof.speedup);
  json.number("predicted", proof.predicted);
  json.number("measured", proof.measured);
  json.number("low", proof.low);
  json.number("high", proof.high);
}

}  // namespace

void writeActions(JsonText& json, Analysis& analysis) {
  Deadline never = Deadline::never();
  {
    const auto list = json.array("actions");
    std::size_t written = 0;
    for (const Action* action : analysis.actions(never).ranked())
      writeAction(json, analysis, *action, written++ < kActionsWithCurves);
  }
  {
    const auto list = json.array("crashes");
    for (const Crash& crash : analysis.crashes()) writeCrash(json, analysis.profile(), crash);
  }
  if (const auto& tasks = analysis.profile().tasks; !tasks.empty() && tasks.back().fixes != NameId::None)
    json.text("fixesLabel", analysis.points().labelOf(tasks.back().fixes));
  writeRequests(json, analysis);
  {
    const auto list = json.array("censuses");
    for (const Census& census : analysis.profile().censuses) writeCensus(json, census);
  }
  const auto list = json.array("verifications");
  for (const Verification& proof : analysis.profile().verifications) writeVerification(json, proof);
}

}  // namespace impact
