// All the pure equilibria of a game.
#pragma once

#include <vector>

#include "nash/examiner.hpp"

namespace skerry::games {

struct Census {
  std::vector<Examined> equilibria;
  std::vector<bool> stable;  ///< For each of those.
  bool complete = false;
  bool continuum = false;
};

/// Throws `Halt`, and then leaves in `census` what it has found.
void take_census(Match& match, Examiner& examiner, Census& census);

/// Whether a few milliseconds of interval exclusion prove that the game has no pure equilibrium.
bool has_no_pure_equilibrium(Match& match, Examiner& examiner);

}  // namespace skerry::games
