// A small regret can leave a position wrong in its fourth digit, and far from right where payoffs
// jump. So an exact root or a round number nearby takes its place, if it is no worse.
#pragma once

#include <optional>

#include "nash/examiner.hpp"

namespace skerry::games {

/// The regret that rounding alone would give a profile.
double rounding_in(const Examined& examined);

/// Newton's root, with exact zeros for values that are all rounding.
std::optional<Vector> tidy_root(Match& match, Examiner& examiner, const Vector& from);

/// The best of `rough`, `root` and the round numbers near them.
Vector round_off(Match& match, Examiner& examiner, const Vector& rough,
                 const std::optional<Vector>& root = std::nullopt);

}  // namespace skerry::games
