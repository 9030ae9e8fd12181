/// Chooses the points that are worth inspecting, and the steps to run again for each.
#pragma once

#include "analysis/analysis.hpp"
#include "protocol/evidence.hpp"

namespace impact {

/// The most urgent first. With `only`, all that have this point or action, whether or not they seem worth it.
Agenda agendaOf(Analysis& analysis, const std::string& only = {});

/// `kept` are the serials of the kept steps, in order.
Plan planFor(Analysis& analysis, const Point& point, const std::string& action, std::span<const std::int32_t> kept);

/// A sentence that names the actions with work in them that were not inspected, if others were. Otherwise empty.
std::string notInspectedIn(Analysis& analysis, const Actions& actions);

/// A key's `keydown`, its `input` and the change of URL that follows may each draw, and one fix helps them all. These
/// are the steps of the action's other Msgs, in the visit of the candidate's step, that call its definition: one of a
/// kind.
std::vector<Serial> stepsAlongside(const Profile& profile, const Action& action, const Candidate& candidate);

}  // namespace impact
