// When a gain is too small to count.
#pragma once

#include "nash/responses.hpp"

namespace skerry::games {

/// Whether every player's gain is below the tolerance times what is at stake, or lost in rounding.
///
/// What is at stake is how much a payoff changes when one variable moves by up to a tenth of its
/// value. That is free of the payoff's units and zero point, and unlike the payoff's spread over
/// the whole box, it does not grow with generous bounds or a steep penalty somewhere else.
bool gains_are_negligible(const Board& board, const Responses& responses);

}  // namespace skerry::games
