/// `quadratic`: a loop walks one long list for each of its many turns.
#include "advice/suspect.hpp"

namespace impact {
namespace {

/// Below this, walking a list is about as quick as looking in a set.
constexpr double kLeastLength = 32;

}  // namespace

Suspects quadratic(const Case& given) {
  Suspects suspects;
  for (const Scan& scan : given.evidence.scans) {
    if (scan.calls >= kLeastLength && scan.length >= kLeastLength)
      suspects.push_back({scan, given.saving(scan.subject)});
  }
  return suspects;
}

}  // namespace impact
