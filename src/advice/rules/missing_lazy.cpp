/// `missing-lazy`: a view is built again from inputs that have not changed.
#include "advice/suspect.hpp"

#include "base/sort.hpp"

namespace impact {
namespace {

Obstacle obstacleToLazy(const Rebuilt& view) {
  const bool addsSheets = view.candidate.recipe.library != ViewLibrary::Html && view.calls > limit::kMaxLazySheets;
  return addsSheets ? Obstacle::TooManySheets : obstacleTo(view.candidate);
}

Suspect suspectOf(const RuleInput& given, const Rebuilt& view, std::vector<Rebuilt> along = {}) {
  double share = view.candidate.share;
  for (const Rebuilt& other : along) share += other.candidate.share;
  // The diff of the view goes too, which its share leaves out. In elm-css, so does making its styles.
  return {.evidence = view,
          .bound = given.saving(view.candidate, {.elm = std::min(1.0, limit::kViewWithDiff * share)}),
          .isRedone = true,
          .obstacle = obstacleToLazy(view),
          .along = std::move(along)};
}

Rebuilt skippingFields(Rebuilt view) {
  view.candidate.recipe.skipsFields = true;
  return view;
}

/// The costliest of some minor views that can be made lazy at once. They are all of the first one's draw.
std::vector<Rebuilt> siblingsAmong(std::vector<Rebuilt> views) {
  sortStably(views, std::greater{}, [](const Rebuilt& view) { return view.candidate.share; });
  std::vector<Rebuilt> chosen;
  double sheets = 0;
  for (const Rebuilt& view : views) {
    const double more = view.candidate.recipe.library == ViewLibrary::Html ? 0 : view.calls;
    if (view.candidate.step != views.front().candidate.step || sheets + more > limit::kMaxLazySheets) continue;
    if (std::ssize(chosen) < limit::kMaxSiblings) chosen.push_back(view);
    sheets += more;
  }
  return chosen;
}

/// A `lazy` around fields that nothing listens to changes the app a little, so only the best of those is tried.
const Rebuilt* bestWithFields(std::span<const Rebuilt> all) {
  const Rebuilt* best = nullptr;
  const auto worthOf = [](const Rebuilt& view) {
    return view.candidate.share * (view.isNamed ? 1 : limit::kMostOfView);
  };
  for (const Rebuilt& view : all) {
    const bool fits = view.candidate.hazard == Hazard::UnheardField && view.unchanged >= view.calls / 2 &&
                      obstacleToLazy(skippingFields(view)) == Obstacle::None;
    if (fits && (best == nullptr || worthOf(view) > worthOf(*best))) best = &view;
  }
  return best;
}

}  // namespace

Suspects missingLazy(const RuleInput& given) {
  Suspects suspects;
  std::vector<const Rebuilt*> views;
  for (const Rebuilt& view : given.evidence.rebuilt) {
    const bool hasBrokenLazy = std::ranges::any_of(given.evidence.misses, [&](const LazyMiss& miss) {
      return miss.candidate.treatable && obstacleTo(miss.candidate) == Obstacle::None &&
             explains(miss.candidate, view.candidate, limit::kMostOfView);
    });
    if (view.unchanged < view.calls / 2 || hasBrokenLazy) continue;
    if (obstacleToLazy(view) == Obstacle::None) {
      views.push_back(&view);
    } else {
      suspects.push_back(suspectOf(given, view));
    }
  }
  const auto all = views;
  // `lazy` on a function that is there already is a smaller change than a new one for markup around it.
  std::erase_if(views, [&](const Rebuilt* outer) {
    return !outer->isNamed && std::ranges::any_of(all, [&](const Rebuilt* inner) {
      return inner->isNamed && explains(inner->candidate, outer->candidate, limit::kMostOfView);
    });
  });
  // Each also stays in line by itself, in case the one around it, or its set, cannot be proven or written.
  std::vector<const Rebuilt*> outermost;
  for (const Rebuilt* view : views) {
    const auto isAround = [&](const Rebuilt* outer) { return isWithin(view->candidate, outer->candidate); };
    if (std::ranges::none_of(views, isAround) && !changesApp(view->candidate.recipe)) outermost.push_back(view);
    suspects.push_back(suspectOf(given, *view));
  }
  if (const Rebuilt* view = bestWithFields(given.evidence.rebuilt)) {
    std::erase_if(suspects, [&](const Suspect& one) { return one.candidate().key == view->candidate.key; });
    suspects.push_back(suspectOf(given, skippingFields(*view)));
  }
  std::vector<Rebuilt> minor;
  for (const Rebuilt* view : outermost) {
    const auto isBeside = [&](const Rebuilt* other) {
      return other->candidate.recipe.holder == view->candidate.recipe.holder &&
             other->candidate.step == view->candidate.step;
    };
    if (view->candidate.share < limit::kMinorShare ||
        std::ranges::count_if(outermost, isBeside) >= limit::kLeastSiblings)
      minor.push_back(*view);
  }
  if (const std::vector<Rebuilt> siblings = siblingsAmong(minor); siblings.size() > 1)
    suspects.push_back(suspectOf(given, siblings.front(), {siblings.begin() + 1, siblings.end()}));
  return suspects;
}

}  // namespace impact
