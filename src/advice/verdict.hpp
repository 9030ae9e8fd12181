/// One answer for each action: how long it takes, why, and what to change.
#pragma once

#include "analysis/analysis.hpp"

namespace impact {

/// As a field of a report, and as people read it.
std::string_view keyOf(Part part);
std::string_view titleOf(Part part);
/// The part of a report's `partsMs` that this one is a detail of, if any.
std::optional<Part> partAround(Part part);

struct Verdict {
  std::string sentences;
  /// The finding that it names, if any.
  const StoredFinding* finding = nullptr;
  /// What that saves of the action.
  Time saved = 0;
  /// Otherwise the function that is most worth making faster, if any.
  NameId function = NameId::None;
};

/// Without `withCurves`, it names no function where there is no finding. Curves are dear to make for every action.
Verdict verdictOn(Analysis& analysis, const Action& action, bool withCurves, Deadline& deadline);

/// All that a coding agent needs to make the change.
std::string promptFor(Analysis& analysis, const Action& action, Deadline& deadline);

}  // namespace impact
