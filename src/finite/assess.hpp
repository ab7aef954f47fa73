#pragma once

#include "finite/exact.hpp"
#include "skerry/finite.hpp"

namespace skerry::finite {

/// The check of every answer, in rational numbers. A strategy in play may earn less than another
/// only by `tolerance` times their mean absolute difference, which is the most that an error of
/// that share in the rivals' probabilities could cause.
FiniteAssessment assess(const Payoffs& payoffs, const Profile& profile, double tolerance);

/// Without the probabilities below `least`, if it has any.
std::optional<Profile> pruned(const Profile& profile, double least);

}  // namespace skerry::finite
