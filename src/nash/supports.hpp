// A few strategies for each player, which make a finite game.
#pragma once

#include <optional>
#include <vector>

#include "finite/solve.hpp"
#include "nash/standoff.hpp"

namespace skerry::games {

using Supports = std::vector<std::vector<Vector>>;

double profiles_in(const Supports& supports);

/// Payoffs are `lost` where they are undefined or a limit is broken.
finite::Table table_of(Match& match, const Supports& supports);
/// Puts such payoffs below all others, as the methods for finite games need numbers.
void sink_lost(finite::Table& table);

Mixtures mixtures_of(const Supports& supports, const finite::Mixed& mixed);

/// An equilibrium of the game in which players keep to their supports, if one is found in time. If
/// the table proves too hard, it is shaken by up to `slack`, which breaks the patterns that make
/// paths long.
std::optional<Mixtures> solve_within(Match& match, const Supports& supports, double slack);

}  // namespace skerry::games
