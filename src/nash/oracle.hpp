#pragma once

#include <optional>

#include "nash/examiner.hpp"

namespace skerry::games {

/// Searches for a mixed equilibrium from a pure profile. What comes back has been checked, and is
/// an equilibrium or an approximation of one. Throws `Halt`.
std::optional<Examined> solve_mixed(Match& match, Examiner& examiner, const Vector& start);

}  // namespace skerry::games
