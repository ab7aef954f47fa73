#pragma once

#include <optional>

#include "nash/examiner.hpp"

namespace skerry::games {

/// Searches for a mixed equilibrium from a pure profile. Failing that, it gives its best mixtures
/// if they have less regret than any pure profile has. They have been checked. Throws `Halt`.
std::optional<Examined> solve_mixed(Match& match, Examiner& examiner, const Vector& start);

}  // namespace skerry::games
