#include "analysis/measured.hpp"

#include <fmt/format.h>

#include <map>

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
double costOf(const Trial& trial) {
  const double period = trial.duration / trial.visits;
  return trial.latency ? period * trial.underWay / static_cast<double>(trial.experiments) : period;
}

MeasuredCurve curveOf(const std::map<double, const Trial*>& trials, Omissions& omitted) {
  const Trial& baseline = *trials.begin()->second;
  MeasuredCurve curve{.line = baseline.line, .points = {}, .score = -HUGE_VAL};
  if (baseline.speedup != 0 || baseline.wrapped || baseline.visits < kLeastVisits || !(costOf(baseline) > 0)) {
    ++omitted.withoutBaseline;
    return curve;
  }
  double area = 0;
  for (const auto& [speedup, trial] : trials) {
    const double gain = trial->visits > 0 ? 1 - (costOf(*trial) / costOf(baseline)) : 0;
    if (trial->wrapped) {
      ++omitted.wrapped;
    } else if (trial->visits < kLeastVisits) {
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

std::vector<MeasuredPoint> measuredPoints(const Profile& profile) {
  std::map<std::pair<NameId, bool>, std::map<NameId, std::map<double, const Trial*>>> grouped;
  for (const Trial& trial : profile.trials) grouped[{trial.point, trial.latency}][trial.line][trial.speedup] = &trial;

  std::vector<MeasuredPoint> points;
  for (const auto& [key, lines] : grouped) {
    MeasuredPoint& point = points.emplace_back();
    std::tie(point.name, point.latency) = key;
    Omissions omitted;
    double baselineVisits = 0;
    for (const auto& [line, trials] : lines) {
      MeasuredCurve curve = curveOf(trials, omitted);
      for (const auto& [speedup, trial] : trials) point.visits += trial->visits;
      if (curve.points.empty()) continue;
      const Trial& baseline = *trials.begin()->second;
      point.mean += costOf(baseline) * baseline.visits;
      baselineVisits += baseline.visits;
      if (curve.points.size() > 1) point.curves.push_back(std::move(curve));
    }
    if (baselineVisits > 0) point.mean /= baselineVisits;
    point.caveats = caveatsOf(omitted);
    std::ranges::stable_sort(point.curves, {}, [](const MeasuredCurve& curve) {
      return std::pair(curve.points.size() < kPointsToTrust, -curve.score);
    });
  }
  return points;
}

}  // namespace impact
