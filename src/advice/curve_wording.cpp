#include "advice/curve_wording.hpp"

#include <fmt/format.h>

#include "base/units.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

std::string subjectOf(const Profile& profile, const Point& point) {
  const std::string& source = profile.text(point.source);
  if (point.origin == PointOrigin::Message && source == "input") return fmt::format("typing ({})", point.name);
  return point.origin == PointOrigin::Watched ? "reaching " + point.name : point.name;
}

/// Of the curves that `accept`, the one that `score`s best, or the deepest inside it that scores nearly as well.
template <typename Accept, typename Score>
const Curve* mostSpecific(const Impact& impact, Accept accept, Score score) {
  const Curve* top = nullptr;
  for (const Curve& curve : impact.curves()) {
    if (score(curve) > (top != nullptr ? score(*top) : 0) && accept(curve)) top = &curve;
  }
  if (top == nullptr) return nullptr;
  const Curve* best = top;
  for (const Curve& curve : impact.curves()) {
    const bool better = score(curve) >= limit::kNearlyAsMuch * score(*top) && curve.depth > best->depth;
    if (better && accept(curve) && impact.runsWithin(curve, *top)) best = &curve;
  }
  return best;
}

std::string whyNoGain(const Profile& profile, const Point& point, const Impact& impact) {
  if (point.origin == PointOrigin::Frames) return "the frames already keep up with the display";
  const auto wait = std::ranges::find_if(impact.curves(), &Curve::isWait);
  const bool waits = wait != impact.curves().end();
  if (waits && wait->best() > limit::kWorthSaying) {
    return "it runs while the app is waiting for " + profile.text(wait->target) + " anyway";
  }
  if (!point.visits.empty() && point.visits.back().inFrameLoop) return "the app then waits for the display's next tick";
  if (waits) return "the time it saves would be spent waiting for " + profile.text(wait->target);
  return point.isThroughput() ? "something other than the app's work sets the pace"
                              : "the time it saves would be spent waiting";
}

}  // namespace

std::string predictionSentence(const Profile& profile, const Point& point, const Impact& impact, const Curve& curve,
                               std::string_view what, std::size_t step) {
  const CurvePoint& at = curve.points.at(step);
  const Time before = impact.mean();
  const Time after = scaled(before, 1 - at.gain);
  const std::string action = fmt::format("Make {} {}", what, formatSpeedup(speedupAt(step)));

  if (point.isThroughput() && after > 0) {
    const double rate = ratio(kSecond, after);
    const std::string margin = at.margin ? fmt::format(" (±{:.1f})", rate * *at.margin / (1 - at.gain)) : "";
    const bool frames = point.origin == PointOrigin::Frames;
    return fmt::format("{} and {} at {} {} instead of {}{}.", action, frames ? "frames come" : point.name + " comes",
                       formatNumber(rate), frames ? "fps" : "a second", formatNumber(ratio(kSecond, before)), margin);
  }
  const std::string margin = at.margin ? fmt::format(" (±{})", formatMargin(scaled(before, *at.margin), before)) : "";
  return fmt::format("{} and {} takes {} instead of {}{}.", action, subjectOf(profile, point), formatTime(after),
                     formatTime(before), margin);
}

std::vector<Advice> adviceFor(const Profile& profile, const Point& point, const Impact& impact, std::size_t step) {
  const auto kindOf = [&](const Curve& curve) { return profile.names[curve.target].kind; };
  const auto gain = [&](const Curve& curve) { return curve.points.at(std::max<std::size_t>(step, 1)).gain; };
  const auto worthIt = [&](const Curve& curve) { return curve.best() >= limit::kWorthSaying; };
  std::vector<Advice> advice;
  const auto suggest = [&](const Curve& curve, std::string_view what) {
    advice.push_back({curve.target, predictionSentence(profile, point, impact, curve, what, step)});
  };

  // The app's own functions are the ones that its author can change.
  const Curve* previous = nullptr;
  while (advice.size() < limit::kMaxSuggestions) {
    const auto isNext = [&](const Curve& curve) {
      if (kindOf(curve) != NameKind::Function || !worthIt(curve)) return false;
      if (previous == nullptr || gain(curve) < limit::kNearlyAsMuch * gain(*previous)) return true;
      return !impact.runsWithin(curve, *previous) && !impact.runsWithin(*previous, curve);
    };
    previous = mostSpecific(impact, isNext, gain);
    if (previous == nullptr) break;
    suggest(*previous, profile.text(previous->target));
  }

  // A wait or a whole phase can matter more than any of them. `update` and `view` hold those functions, so one of these
  // two leads only if its time is spread so thinly that no function has half of it.
  const Curve* first = advice.empty() ? nullptr : impact.find(advice.front().target);
  const auto outside = std::ranges::find_if(impact.curves(), [&](const Curve& curve) {
    const auto isThis = [&](Phase phase) { return profile.names[curve.target].is(phase); };
    return curve.isWait || kindOf(curve) == NameKind::Port ||
           std::ranges::any_of(std::array{Phase::Render, Phase::Patch, Phase::Diff, Phase::Parse, Phase::Flags,
                                          Phase::View, Phase::Update},
                               isThis);
  });
  const auto leads = [&](const Curve& curve) {
    const Name& name = profile.names[curve.target];
    return first == nullptr || gain(curve) > gain(*first) * (name.is(Phase::View) || name.is(Phase::Update) ? 2 : 1);
  };
  if (outside != impact.curves().end() && worthIt(*outside) && leads(*outside)) {
    const std::string& text = profile.text(outside->target);
    advice.resize(std::min<std::size_t>(advice.size(), limit::kMaxSuggestions - 1));
    suggest(*outside, profile.names[outside->target].is(Phase::Render)
                          ? "rendering (layout, paint and the page's own frame callbacks)"
                          : text);
    std::ranges::rotate(advice, advice.end() - 1);
  }

  const auto isDecoy = [&](const Curve& curve) {
    return kindOf(curve) == NameKind::Function && curve.share >= limit::kHotShare &&
           curve.best() < limit::kDecoyReturn * std::min(curve.share, ratio(curve.time, impact.total()));
  };
  if (const Curve* decoy = mostSpecific(impact, isDecoy, [](const Curve& curve) { return curve.share; })) {
    advice.push_back(
        {decoy->target,
         fmt::format("{} is hot ({} of the work), but even if it were free you would gain {}: {}.",
                     profile.text(decoy->target), formatShare(decoy->share),
                     decoy->best() < limit::kWorthSaying ? "next to nothing" : "only " + formatShare(decoy->best()),
                     whyNoGain(profile, point, impact)),
         true});
  }
  return advice;
}

std::vector<std::string> caveatsFor(const Profile& profile, const Point& point, const Impact& impact) {
  std::vector<std::string> caveats;
  if (point.unseen > 0) {
    caveats.push_back(
        fmt::format("In {} of the {} tasks that called it, it was too short to be seen. Those are not counted.",
                    point.unseen, point.unseen + point.visits.size()));
    if (point.visits.empty()) return caveats;
  }
  if (impact.visits() == 0) {
    if (!point.visits.empty()) return {"It did not happen in the selected range. Widen it or clear it."};
    return {point.origin == PointOrigin::Progress ? "Reached only once. A throughput needs it reached at least twice."
                                                  : "It has not finished yet."};
  }
  if (impact.visits() == 1) {
    caveats.emplace_back(
        "It happened only once, so there is no interval: how it varies is unknown. Repeat it a few times.");
  } else if (impact.visits() < limit::kFewVisits) {
    caveats.push_back(fmt::format("It happened only {} times, so the intervals are wide. Repeat it a few more times.",
                                  impact.visits()));
  }
  if (impact.replayed() < impact.visits()) {
    caveats.push_back(
        fmt::format("So many of them overlap that the curves rest on an even sample: {} of them.",
                    formatShare(ratio(static_cast<Time>(impact.replayed()), static_cast<Time>(impact.visits())))));
  }
  const Time resolution = profile.conditions.clockResolution;
  if (impact.mean() < limit::kTicksForTrust * resolution) {
    caveats.push_back(fmt::format("It takes {}, and the clock ticks only every {}: repeat it many times to tell.",
                                  formatTime(impact.mean()), formatTime(resolution)));
  }
  if (!point.visits.empty() && point.visits.back().end.task == kNoTask) {
    caveats.emplace_back(
        "It is reached outside Elm's work, so it keeps its recorded time and no function can bring it closer. Call "
        "from a port's subscriber instead.");
  } else if (std::ranges::none_of(impact.curves(),
                                  [&](const Curve& curve) { return profile.names[curve.target].isFunction(); })) {
    caveats.emplace_back("No function ran long enough to be seen, so none has a curve.");
  }
  if (point.fromUnpairedPort) {
    caveats.push_back(
        fmt::format("Messages on the port {0} are taken to come at fixed times, unless one follows another at once. If "
                    "they answer a request, declare that with data-port-pairs=\"request:{0}\".",
                    profile.text(point.source)));
  }
  return caveats;
}

std::string whyNoCurve(const Profile& profile, const Point& point, NameId target) {
  const std::string& name = profile.text(target);
  if (profile.isBrief(target)) return name + " is too brief to be timed. Its time is in its callers' curves.";
  if (profile.names[target].isFunction() && std::ranges::count(profile.sites, target, &Site::function) == 0)
    return name +
           " is of a merged file, so its gain cannot be told. That of the request that waits for it is under Waits.";
  return name + " was not seen during " + point.name + ", so it would gain nothing there.";
}

std::string reorderingCaveat(const Curve& curve) {
  if (!curve.reordersFrom) return {};
  return fmt::format(
      "By a speed-up of {}, some messages would be handled or drawn in another order, so debouncing and coalescing may "
      "change. The replay keeps the recorded work.",
      formatShare(speedupAt(*curve.reordersFrom)));
}

}  // namespace impact
