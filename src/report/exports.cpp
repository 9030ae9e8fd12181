#include "report/exports.hpp"

#include "formats/writers.hpp"

namespace impact {
namespace {

constexpr double kSliceMs = 2;
constexpr std::size_t kCozCurvesPerPoint = 50;
/// Enough for Coz's viewer, and for whole nanoseconds to keep a gain's digits.
constexpr double kCozVisits = 1000;

Work exportTrace(Analysis& analysis, std::string& out) {
  for (Work work = analysis.updateInSlices(); work.step();) co_yield {};
  const Profile& profile = analysis.profile();
  std::vector<TracedWait> waits;
  for (TaskId id = profile.tasks.firstIndex(); id < profile.tasks.endIndex(); ++id) {
    const Timing& timing = analysis.schedule()[id];
    const Task& task = profile.tasks[id];
    if (timing.waitName == NameId::None) continue;
    const Time handled = task.endStep > task.firstStep ? profile.steps[task.firstStep].time.start : task.time.start;
    waits.push_back({timing.waitName, {timing.causeTime, task.time.start}, handled});
  }
  std::vector<TracedCounter> counters;
  for (const Counter& counter : analysis.tracks().counters) {
    counters.push_back({counter.name, {}});
    for (const auto& [time, value] : counter.series.samples()) counters.back().samples.emplace_back(time, value);
  }
  for (Work work = writeTrace(profile, waits, counters, out); work.step();) co_yield {};
}

Work exportCollapsed(Analysis& analysis, std::string& out) {
  std::vector<CollapsedNode> nodes;
  for (; nodes.empty(); co_yield {}) {
    Deadline slice = Deadline::after(kSliceMs);
    analysis.update(slice);
    const CallTree& tree = analysis.tree({}, {.maxNodes = SIZE_MAX}, slice);
    if (slice.cutShort()) continue;
    for (const auto& [name, parent, self] : tree.nodes()) nodes.push_back({name, parent, self});
  }
  for (Work work = writeCollapsed(analysis.profile(), nodes, out); work.step();) co_yield {};
}

/// Each point of each curve becomes an experiment that would have measured it.
void addCozRows(const Point& point, const Impact& impact, std::vector<CozRow>& rows) {
  const Profile& profile = impact.profile();
  std::size_t curves = 0;
  for (const Curve& curve : impact.curves()) {
    if (!profile.names[curve.target].isFunction() || curves++ >= kCozCurvesPerPoint) continue;
    for (std::size_t step = 0; step <= kCurveSteps; ++step) {
      const double duration = kCozVisits * static_cast<double>(impact.mean()) * (1 - curve.points.at(step).gain);
      rows.push_back({profile.text(curve.target),
                      point.name,
                      {.latency = !point.isThroughput(),
                       .speedup = speedupAt(step),
                       .duration = duration,
                       .visits = kCozVisits,
                       .underWay = 1}});
    }
  }
}

Work exportCoz(Analysis& analysis, std::string& out) {
  for (Work work = analysis.updateInSlices(); work.step();) co_yield {};
  const Profile& profile = analysis.profile();
  std::vector<CozRow> rows;
  rows.reserve(profile.cozExperiments.size());
  for (const CozExperiment& pooled : profile.cozExperiments)
    rows.push_back({profile.text(pooled.line), profile.text(pooled.point), pooled});
  for (const Point& point : analysis.points().all()) {
    analysis.trim();
    for (bool done = false; !done; co_yield {}) {
      Deadline slice = Deadline::after(kSliceMs);
      const Impact& impact = analysis.impact({.point = point.name}, slice);
      done = !slice.cutShort();
      if (done) addCozRows(point, impact, rows);
    }
  }
  for (Work work = writeCoz(profile, rows, out); work.step();) co_yield {};
}

}  // namespace

Work exportAs(DataFormat format, Analysis& analysis, std::string& out) {
  switch (format) {
    case DataFormat::Trace: return exportTrace(analysis, out);
    case DataFormat::Speedscope: return writeSpeedscope(analysis.profile(), out);
    case DataFormat::Collapsed: return exportCollapsed(analysis, out);
    case DataFormat::Coz: return exportCoz(analysis, out);
    case DataFormat::ElmImpact: break;
  }
  return writeNative(analysis.profile(), out);
}

}  // namespace impact
