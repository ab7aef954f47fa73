// Between what users give and get, and what the solver works with.
#pragma once

#include <span>

#include "nash/standoff.hpp"

namespace skerry::games {

Assessment assess(const Game& game, Match& match, const Examined& examined);
NashSummary summarise(const Match& match, StopReason stop);

/// These refuse values that the game does not have.
Vector checked_profile(const Game& game, std::span<const double> profile);
Mixtures checked_mixtures(const Game& game, Mixtures mixtures);

}  // namespace skerry::games
