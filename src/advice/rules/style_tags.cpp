/// `style-tags`: the page has many `<style>` tags, and each one that comes or goes makes the browser restyle it.
#include "advice/suspect.hpp"

namespace impact {

Suspects styleTags(const RuleInput& given) {
  Suspects suspects;
  for (const Sheets& sheets : given.evidence.sheets) {
    const bool areCopies = sheets.distinct <= sheets.tags / 2;
    if (sheets.tags < limit::kManySheets || (!areCopies && sheets.novel < limit::kManySheets)) continue;
    Suspect suspect{sheets, given.saving(sheets.candidate, {.patch = 1, .render = 1})};
    suspect.tooSlowToTime = given.replay.workSaved(suspect.bound) > limit::kLongestControl;
    suspects.push_back(suspect);
  }
  return suspects;
}

}  // namespace impact
