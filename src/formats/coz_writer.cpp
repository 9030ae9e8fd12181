/// Coz's JSON Lines. Each point of each curve becomes an experiment that would have measured it.
#include <fmt/format.h>

#include "formats/json_text.hpp"
#include "formats/writers.hpp"

namespace impact {
namespace {

constexpr std::size_t kCurvesPerPoint = 50;
/// Enough for Coz's viewer, and for whole nanoseconds to keep a gain's digits.
constexpr double kVisits = 1000;

void writeTrial(std::string& out, std::string_view line, std::string_view point, const Trial& trial) {
  out += fmt::format(R"({{"type":"experiment","selected":{},"speedup":{},"duration":{:.0f},"selected_samples":0}})"
                     "\n",
                     jsonString(line), trial.speedup, trial.wrapped ? 0x1.fffffffffffffp63 : trial.duration);
  if (trial.latency) {
    out += fmt::format(R"({{"type":"latency-point","name":{0},"arrivals":{1},"departures":{1},"difference":{2}}})"
                       "\n",
                       jsonString(point), trial.visits,
                       trial.underWay / static_cast<double>(std::max<std::int64_t>(1, trial.experiments)));
  } else {
    out += fmt::format(R"({{"type":"throughput-point","name":{},"delta":{}}})"
                       "\n",
                       jsonString(point), trial.visits);
  }
}

}  // namespace

Work writeCoz(Analysis& analysis, std::string& out) {
  for (Work work = analysis.updateInSlices(); work.step();) co_yield {};
  const Profile& profile = analysis.profile();
  out += fmt::format(R"({{"type":"startup","time":{}}})"
                     "\n",
                     profile.conditions.epoch + profile.window.start);
  for (const Trial& trial : profile.trials) writeTrial(out, profile.text(trial.line), profile.text(trial.point), trial);

  for (const Point& point : analysis.points().all()) {
    const Impact* impact = nullptr;
    for (analysis.trim(); impact == nullptr; co_yield {}) {
      Deadline slice = Deadline::after(2);
      const Impact& sofar = analysis.impact({.point = point.name}, slice);
      if (!slice.cutShort()) impact = &sofar;
    }
    std::size_t curves = 0;
    for (const Curve& curve : impact->curves()) {
      if (!profile.names[curve.target].isFunction() || curves++ >= kCurvesPerPoint) continue;
      for (std::size_t step = 0; step <= kCurveSteps; ++step) {
        const double duration = kVisits * static_cast<double>(impact->mean()) * (1 - curve.points.at(step).gain);
        writeTrial(out, profile.text(curve.target), point.name,
                   {.latency = !point.isThroughput(),
                    .speedup = speedupAt(step),
                    .duration = duration,
                    .visits = kVisits,
                    .underWay = 1});
      }
    }
  }
  out += fmt::format(R"({{"type":"runtime","time":{}}})"
                     "\n",
                     profile.window.length());
}

}  // namespace impact
