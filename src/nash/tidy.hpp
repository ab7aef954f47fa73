#pragma once

#include "nash/board.hpp"

namespace skerry::games {

/// The number with the fewest digits within `radius` of `value`.
double roundest(double value, double radius);

/// Moves each variable by at most `radius` to the roundest number there, with 0 the roundest of
/// all. Variables that near each other are first made equal. Iterations only approach such points,
/// and where a payoff jumps, the equilibrium is at the tie itself.
Vector tidy(const Match& match, const Vector& profile, const Vector& radius);

/// Clears the last few bits, so that 4 does not read 3.9999999999999996.
Vector tidy_rounding(const Match& match, const Vector& profile);

}  // namespace skerry::games
