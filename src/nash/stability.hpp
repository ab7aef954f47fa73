// Whether best responses lead back to an equilibrium.
#pragma once

#include "nash/board.hpp"

namespace skerry::games {

/// The size of each variable, and a share of its range where all are zero.
Vector scales_of(const Match& match, const Vector& profile);

/// Whether small disturbances die out when all players keep responding at once.
bool is_stable(Match& match, const Vector& equilibrium);

}  // namespace skerry::games
