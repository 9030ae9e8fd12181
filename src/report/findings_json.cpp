#include "report/findings_json.hpp"

#include "advice/finding_wording.hpp"
#include "advice/inquiry.hpp"

namespace impact {
namespace {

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
  if (finding.patch.empty()) {
    json.null("patch");
  } else {
    json.text("patch", finding.patch);
  }
}

}  // namespace

void writeFindings(JsonText& json, const Profile& profile, std::string_view point) {
  {
    const auto list = json.array("findings");
    for (const StoredFinding* finding : rankedFindings(profile, point)) writeFinding(json, *finding);
  }
  const auto list = json.array("inspections");
  for (const Inspection& inspection : profile.inspections) {
    if (!point.empty() && inspection.point != point) continue;
    const auto one = json.object();
    json.text("point", inspection.point);
    json.number("steps", inspection.steps);
    if (!inspection.obstacle.empty()) json.text("obstacle", inspection.obstacle);
  }
}

}  // namespace impact
