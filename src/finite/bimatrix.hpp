// Exact methods for games in which just two players have more than one of the `kept` strategies.
#pragma once

#include <functional>

#include "finite/exact.hpp"

namespace skerry::finite {

/// The profile at which both supports, which are as large as each other, earn alike. None if there
/// are several, or a probability would be negative.
std::optional<Profile> indifference(const Payoffs& payoffs, const Supports& kept, Effort& effort);

/// Lemke and Howson's method in integers, which no degeneracy or rounding can defeat.
std::optional<Profile> pivot_exactly(const Payoffs& payoffs, const Supports& kept, Effort& effort);

/// Every extreme equilibrium, once. False if the effort ran out first. `table` is `sharpened`.
bool each_extreme(const Payoffs& payoffs, const Table& table, const Supports& kept, Effort& effort,
                  const std::function<void(const Profile&)>& visit);

}  // namespace skerry::finite
