#include "advice/reasons.hpp"

#include <fmt/format.h>

namespace impact {
namespace {

constexpr std::string_view kGainsLittle = "Its fix would gain too little.";

std::string_view hazardOf(Hazard hazard) {
  switch (hazard) {
    case Hazard::ControlledField:
    case Hazard::UnheardField:
      return "It sets a field's `value` or `checked`. Elm puts those back only when it diffs the field, so skipping "
             "this "
             "view would leave on screen whatever `update` has refused.";
    case Hazard::FocusInBranch:
      return "Another branch shows something that can hold the focus in the same place. With the fix in only one, Elm "
             "would build it anew at each switch, and the focus would be lost.";
    case Hazard::RowsInPlace:
      return "Its rows could share one `lazy` if they had an element of their own, but that might change how they are "
             "laid out or styled here. Add that element yourself.";
    case Hazard::HoverOption:
      return "It has `mouseOver` styles, and elm-ui's `lazy` ignores the layout's `forceHover` or `noHover`.";
    case Hazard::UnstableKey:
    case Hazard::None: break;
  }
  return "Its rows move, but all that tells them apart can be changed. A row whose key changes is built anew, and "
         "loses "
         "the focus. Give each an id that never changes.";
}

std::string_view differenceOf(Difference difference) {
  switch (difference) {
    case Difference::Model: return "gave another model";
    case Difference::Commands: return "sent other commands";
    case Difference::Subscriptions: return "had other subscriptions";
    case Difference::Events: return "answered an event differently";
    case Difference::Styles: return "had other styles";
    case Difference::Fields: return "left a field as it was typed, where the app puts it back";
    case Difference::Focus: return "built an element anew that can hold the focus";
    case Difference::Keys: return "gave two rows the same key";
    case Difference::Crash: return "crashed";
    case Difference::Dom:
    case Difference::None: break;
  }
  return "showed something else";
}

std::string alwaysMisses(const LazyMiss& miss) {
  const std::string argument = miss.argument == 0 ? "its function" : fmt::format("argument {}", miss.argument);
  return fmt::format("Its `lazy` nearly always misses: {}{} changes, and the view reads it.",
                     miss.field.empty() ? "" : "the field " + miss.field + " of ", argument);
}

}  // namespace

std::string reasonFor(const Suspect& suspect, Obstacle obstacle, Difference difference) {
  const Candidate& candidate = suspect.candidate();
  switch (obstacle) {
    case Obstacle::Unsafe: return std::string(hazardOf(candidate.hazard));
    case Obstacle::TooManyInputs:
      return fmt::format("It reads {} values, and `lazy` takes at most {}.", lazyInputsOf(candidate.recipe),
                         mostLazyInputs(candidate.recipe.library));
    case Obstacle::TooManySheets:
      return "It is called for each row, and this library gives each lazy view a `<style>` of its own. Put one `lazy` "
             "around an element that holds just the rows.";
    case Obstacle::NeedsState: return "It is called for each of many items, whose results would all have to be kept.";
    case Obstacle::NoKey:
      return "Its calls repeat, but they differ by a function, which cannot be the key of a `Dict`. Look for branches "
             "that do the same work again, such as parsers that begin alike.";
    case Obstacle::CheaperThanLookUp:
      return "Its calls repeat, but under --optimize a look-up in a `Dict` would cost about as much as each does.";
    case Obstacle::Differs: return fmt::format("With the fix, a copy of the program {}.", differenceOf(difference));
    case Obstacle::Unsteady: return "Its timings varied by more than the fix gained.";
    case Obstacle::NoTimeLeft: return "It was not timed, since other candidates promised more.";
    case Obstacle::ReadsWhatChanges: return alwaysMisses(std::get<LazyMiss>(suspect.evidence));
    case Obstacle::Unwritable: return "No patch can be written for it, and those inside it gain most of the same.";
    case Obstacle::ChangesApp: return "Its fix would change the app, and those inside it gain most of the same.";
    case Obstacle::GainsLittle:
    case Obstacle::None: break;
  }
  return std::string(kGainsLittle);
}

std::vector<std::string> passedOverLines(const Profile& profile, std::span<const std::string> points) {
  constexpr std::size_t kMaxLines = 3;
  std::vector<std::string> lines;
  for (const Inspection& inspection : profile.inspections) {
    if (!points.empty() && std::ranges::count(points, inspection.point) == 0) continue;
    for (const auto& [function, kind, reason] : inspection.passedOver) {
      const std::string line = fmt::format("Passed over: {} ({}). {}", function, kind, reason);
      const bool isNews = (profile.findings.empty() || reason != kGainsLittle) && std::ranges::count(lines, line) == 0;
      if (isNews && lines.size() < kMaxLines) lines.push_back(line);
    }
  }
  return lines;
}

std::string noteOn(PatchTrouble trouble) {
  switch (trouble) {
    case PatchTrouble::NoCompiler: return "The patch was not compiled: no Elm compiler was found.";
    case PatchTrouble::ProjectFails: return "The patch was not compiled: its module does not compile here without it.";
    case PatchTrouble::PatchFails: return "The patch that was written for this did not compile.";
    case PatchTrouble::None: break;
  }
  return {};
}

}  // namespace impact
