#include "report/findings_json.hpp"

#include "advice/outcome_wording.hpp"
#include "advice/ranking.hpp"

namespace impact {
namespace {

void textOrNull(JsonText& json, std::string_view key, std::string_view text) {
  if (text.empty()) {
    json.null(key);
  } else {
    json.text(key, text);
  }
}

void writeFinding(JsonText& json, const StoredFinding& finding) {
  const auto object = json.object();
  for (const auto& [key, text] :
       {std::pair("id", &finding.id), std::pair("kind", &finding.kind), std::pair("point", &finding.point),
        std::pair("function", &finding.function), std::pair("title", &finding.title),
        std::pair("evidence", &finding.evidence), std::pair("fix", &finding.fix)}) {
    json.text(key, *text);
  }
  if (finding.file.empty()) {
    json.null("site");
  } else {
    const auto site = json.object("site");
    json.text("file", finding.file);
    json.number("line", finding.line);
  }
  json.number("gain", finding.gain);
  json.number("low", finding.proven ? std::optional(finding.gain - finding.margin) : std::nullopt);
  json.number("high", finding.proven ? std::optional(std::min(1.0, finding.gain + finding.margin)) : std::nullopt);
  json.number("beforeMs", finding.beforeMs);
  json.number("savedMs", finding.beforeMs * finding.gain);
  json.flag("proven", finding.proven);
  json.text("outcome", outcomeOf(finding));
  json.text("certainty", certaintyOf(finding));
  json.texts("overlaps", finding.overlaps);
  const char* checked = finding.patchState == PatchState::Compiled ? "compiled" : "copy";
  textOrNull(json, "checked", finding.compared ? checked : "");
  textOrNull(json, "action", finding.action);
  textOrNull(json, "changes", finding.changes);
  textOrNull(json, "patch", finding.patch);
  if (!finding.patchNote.empty()) json.text("patchNote", finding.patchNote);
}

}  // namespace

void writeFindings(JsonText& json, const Profile& profile, std::span<const std::string> points, const Action* action) {
  {
    const auto list = json.array("findings");
    for (const StoredFinding* finding :
         action != nullptr ? rankedFindingsOf(profile, *action) : rankedFindings(profile, points))
      writeFinding(json, *finding);
  }
  const auto list = json.array("inspections");
  for (const Inspection& inspection : profile.inspections) {
    if (!points.empty() && std::ranges::count(points, inspection.point) == 0) continue;
    if (action != nullptr && !inspection.action.empty() && inspection.action != action->name) continue;
    const auto one = json.object();
    json.text("point", inspection.point);
    if (!inspection.action.empty()) json.text("action", inspection.action);
    json.number("steps", inspection.steps);
    if (!inspection.obstacle.empty()) json.text("obstacle", inspection.obstacle);
    const auto passed = json.array("passedOver");
    for (const PassedOver& entry : inspection.passedOver) {
      const auto object = json.object();
      PassedOver::forEachField(entry, [&](const char* key, const std::string& text) { json.text(key, text); });
    }
  }
}

}  // namespace impact
