/// Each writer appends to `out`, which its caller may empty at any pause. What it is given must not change meanwhile.
/// A format that holds results of analysis is given them: see `report/exports.hpp`.
#pragma once

#include <span>

#include "base/work.hpp"
#include "profile/profile.hpp"

namespace impact {

/// The time from a task that began a wait to the task that ended it.
struct TracedWait {
  NameId name;
  Interval time;
  /// When the first step of the second task began.
  Time handled;
};

struct TracedCounter {
  std::string name;
  std::vector<std::pair<Time, double>> samples;
};

/// A node of a tree of merged stacks. The root is first, and each node comes after its parent.
struct CollapsedNode {
  NameId name;
  std::uint32_t parent;
  Time self;
};

struct CozRow {
  std::string_view line;
  std::string_view point;
  CozExperiment experiment;
};

Work writeNative(const Profile& profile, std::string& out);
Work writeSpeedscope(const Profile& profile, std::string& out);
Work writeTrace(const Profile& profile, std::span<const TracedWait> waits, std::span<const TracedCounter> counters,
                std::string& out);
Work writeCollapsed(const Profile& profile, std::span<const CollapsedNode> nodes, std::string& out);
Work writeCoz(const Profile& profile, std::span<const CozRow> rows, std::string& out);

}  // namespace impact
