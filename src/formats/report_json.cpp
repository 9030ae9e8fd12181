#include "formats/report_json.hpp"

#include <nlohmann/json.hpp>

#include "analysis/advice.hpp"
#include "analysis/virtual_clock.hpp"
#include "analysis/warnings.hpp"

namespace impact {
namespace {

using Json = nlohmann::json;

constexpr std::array<const char*, 7> kOrigins{"message", "chain",    "start-up", "frames",
                                              "section", "progress", "watched"};

bool isWanted(const Point& point, const ReportOptions& options) {
  return !options.points || std::ranges::find(*options.points, point.name) != options.points->end();
}

ImpactQuery queryFor(const Point& point, const ReportOptions& options, std::vector<NameId> group = {}) {
  return {point.name, options.basis, kAllTime, std::move(group)};
}

/// `inFunction` and `program` are the target's time and the app's, over the whole window.
Json curveJson(const Curve& curve, const std::string& name, Time inFunction, Time program) {
  Json points = Json::array();
  for (std::size_t step = 0; step <= kCurveSteps; ++step) {
    const CurvePoint& point = curve.points.at(step);
    const double apparent = apparentSpeedup(1, 1 - point.gain);
    Json& json = points.emplace_back();
    json["speedup"] = speedupAt(step);
    json["gain"] = point.gain;
    json["low"] = point.margin ? Json(point.low()) : Json();
    json["high"] = point.margin ? Json(point.high()) : Json();
    json["apparentSpeedup"] = apparent;
    json["impactScore"] = impactScore(apparent, inFunction, program);
  }
  Json json;
  json["function"] = name;
  json["share"] = curve.share;
  json["reordersFrom"] = curve.reordersFrom ? Json(speedupAt(*curve.reordersFrom)) : Json();
  json["curve"] = std::move(points);
  return json;
}

const char* listFor(const Name& name) {
  if (name.isFunction()) return "impacts";
  if (name.kind == NameKind::Module) return "modules";
  return name.kind == NameKind::Phase ? "phases" : "waits";
}

Json pointJson(Analysis& analysis, const Point& point, const ReportOptions& options, const std::vector<NameId>& group) {
  const Profile& profile = analysis.profile();
  Deadline never = Deadline::never();
  const FunctionTable& functions = analysis.functions({}, never);
  const PointStats& stats = analysis.stats(point, kAllTime, never);
  const Impact& impact = analysis.impact(queryFor(point, options), never);

  Json json;
  json["name"] = point.name;
  json["kind"] = point.isThroughput() ? "throughput" : "latency";
  json["origin"] = kOrigins.at(static_cast<std::size_t>(point.origin));
  // A throughput point is reached once more often than it has periods.
  json["visits"] = stats.count + (point.origin == PointOrigin::Progress ? 1 : 0);
  json["meanMs"] = toMs(stats.mean);
  json["p50Ms"] = toMs(stats.p50);
  json["p95Ms"] = toMs(stats.p95);
  if (point.origin == PointOrigin::Frames)
    json["missedShare"] = ratio(static_cast<Time>(point.missed), std::ssize(point.lengths));
  if (point.origin == PointOrigin::Message) {
    for (std::size_t i = 0; i < stats.phases.size(); ++i)
      json["phaseMs"][PointStats::kPhases.at(i)] = toMs(stats.phases.at(i));
  }
  json["caveats"] = caveatsFor(profile, point, impact);
  for (const char* list : {"advice", "impacts", "modules", "phases", "waits"}) json[list] = Json::array();
  for (const Advice& advice : adviceFor(profile, point, impact, kCurveSteps / 2))
    json["advice"].push_back(advice.sentence);

  for (const Curve& curve : impact.curves()) {
    const Name& name = profile.names[curve.target];
    Json& list = json[listFor(name)];
    const FunctionTotals totals = functions[curve.target];
    const Time time = options.basis == Basis::Total ? totals.total : totals.self;
    const bool limited = name.isFunction() || name.kind == NameKind::Module;
    if (!limited || list.size() < options.top) list.push_back(curveJson(curve, name.text, time, functions.busy()));
  }
  if (!group.empty()) {
    const Curve* curve = analysis.impact(queryFor(point, options, group), never).find(kGroup);
    if (curve != nullptr) json["together"] = curveJson(*curve, "together", curve->time, functions.busy());
  }
  return json;
}

Json lazyJson(const Profile& profile, const LazyTally& tally) {
  Json json;
  json["function"] = profile.text(tally.function);
  json["hits"] = tally.hits;
  json["misses"] = tally.misses;
  json["missMs"] = toMs(tally.missTime);
  json["missesByFunction"] = tally.functionChanged;
  json["missesByArgument"] = json["equalByArgument"] = Json::array();
  for (const LazyArgument& argument : tally.arguments) {
    json["missesByArgument"].push_back(argument.changed);
    json["equalByArgument"].push_back(argument.equalAnyway);
  }
  return json;
}

}  // namespace

void prepareReport(Analysis& analysis, const ReportOptions& options, Deadline& deadline) {
  analysis.update(deadline);
  analysis.functions({}, deadline);
  std::size_t prepared = 0;
  for (const Point& point : analysis.points().all()) {
    if (!isWanted(point, options) || deadline.cutShort()) continue;
    analysis.stats(point, kAllTime, deadline);
    if (prepared++ < Analysis::kKeptImpacts) analysis.impact(queryFor(point, options), deadline);
  }
}

std::variant<std::string, ReportError> writeReport(Analysis& analysis, const ReportOptions& options) {
  const Profile& profile = analysis.profile();
  std::vector<NameId> group;
  for (const std::string& text : options.together) {
    const std::optional<NameId> name = profile.names.find(text);
    if (!name) return ReportError{"There is no function, module, phase or wait named " + text + "."};
    group.push_back(*name);
  }
  Deadline never = Deadline::never();
  analysis.update(never);

  Json json;
  json["capture"] = profile.conditions.capture == Capture::Sampled ? "sampled" : "polled";
  json["unit"] = "ms";
  json["window"]["startMs"] = toMs(profile.window.start);
  json["window"]["endMs"] = toMs(profile.window.end);
  json["dropped"] = profile.dropped;
  json["clockResolutionMs"] = toMs(profile.conditions.clockResolution);
  json["memoryBytes"] = profile.bytes();
  for (const char* list : {"functions", "phases", "points", "lazy"}) json[list] = Json::array();

  for (const Point& point : analysis.points().all()) {
    if (isWanted(point, options)) json["points"].push_back(pointJson(analysis, point, options, group));
    analysis.trim();
  }

  const FunctionTable& functions = analysis.functions({}, never);
  json["busyMs"] = toMs(functions.busy());
  json["warnings"] = warningsFor(profile, functions);
  for (const NameId id : functions.names()) {
    const Name& name = profile.names[id];
    if (!name.isFunction() && name.kind != NameKind::Phase) continue;
    Json& row = json[name.isFunction() ? "functions" : "phases"].emplace_back();
    row["name"] = name.text;
    row["total"] = toMs(functions[id].total);
    row["self"] = toMs(functions[id].self);
    if (name.isFunction()) row["calls"] = functions[id].calls;
  }
  for (const LazyTally& tally : functions.lazy()) json["lazy"].push_back(lazyJson(profile, tally));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace impact
