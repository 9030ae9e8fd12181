#include "analysis/causal/coz_curves.hpp"

#include <fmt/format.h>

#include <map>

#include "base/sort.hpp"

namespace impact {
namespace {

/// These three are the rules of Coz's own viewer.
constexpr double kLeastVisits = 5;
constexpr double kLeastGain = -1;
constexpr std::size_t kPointsToTrust = 5;

struct Omissions {
  int withoutBaseline = 0;
  int tooFewVisits = 0;
  int wrapped = 0;
  int outOfRange = 0;
};

/// The period, or by Little's law the latency: the visits under way, over their rate of arrival.
double lengthOf(const CozExperiment& pooled) {
  const double period = pooled.duration / pooled.visits;
  return pooled.latency ? period * pooled.underWay / static_cast<double>(pooled.experiments) : period;
}

CozCurve curveOf(const std::map<double, const CozExperiment*>& bySpeedup, Omissions& omitted) {
  const CozExperiment& baseline = *bySpeedup.begin()->second;
  CozCurve curve{.line = baseline.line, .points = {}, .score = -HUGE_VAL};
  if (baseline.speedup != 0 || baseline.wrapped || baseline.visits < kLeastVisits || !(lengthOf(baseline) > 0)) {
    ++omitted.withoutBaseline;
    return curve;
  }
  double area = 0;
  for (const auto& [speedup, pooled] : bySpeedup) {
    const double gain = pooled->visits > 0 ? 1 - (lengthOf(*pooled) / lengthOf(baseline)) : 0;
    if (pooled->wrapped) {
      ++omitted.wrapped;
    } else if (pooled->visits < kLeastVisits) {
      ++omitted.tooFewVisits;
    } else if (std::isnan(gain) || gain < kLeastGain || gain > 1) {
      ++omitted.outOfRange;
    } else {
      if (!curve.points.empty()) {
        area += (speedup - curve.points.back().speedup) * (gain + curve.points.back().gain) / 2;
        curve.score = std::max(curve.score, area / speedup);
      }
      curve.points.push_back({speedup, gain});
    }
  }
  return curve;
}

std::vector<std::string> caveatsOf(const Omissions& omitted) {
  std::vector<std::string> caveats;
  const auto say = [&](int count, std::string_view what) {
    if (count > 0) caveats.push_back(fmt::format("{}: {}.", what, count));
  };
  say(omitted.withoutBaseline, "Lines without a curve, for want of a usable experiment at a speed-up of 0");
  say(omitted.tooFewVisits, "Points left out because their experiments had fewer than 5 visits");
  say(omitted.wrapped, "Points left out because a duration had wrapped below zero");
  say(omitted.outOfRange,
      "Points left out because the program seemed more than twice as slow, as when delays swamp an experiment");
  return caveats;
}

}  // namespace

std::vector<CozPoint> cozPoints(const Profile& profile) {
  std::map<std::pair<NameId, bool>, std::map<NameId, std::map<double, const CozExperiment*>>> grouped;
  for (const CozExperiment& pooled : profile.cozExperiments)
    grouped[{pooled.point, pooled.latency}][pooled.line][pooled.speedup] = &pooled;

  std::vector<CozPoint> points;
  for (const auto& [key, lines] : grouped) {
    CozPoint& point = points.emplace_back();
    std::tie(point.name, point.latency) = key;
    Omissions omitted;
    double baselineVisits = 0;
    for (const auto& [line, bySpeedup] : lines) {
      CozCurve curve = curveOf(bySpeedup, omitted);
      for (const auto& [speedup, pooled] : bySpeedup) point.visits += pooled->visits;
      if (curve.points.empty()) continue;
      const CozExperiment& baseline = *bySpeedup.begin()->second;
      point.mean += lengthOf(baseline) * baseline.visits;
      baselineVisits += baseline.visits;
      if (curve.points.size() > 1) point.curves.push_back(std::move(curve));
    }
    if (baselineVisits > 0) point.mean /= baselineVisits;
    point.caveats = caveatsOf(omitted);
    sortStably(point.curves, {},
               [](const CozCurve& curve) { return std::pair(curve.points.size() < kPointsToTrust, -curve.score); });
  }
  return points;
}

}  // namespace impact
