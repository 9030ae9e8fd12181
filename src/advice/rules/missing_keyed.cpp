/// `missing-keyed`: most rows of a list are patched, though they only changed places.
#include "advice/suspect.hpp"

namespace impact {
namespace {

constexpr double kLeastMovedShare = 0.25;

}  // namespace

Suspects missingKeyed(const Case& given) {
  Suspects suspects;
  for (const Shift& shift : given.evidence.shifts) {
    if (shift.moved >= kLeastMovedShare * shift.rows)
      suspects.push_back({shift, given.saving(shift.subject, {.patch = 1, .render = 1})});
  }
  return suspects;
}

}  // namespace impact
