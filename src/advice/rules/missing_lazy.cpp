/// `missing-lazy`: a view is built again from inputs that have not changed.
#include "advice/suspect.hpp"

namespace impact {
namespace {

Obstacle obstacleToLazy(const Rebuilt& view) {
  const bool addsSheets = view.candidate.recipe.library != ViewLibrary::Html && view.calls > limit::kMaxLazySheets;
  return addsSheets ? Obstacle::TooManySheets : obstacleTo(view.candidate);
}

}  // namespace

Suspects missingLazy(const RuleInput& given) {
  Suspects suspects;
  const auto add = [&](const Rebuilt& view) {
    // The diff of the view goes too, which its share leaves out. In elm-css, so does making its styles.
    const double share = std::min(1.0, limit::kViewWithDiff * view.candidate.share);
    suspects.push_back({.evidence = view,
                        .bound = given.saving(view.candidate, {.elm = share}),
                        .isRedone = true,
                        .obstacle = obstacleToLazy(view)});
  };
  std::vector<const Rebuilt*> views;
  for (const Rebuilt& view : given.evidence.rebuilt) {
    const bool hasBrokenLazy = std::ranges::any_of(given.evidence.misses, [&](const LazyMiss& miss) {
      return explains(miss.candidate, view.candidate, limit::kMostOfView);
    });
    if (view.unchanged < view.calls / 2 || hasBrokenLazy) continue;
    // One that cannot be made lazy gives way to those inside it.
    if (obstacleToLazy(view) == Obstacle::None) {
      views.push_back(&view);
    } else {
      add(view);
    }
  }
  const auto all = views;
  // `lazy` on a function that is there already is a smaller change than a new one for markup around it.
  std::erase_if(views, [&](const Rebuilt* outer) {
    return !outer->isNamed && std::ranges::any_of(all, [&](const Rebuilt* inner) {
      return inner->isNamed && explains(inner->candidate, outer->candidate, limit::kMostOfView);
    });
  });
  for (const Rebuilt* view : views) {
    if (std::ranges::none_of(views, [&](const Rebuilt* outer) { return isWithin(view->candidate, outer->candidate); }))
      add(*view);
  }
  return suspects;
}

}  // namespace impact
