/// `missing-lazy`: a view is built again from inputs that have not changed.
#include "advice/suspect.hpp"

namespace impact {
namespace {

constexpr double kMostOfView = 0.75;
constexpr double kWithDiff = 4;
constexpr double kMaxLazySheets = 32;

/// elm-ui and elm-css give each lazy view a `<style>` of its own, and many of those cost more than they save.
bool wouldAddSheets(const Rebuilt& view) {
  return view.subject.recipe.library != ViewLibrary::Html && view.calls > kMaxLazySheets;
}

}  // namespace

Suspects missingLazy(const Case& given) {
  std::vector<const Rebuilt*> views;
  for (const Rebuilt& view : given.evidence.rebuilt) {
    const bool hasBrokenLazy = std::ranges::any_of(
        given.evidence.misses, [&](const LazyMiss& miss) { return explains(miss.subject, view.subject, kMostOfView); });
    if (view.unchanged >= view.calls / 2 && !wouldAddSheets(view) && !hasBrokenLazy) views.push_back(&view);
  }
  const auto all = views;
  // `lazy` on a function that is there already is a smaller change than a new one for markup around it.
  std::erase_if(views, [&](const Rebuilt* outer) {
    return !outer->isNamed && std::ranges::any_of(all, [&](const Rebuilt* inner) {
      return inner->isNamed && explains(inner->subject, outer->subject, kMostOfView);
    });
  });
  Suspects suspects;
  for (const Rebuilt* view : views) {
    if (std::ranges::any_of(views, [&](const Rebuilt* outer) { return isWithin(view->subject, outer->subject); }))
      continue;
    // The diff of the view goes too, which its share leaves out. In elm-css, so does making its styles.
    suspects.push_back(
        {*view, given.saving(view->subject, {.elm = std::min(1.0, kWithDiff * view->subject.share)}), true});
  }
  return suspects;
}

}  // namespace impact
