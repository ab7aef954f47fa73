// When a gain is too small to count.
#pragma once

#include "nash/responses.hpp"

namespace skerry::games {

/// Whether every player's gain is one of these, none of which depends on the payoff's units:
///  - lost in the payoff's rounding;
///  - below the tolerance, as a share both of the payoff and of what is at stake near the profile;
///  - below the tolerance as a share of that stake, and from a move of a few digits at most;
///  - no more than an error in the profile's last digits would make.
/// A steep penalty inflates the stake and a constant the payoff, so neither alone is enough. The
/// bounds play no part, so generous ones loosen nothing. No profile beside a pole passes.
bool gains_are_negligible(const Board& board, const Responses& responses);

/// For each player, how much its payoff changes when a variable moves by up to a tenth of its size.
Vector stakes_at(const Board& board);

}  // namespace skerry::games
