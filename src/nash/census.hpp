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

}  // namespace skerry::games
