/// Which points, steps and functions are worth inspecting.
#pragma once

#include <span>

#include "analysis/analysis.hpp"
#include "protocol/evidence.hpp"

namespace impact {

/// The most urgent first.
Agenda agendaOf(const Analysis& analysis);

/// `kept` are the steps whose inputs the agent still has, in rising order.
Plan planFor(const Profile& profile, const Point& point, std::span<const std::int32_t> kept);

}  // namespace impact
