#pragma once

#include "finite/assess.hpp"

namespace skerry::finite {

/// All the equilibria that the effort allows. If `hurried` is less than that effort and the game is
/// large, so much of it goes first to methods that find some quickly.
FiniteEquilibria census(const Payoffs& payoffs, double tolerance, Effort& effort, double hurried,
                        Strategies strategies = Strategies::any);

}  // namespace skerry::finite
