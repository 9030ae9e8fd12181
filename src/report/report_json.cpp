#include "report/report_json.hpp"

#include "advice/curve_wording.hpp"
#include "advice/warnings.hpp"
#include "analysis/causal/coz_curves.hpp"
#include "analysis/causal/virtual_clock.hpp"
#include "report/actions_json.hpp"
#include "report/findings_json.hpp"

namespace impact {
namespace {

constexpr std::array<const char*, 7> kOrigins{"message", "chain",    "start-up", "frames",
                                              "section", "progress", "watched"};

bool isWanted(const std::string& point, const ReportOptions& options) {
  return !options.points || std::ranges::find(*options.points, point) != options.points->end();
}

ImpactQuery queryFor(const Point& point, const ReportOptions& options, std::vector<NameId> group = {}) {
  return {point.name, options.basis, kAllTime, std::move(group)};
}

void writeName(JsonText& json, std::string_view key, const Profile& profile, NameId id) {
  const Name& name = profile.names[id];
  json.text(key, name.text);
  if (profile.text(id) != name.text) json.text("label", profile.text(id));
}

/// `inFunction` and `program` are the target's time and the app's, over the whole window.
void writeCurve(JsonText& json, const Curve& curve, Time inFunction, Time program) {
  json.number("share", curve.share);
  json.number("reordersFrom", curve.reordersFrom ? std::optional(speedupAt(*curve.reordersFrom)) : std::nullopt);
  const auto list = json.array("curve");
  for (std::size_t step = 0; step <= kCurveSteps; ++step) {
    const CurvePoint& point = curve.points.at(step);
    const double apparent = apparentSpeedup(1, 1 - point.gain);
    const auto one = json.object();
    json.number("speedup", speedupAt(step));
    json.number("gain", point.gain);
    json.number("low", point.margin ? std::optional(point.low()) : std::nullopt);
    json.number("high", point.margin ? std::optional(point.high()) : std::nullopt);
    json.number("apparentSpeedup", apparent);
    json.number("impactScore", impactScore(apparent, inFunction, program));
  }
}

std::string_view listFor(const Name& name) {
  if (name.isFunction()) return "impacts";
  if (name.kind == NameKind::Module) return "modules";
  return name.kind == NameKind::Phase ? "phases" : "waits";
}

void writeStats(JsonText& json, const Point& point, const PointStats& stats) {
  json.text("name", point.name);
  json.text("kind", point.isThroughput() ? "throughput" : "latency");
  json.text("origin", kOrigins.at(static_cast<std::size_t>(point.origin)));
  // A throughput point is reached once more often than it has periods.
  json.number("visits", stats.count + (point.origin == PointOrigin::Progress ? 1 : 0));
  json.number("meanMs", toMs(stats.mean));
  json.number("p50Ms", toMs(stats.p50));
  json.number("p95Ms", toMs(stats.p95));
  if (point.origin == PointOrigin::Frames) json.number("missedShare", stats.missedShare());
  if (point.origin != PointOrigin::Message) return;
  const auto phases = json.object("phaseMs");
  for (std::size_t i = 0; i < stats.phases.size(); ++i)
    json.number(wordOf(PointStats::kPhases.at(i)), toMs(stats.phases.at(i)));
}

void writePoint(JsonText& json, Analysis& analysis, const Point& point, const ReportOptions& options,
                const std::vector<NameId>& group) {
  const Profile& profile = analysis.profile();
  Deadline never = Deadline::never();
  const FunctionTable& functions = analysis.functions({}, never);
  const Impact& impact = analysis.impact(queryFor(point, options), never);

  const auto object = json.object();
  writeStats(json, point, analysis.stats(point, kAllTime, never));
  if (!point.fixes.empty()) {
    const auto list = json.array("fixes");
    for (const auto id : std::views::split(point.fixes, ' ')) json.text({}, std::string_view(id.begin(), id.end()));
  }
  json.texts("caveats", caveatsFor(profile, point, impact));
  {
    const auto list = json.array("advice");
    for (const Advice& advice : adviceFor(profile, point, impact, kCurveSteps / 2)) json.text({}, advice.sentence);
  }
  for (const std::string_view key : {"impacts", "modules", "phases", "waits"}) {
    const auto list = json.array(key);
    std::size_t room = key == "impacts" || key == "modules" ? options.top : SIZE_MAX;
    for (const Curve& curve : impact.curves()) {
      const Name& name = profile.names[curve.target];
      if (listFor(name) != key || room == 0) continue;
      --room;
      const FunctionTotals totals = functions[curve.target];
      const auto one = json.object();
      writeName(json, "function", profile, curve.target);
      writeCurve(json, curve, options.basis == Basis::Total ? totals.total : totals.self, functions.busy());
    }
  }
  if (const Curve* curve =
          group.empty() ? nullptr : analysis.impact(queryFor(point, options, group), never).find(kGroup)) {
    const auto together = json.object("together");
    json.text("function", "together");
    writeCurve(json, *curve, curve->time, functions.busy());
  }
}

void writeCozPoint(JsonText& json, const Profile& profile, const CozPoint& point, std::size_t top) {
  const auto object = json.object();
  json.text("name", profile.text(point.name));
  json.text("kind", point.latency ? "latency" : "throughput");
  json.text("origin", "experiments");
  json.number("visits", point.visits);
  json.number("meanMs", point.mean / kMillisecond);
  json.texts("caveats", point.caveats);
  for (const std::string_view key : {"p50Ms", "p95Ms"}) json.number(key, std::nullopt);
  for (const std::string_view key : {"advice", "modules", "phases", "waits"}) json.texts(key, {});
  const auto impacts = json.array("impacts");
  for (const CozCurve& curve : std::span(point.curves).first(std::min(top, point.curves.size()))) {
    const auto impact = json.object();
    json.text("function", profile.text(curve.line));
    for (const std::string_view key : {"share", "reordersFrom"}) json.number(key, std::nullopt);
    const auto list = json.array("curve");
    for (const auto& [speedup, gain] : curve.points) {
      const auto one = json.object();
      json.number("speedup", speedup);
      json.number("gain", gain);
      json.number("apparentSpeedup", apparentSpeedup(1, 1 - gain));
      for (const std::string_view key : {"low", "high", "impactScore"}) json.number(key, std::nullopt);
    }
  }
}

void writeLazy(JsonText& json, const Profile& profile, const LazyTally& tally) {
  const auto object = json.object();
  writeName(json, "function", profile, tally.function);
  json.number("hits", tally.hits);
  json.number("misses", tally.misses);
  json.number("missMs", toMs(tally.missTime));
  json.number("missesByFunction", tally.functionChanged);
  for (const auto& [key, field] : {std::pair("missesByArgument", &LazyArgument::changed),
                                   std::pair("equalByArgument", &LazyArgument::equalAnyway)}) {
    const auto list = json.array(key);
    for (const LazyArgument& argument : tally.arguments) json.number({}, argument.*field);
  }
}

void writeConditions(JsonText& json, const Profile& profile) {
  json.text("capture", nameOf(profile.conditions.capture));
  json.text("unit", profile.conditions.perCount > 0 ? "count" : "ms");
  json.number("dropped", profile.dropped);
  json.number("clockResolutionMs", toMs(profile.conditions.clockResolution));
  json.number("memoryBytes", profile.bytes());
  {
    const auto window = json.object("window");
    json.number("startMs", profile.amount(profile.window.start));
    json.number("endMs", profile.amount(profile.window.end));
  }
  const auto list = json.array("threads");
  // A recording's own thread is listed only if it has several.
  const bool hasSeveral = std::ranges::count(profile.realms, false, &Realm::isImported) > 1;
  for (const Realm& thread : profile.realms) {
    if (thread.spans.size() == 0 || !(hasSeveral || thread.isImported())) continue;
    const auto one = json.object();
    json.text("name", thread.name);
    json.number("startMs", profile.amount(thread.spans.extent().start));
    json.number("endMs", profile.amount(thread.spans.extent().end));
  }
}

/// A function with only its own site lists none: the figures would be the function's.
void writeSites(JsonText& json, const Profile& profile, const FunctionTable& functions, std::span<const SiteId> sites) {
  constexpr std::array<const char*, kSiteKindCount> kKinds{"definition", "let", "lambda", "call"};
  if (sites.size() < 2) return;
  const auto list = json.array("sites");
  for (const SiteId id : sites) {
    const Site& site = profile.sites[indexOf(id)];
    if (site.kind == SiteKind::Call && functions.of(id).calls == 0) continue;
    const auto one = json.object();
    json.text("kind", kKinds.at(static_cast<std::size_t>(site.kind)));
    if (site.kind == SiteKind::Call) json.text("in", profile.text(site.owner));
    json.number("ordinal", site.ordinal);
    if (site.line > 0) json.number("line", site.line);
    json.number("calls", functions.of(id).calls);
    json.number("total", toMs(functions.of(id).total));
    json.number("self", toMs(functions.of(id).self));
  }
}

void writeTotals(JsonText& json, const Profile& profile, const FunctionTable& functions) {
  json.number("busyMs", profile.amount(functions.busy()));
  json.texts("warnings", warningsFor(profile, functions));
  const std::vector<NameId> names = functions.names();
  std::vector<std::vector<SiteId>> sites(profile.names.size());
  for (std::size_t i = 0; i < profile.sites.size(); ++i)
    sites[indexOf(profile.sites[i].function)].push_back(static_cast<SiteId>(i));
  for (const bool ofFunctions : {true, false}) {
    const auto list = json.array(ofFunctions ? "functions" : "phases");
    for (const NameId id : names) {
      const Name& name = profile.names[id];
      if (ofFunctions ? !name.isFunction() : name.kind != NameKind::Phase) continue;
      const auto one = json.object();
      writeName(json, "name", profile, id);
      if (name.origin != name.source && !name.origin.empty()) json.text("package", name.origin);
      if (!name.source.empty()) json.text("source", name.source);
      json.number("total", profile.amount(functions[id].total));
      json.number("self", profile.amount(functions[id].self));
      if (ofFunctions)
        json.number("calls", functions[id].callsAreKnown() ? std::optional(static_cast<double>(functions[id].calls))
                                                           : std::nullopt);
      if (!functions[id].isTimed()) json.flag("countedOnly", true);
      if (ofFunctions) writeSites(json, profile, functions, sites[indexOf(id)]);
    }
  }
  const auto list = json.array("lazy");
  for (const LazyTally& tally : functions.lazy()) writeLazy(json, profile, tally);
}

}  // namespace

void prepareReport(Analysis& analysis, const ReportOptions& options, Deadline& deadline) {
  analysis.update(deadline);
  analysis.functions({}, deadline);
  analysis.actions(deadline);
  std::size_t prepared = 0;
  for (const Point& point : analysis.points().all()) {
    if (!isWanted(point.name, options) || deadline.cutShort()) continue;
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

  JsonText json;
  {
    const auto root = json.object();
    writeActions(json, analysis);
    writeFindings(json, profile);
    writeConditions(json, profile);
    writeTotals(json, profile, analysis.functions({}, never));
    const auto points = json.array("points");
    for (const Point& point : analysis.points().all()) {
      if (isWanted(point.name, options)) writePoint(json, analysis, point, options, group);
      analysis.trim();
    }
    for (const CozPoint& point : cozPoints(profile)) {
      if (isWanted(profile.text(point.name), options)) writeCozPoint(json, profile, point, options.top);
    }
  }
  return json.result();
}

}  // namespace impact
