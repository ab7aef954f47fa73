// All the equilibria of a game with few enough profiles to write its table.
#pragma once

#include "nash/census.hpp"

namespace skerry::games {

bool can_be_listed(const Match& match);

/// Returns whether the census has mixed equilibria in it too, as that of a tiny game does.
bool list_equilibria(Match& match, Examiner& examiner, Census& census);

}  // namespace skerry::games
