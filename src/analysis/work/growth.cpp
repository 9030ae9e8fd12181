#include "analysis/work/growth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "analysis/work/fit.hpp"
#include "analysis/work/weights.hpp"
#include "base/sort.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

/// Fits are weighed by what they come to at this size.
constexpr double kUsualScale = 10;
constexpr std::size_t kFewestSizes = 5;
constexpr std::size_t kFunctionsKept = 5;
/// Half of a list must take away this much of an action's work for the action to grow with it.
constexpr double kLeastEffect = 0.04;

/// The player's DOM is quicker than a browser's. This is Chromium's pace, from the `growth` benchmark.
constexpr double kDomMsPerWork = 8e-6;

/// For each doubling of its items, a red-black tree gets up to two levels deeper, and one inside another four.
constexpr double kMostTreeLevels = 4;

constexpr const char* kGoesAnotherWay =
    "With less data the tape does not do the same: an element is gone, or another Msg comes.";

using Visits = std::vector<std::span<const std::size_t>>;
using ByFunction = std::map<std::int32_t, double>;

Visits following(const Visits& visits, const Playing& playing, const Playing& whole) {
  Visits kept = visits;
  std::erase_if(kept, [&](std::span<const std::size_t> inputs) {
    return !std::ranges::all_of(inputs, [&](std::size_t at) { return playing.follows(whole, at); });
  });
  return kept;
}

ByFunction workIn(const Playing& playing, const Visits& visits) {
  ByFunction work;
  for (const auto& inputs : visits) {
    for (const std::size_t at : inputs) {
      for (const auto [function, amount] : playing.log.inputs()[at].shares)
        work[function] += static_cast<double>(amount) / kStep / static_cast<double>(visits.size());
    }
  }
  return work;
}

double sumOf(const ByFunction& work) {
  double sum = 0;
  for (const auto& [function, amount] : work) sum += amount;
  return sum;
}

class ActionFitter {
 public:
  ActionFitter(const Trials& trials, const PlayedAction& action)
      : trials_(&trials),
        whole_(&trials.sizes.front()),
        all_(action.doings.begin(), action.doings.end()),
        visits_(all_) {
    growth_.action = action.name;
  }

  Growth fit() {
    if (trials_->setup.places.empty()) {
      growth_.obstacle =
          fmt::format("No flag, reply or port value has a list of {} items or more, so there is no less data to play.",
                      limit::kFewestDataItems);
      return growth_;
    }
    choosePlace();
    chooseSizes();
    if (sizes_.size() >= kFewestSizes - 2) fitRecursion();
    if (sizes_.empty() || sizes_.front().second != whole_) {
      growth_.obstacle = "It crashes on today's data already.";
    } else if (sizes_.size() < kFewestSizes || !grows(place_)) {
      growth_.obstacle = kGoesAnotherWay;
    } else {
      fitWork();
      fitTimeAndNodes();
      // It may grow with a list that could not be cut.
      if (growth_.places.empty() && std::ranges::count(trials_->sizes.back().shares, 1.0) > 0)
        growth_.obstacle = kGoesAnotherWay;
    }
    if (!growth_.recursion.empty() && growth_.places.empty()) growth_.places = {trials_->setup.places[place_]};
    return growth_;
  }

 private:
  [[nodiscard]] double items() const { return trials_->setup.places[place_].items; }
  [[nodiscard]] bool grows(std::size_t place) const { return trials_->sizes.back().shares[place] < 1; }

  /// The list whose half saves most work gives the sizes. Of two that save alike, the larger does.
  void choosePlace() {
    double most = -1;
    for (std::size_t place = trials_->halves.size(); place-- > 0;) {
      const Visits visits = following(all_, trials_->halves[place], *whole_);
      const double saved =
          std::max(0.0, sumOf(workIn(*whole_, visits)) - sumOf(workIn(trials_->halves[place], visits)));
      if (!grows(place) || saved < most * (1 - limit::kLeadingShare)) continue;
      std::tie(place_, most) = std::pair(place, std::max(most, saved));
    }
  }

  /// Each size at which at least half of the visits so far still play, and then the visits that play at all of those.
  void chooseSizes() {
    for (const Playing& playing : trials_->sizes) {
      const double scale = std::max(1.0, std::round(playing.shares[place_] * items())) / items();
      const Visits visits = following(visits_, playing, *whole_);
      const bool isRepeat = !sizes_.empty() && sizes_.back().first == scale && grows(place_);
      if (2 * visits.size() < visits_.size() || isRepeat) continue;
      sizes_.emplace_back(scale, &playing);
      visits_ = visits;
    }
  }

  template <typename Measure>
  [[nodiscard]] Fitted fitBy(Measure measure) const {
    std::vector<Sample> samples;
    samples.reserve(sizes_.size());
    for (std::size_t i = 0; i < sizes_.size(); ++i) samples.push_back({sizes_[i].first, measure(i)});
    return fitOf(samples, items());
  }

  void fitWork() {
    std::vector<ByFunction> works;
    for (const auto& [scale, playing] : sizes_) {
      works.push_back(workIn(*playing, visits_));
      growth_.measured.push_back({scale, sumOf(works.back())});
    }
    ByFunction ahead;
    double poor = 0;
    for (const auto& entry : works.front()) {
      const std::int32_t function = entry.first;
      const auto [fit, error] = fitBy([&](std::size_t size) { return works[size][function]; });
      const double work = ahead[function] = valueAt(fit, kUsualScale);
      // A poor fit may be a flat one, which would hide how much it stands for.
      poor += error > limit::kPoorFit ? std::max(work, kUsualScale * entry.second / 2) : 0;
      growth_.doubt += work * error;
      addTo(growth_.work, fit);
      growth_.functions.push_back({trials_->setup.functions[static_cast<std::size_t>(function)], fit});
    }
    growth_.doubt /= std::max(1.0, sumOf(ahead));
    namePlaces(ahead);
    keepLeadingFunctions();
    const auto steep =
        std::ranges::find(growth_.functions, Order::Worse, [](const FunctionGrowth& one) { return one.work.order; });
    if (steep == growth_.functions.end()) growth_.work.order = std::min(growth_.work.order, Order::Cubic);
    if (poor <= limit::kMostPoorlyFitted * sumOf(ahead)) return;
    growth_.obstacle =
        steep != growth_.functions.end()
            ? fmt::format("The work of {} grows faster than n³, so no figure would hold.", steep->name)
            : "Its work follows no steady law as the data shrinks. It may depend on which items there are.";
  }

  void namePlaces(const ByFunction& ahead) {
    if (sumOf(ahead) <= (1 + kLeastEffect) * growth_.measured.front().work) return;
    growth_.places = {trials_->setup.places[place_]};
    for (std::size_t place = 0; place < trials_->halves.size(); ++place) {
      const Visits visits = following(visits_, trials_->halves[place], *whole_);
      ByFunction less = workIn(trials_->halves[place], visits);
      double effect = 0;
      for (const auto& [function, work] : workIn(*whole_, visits))
        effect += ahead.at(function) * (1 - (less[function] / work));
      if (place != place_ && grows(place) && effect >= kLeastEffect * sumOf(ahead))
        growth_.places.push_back(trials_->setup.places[place]);
    }
  }

  void keepLeadingFunctions() {
    std::vector<FunctionGrowth> rest = std::exchange(growth_.functions, {});
    for (const double scale : {kUsualScale * kUsualScale, kUsualScale}) {
      sortStably(rest, {}, [&](const FunctionGrowth& one) { return valueAt(one.work, scale); });
      for (std::size_t i = 0; i < kFunctionsKept && !rest.empty(); ++i, rest.pop_back())
        growth_.functions.push_back(rest.back());
    }
  }

  void fitTimeAndNodes() {
    const auto count = static_cast<double>(visits_.size());
    for (const auto& inputs : visits_) {
      for (const std::size_t at : inputs) growth_.ms += trials_->times[at] / count;
    }
    // The JIT may not have finished during the earlier ones.
    const Visits later(visits_.begin() + (std::ssize(visits_) / 2), visits_.end());
    for (const auto& inputs : later) {
      for (const std::size_t at : inputs)
        growth_.msPerWork += trials_->warmTimes[at] / static_cast<double>(later.size());
    }
    growth_.msPerWork /= std::max(1.0, sumOf(workIn(*whole_, later)));
    if (const auto patch = std::ranges::find(growth_.functions, "(patch)", &FunctionGrowth::name);
        patch != growth_.functions.end()) {
      const auto rise = [](const Fit& fit) { return std::max(0.0, valueAt(fit, kUsualScale) - valueAt(fit, 1)); };
      growth_.msPerWork =
          std::max(growth_.msPerWork, kDomMsPerWork * rise(patch->work) / std::max(1.0, rise(growth_.work)));
    }
    growth_.nodes = fitBy([&](std::size_t size) {
                      double nodes = 0;
                      for (const auto& inputs : visits_) nodes += sizes_[size].second->nodes[inputs.back()] / count;
                      return nodes;
                    }).fit;
  }

  [[nodiscard]] std::map<std::int32_t, Playing::Depth> deepestIn(const Playing& playing) const {
    std::map<std::int32_t, Playing::Depth> deepest;
    for (const auto& inputs : visits_) {
      for (const std::size_t at : inputs) {
        for (const Playing::Depth& depth : playing.depths[at]) {
          if (depth.levels > deepest[depth.definition].levels) deepest[depth.definition] = depth;
        }
      }
    }
    return deepest;
  }

  /// Of the definitions that are on the stack more often with more data, the one that fills it first. Those of one
  /// recursion fill it together, and the app's own is named.
  void fitRecursion() {
    std::vector<std::map<std::int32_t, Playing::Depth>> depths;
    depths.reserve(sizes_.size());
    for (const auto& [scale, playing] : sizes_) depths.push_back(deepestIn(*playing));
    std::vector<std::pair<double, std::string>> filling;
    for (const auto& [key, depth] : depths.front()) {
      const std::int32_t definition = key;
      const auto [levels, error] = fitBy([&](std::size_t size) { return depths[size][definition].levels; });
      const Playing::Depth& half = depths[depths.size() / 2][definition];
      // A tree's depth rises in steps, which over a few sizes can pass for a line. But half of it is nearly as deep.
      const bool isLikeTree = depth.levels <= kMostTreeLevels * std::log2(items()) &&
                              half.levels > (sizes_[depths.size() / 2].first + limit::kLeadingShare) * depth.levels + 1;
      if (levels.order < Order::Linear || error > 2 * limit::kPoorFit || depth.levels - half.levels < 3 || isLikeTree)
        continue;
      const double wordsPerLevel = (depth.words - half.words) / (depth.levels - half.levels);
      const double most = depth.levels + ((limit::kStackWords - depth.words) / std::max(1.0, wordsPerLevel));
      double scale = sizes_.front().first;
      while (scale <= limit::kMaxScale && valueAt(levels, scale) < most) scale *= 1.01;
      if (scale <= limit::kMaxScale)
        filling.emplace_back(scale, trials_->setup.definitions[static_cast<std::size_t>(definition)]);
    }
    if (filling.empty()) return;
    sortStably(filling);
    std::tie(growth_.overflowScale, growth_.recursion) = filling.front();
    std::erase_if(filling,
                  [&](const auto& one) { return one.first > (1 + limit::kLeadingShare) * growth_.overflowScale; });
    for (const auto& [scale, name] : filling | std::views::reverse) {
      if (std::ranges::count(trials_->setup.functions, name) > 0) growth_.recursion = name;
      if (name == "Result.andThen" || name == "Maybe.andThen") growth_.through = name;
    }
  }

  const Trials* trials_;
  const Playing* whole_;
  Visits all_;
  Visits visits_;
  std::size_t place_ = 0;
  /// The largest first.
  std::vector<std::pair<double, const Playing*>> sizes_;
  Growth growth_;
};

}  // namespace

std::vector<Growth> growthsOf(const Trials& trials) {
  std::vector<Growth> growths;
  for (const PlayedAction& action : actionsOf(trials.sizes.front().log.inputs())) {
    Growth growth = ActionFitter(trials, action).fit();
    if (growth.measured.empty() || growth.measured.front().work > 0) growths.push_back(std::move(growth));
  }
  return growths;
}

}  // namespace impact
