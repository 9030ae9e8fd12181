/// What each finding gains for its action, and the order of findings.
#pragma once

#include "analysis/analysis.hpp"

namespace impact {

/// What its action saves in one visit, or without an action what its point does.
double savedMsOf(const StoredFinding& finding);

/// Whether the work that it saves lies behind a wait, so that its action gains little of it.
bool isHidden(const StoredFinding& finding);

bool ranksBefore(const StoredFinding& a, const StoredFinding& b);

/// Those of these points, or with none of all points, best first. One that several have is given once, where it gains
/// most.
std::vector<const StoredFinding*> rankedFindings(const Profile& profile, std::span<const std::string> points = {});

std::vector<const StoredFinding*> rankedFindingsOf(const Profile& profile, const Action& action);

/// Gives the findings of a file in format version 2, which has only their points, their actions.
void attributeFindings(Document& document);

/// Its fix ends a crash, and has no gain in time.
bool endsCrash(const StoredFinding& finding);

}  // namespace impact
