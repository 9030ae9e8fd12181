/// Where the time of an action goes.
#pragma once

#include <array>

#include "analysis/causal/actions.hpp"
#include "analysis/causal/costs.hpp"

namespace impact {

/// `Rendering` is layout and paint, where the browser did not tell them apart. `Frame` is the wait for the display.
enum class Part : std::uint8_t {
  InputDelay,
  Update,
  View,
  Diff,
  Patch,
  Layout,
  Paint,
  Rendering,
  Network,
  Timers,
  Scripts,
  Frame,
  // A report gives each of these as a detail of one above.
  Download,
  Parse,
  Port,
  Constants,
  Flags,
  Init,
  Untold,
};
inline constexpr std::size_t kPartCount = static_cast<std::size_t>(Part::Untold) + 1;

struct Breakdown {
  /// Means, which add up to the action's.
  std::array<Time, kPartCount> parts{};
  /// The part of `Layout` that scripts or `Browser.Dom` forced before the frame.
  Time forcedLayout = 0;
  /// The page's long scripts and the subscribers of its ports, with their means, the longest first.
  std::vector<std::pair<NameId, Time>> scripts;
  /// For the start-up: its costly constants in the same way, and the length of its Elm code.
  std::vector<std::pair<NameId, Time>> constants;
  double scriptBytes = 0;

  [[nodiscard]] Time& operator[](Part part) { return parts.at(static_cast<std::size_t>(part)); }
  [[nodiscard]] Time operator[](Part part) const { return parts.at(static_cast<std::size_t>(part)); }
};

/// Whether a forced layout was that of the stage, on which the lab times fixes.
bool isProfilers(const Profile& profile, const Event& forcedLayout);

/// From its latest visits. `costs` are on the total basis, and `selfCosts` on the other.
Breakdown breakdownOf(const Schedule& schedule, const Action& action, Costs& costs, Costs& selfCosts);

}  // namespace impact
