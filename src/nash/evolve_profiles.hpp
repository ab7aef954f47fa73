// Searches in which an individual is a whole profile.
#pragma once

#include <string_view>

#include "nash/match.hpp"

namespace skerry::games {

/// The profile that candidate `i` stands for. A genome of `size` is repeated to fill it.
Vector profile_of(const Match& match, const detail::Batch<double>& batch, int i, int size);

/// The fittest profile. `start` is a genome, and `options` give the population and when to stop.
/// No gene is larger than its entry of `reach`, if that is given.
Vector evolve_profiles(Match& match, const detail::Objective& fitness, const Vector& start,
                       Options options, std::string_view stage, const Vector& reach = {});

}  // namespace skerry::games
