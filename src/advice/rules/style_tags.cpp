/// `style-tags`: the page has many `<style>` tags, and each one that comes or goes makes the browser restyle it.
#include "advice/suspect.hpp"

namespace impact {
namespace {

constexpr int kManyTags = 50;
constexpr Time kLongestControl = 400 * kMillisecond;

}  // namespace

Suspects styleTags(const Case& given) {
  Suspects suspects;
  for (const Sheets& sheets : given.evidence.sheets) {
    const bool areCopies = sheets.distinct <= sheets.tags / 2;
    if (sheets.tags < kManyTags || (!areCopies && sheets.novel < kManyTags)) continue;
    Suspect suspect{sheets, given.saving(sheets.subject, {.patch = 1, .render = 1})};
    suspect.tooSlowToTime = given.replay.workSaved(suspect.bound) > kLongestControl;
    suspects.push_back(suspect);
  }
  return suspects;
}

}  // namespace impact
