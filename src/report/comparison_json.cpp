#include "report/comparison_json.hpp"

#include "advice/comparison_wording.hpp"
#include "base/json_text.hpp"
#include "base/sort.hpp"

namespace impact {
namespace {

void writeChange(JsonText& json, const Profile& profile, const Change& change) {
  const double perLength = profile.amount(kSecond) / kSecond;
  json.number("before", change.before * perLength);
  json.number("after", change.after * perLength);
  json.number("change", change.relative());
  json.number("margin", change.margin ? std::optional(*change.margin * perLength) : std::nullopt);
  json.text("verdict", verdictOf(change));
}

void writeBoxes(JsonText& json, std::string_view key, const Profile& profile, std::span<const DiffBox> boxes) {
  std::vector<const DiffBox*> ordered;
  for (const DiffBox& box : boxes) ordered.push_back(&box);
  // A first child starts exactly where its parent does.
  sortStably(ordered, {}, [](const DiffBox* box) { return std::pair(box->start, box->depth); });
  const auto list = json.array(key);
  for (const DiffBox* box : ordered) {
    const auto one = json.object();
    json.text("name", box->name);
    json.number("depth", box->depth);
    writeChange(json, profile, box->change);
  }
}

void writeFields(JsonText& json, const Profile& profile, const Comparison& comparison) {
  json.text("unit", profile.conditions.perCount > 0 ? "count" : "ms");
  if (comparison.point.empty()) {
    json.number("point", std::nullopt);
  } else {
    json.text("point", comparison.point);
  }
  json.text("summary", changeSentence(profile, comparison));
  writeChange(json, profile, comparison.whole);
  {
    const auto list = json.array("points");
    for (const PointChange& point : comparison.points) {
      const auto one = json.object();
      json.text("name", point.name);
      json.number("visitsBefore", point.visitsBefore);
      json.number("visitsAfter", point.visitsAfter);
      writeChange(json, profile, point.change);
    }
  }
  {
    const auto list = json.array("functions");
    for (const FunctionChange& function : comparison.functions) {
      const auto one = json.object();
      json.text("name", function.name);
      writeChange(json, profile, function.total);
      const auto self = json.object("self");
      writeChange(json, profile, function.self);
    }
  }
  const auto list = json.array("predictions");
  for (const Hindsight& hindsight : comparison.hindsight) {
    const auto one = json.object();
    json.text("function", hindsight.function);
    json.number("speedup", hindsight.speedup);
    json.number("predicted", hindsight.predicted);
    json.number("real", hindsight.real);
    json.text("summary", hindsightSentence(hindsight));
  }
}

}  // namespace

std::string writeComparison(const Profile& profile, const Comparison& comparison, double failAbove) {
  JsonText json;
  {
    const auto root = json.object();
    writeFields(json, profile, comparison);
    std::vector<std::string> warnings = comparison.warnings;
    for (const std::string& name : comparison.perhapsSlowerThan(failAbove))
      warnings.push_back(name + " measures as over the limit, but within its noise, so it passes. Record more runs.");
    json.texts("warnings", warnings);
    json.texts("regressions", comparison.slowerThan(failAbove));
    writeBoxes(json, "merged", profile, comparison.merged);
    writeBoxes(json, "inOrder", profile, comparison.inOrder);
  }
  return json.result();
}

}  // namespace impact
