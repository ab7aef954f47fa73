// What can be said of a profile whose payoffs are means of random samples.
#pragma once

#include "nash/examined.hpp"

namespace skerry::games {

/// Examines a profile again on samples that played no part in finding it, and gives its regret a
/// confidence interval. It is an equilibrium unless a gain stands out from what as few `samples`
/// would leave by chance. Throws `Halt`.
Examined check_on_fresh_samples(Match& match, const Examined& candidate, int samples);

}  // namespace skerry::games
