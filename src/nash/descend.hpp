// A local search for a player with limits, which slopes and scans would only run into.
#pragma once

#include "nash/local.hpp"

namespace skerry::games {

/// By sequential quadratic programming over its real variables. `reply` may start outside the
/// limits, and changes only to something better that meets them.
void descend(Seat& seat, Reply& reply);

/// Whether the limits that bind at `strategy` account for all of its slope.
bool rests_on_limits(Seat& seat, const Vector& strategy);

}  // namespace skerry::games
