// Ways to make and vary genomes. Each keeps every service's replicas within its bounds.
#pragma once

#include <cstdint>

#include "place/services/tally.hpp"
#include "skerry/detail/run.hpp"

namespace skerry::placement {

/// Any number of replicas, on any machines.
void scatter(const ServiceModel& model, Assignment& genome, Random& random);

/// The replica counts that suit `aim`, first-fit on the largest machines of one rack after another,
/// with services that call each other close together.
void pack(const ServiceModel& model, const Aim& aim, Assignment& genome, Random& random);

/// For each service, cuts both lists at one place and exchanges their tails.
void cross(Assignment& first, Assignment& second, Random& random);

/// Swap, shrink or growth, with equal chances.
void mutate(const ServiceModel& model, Assignment& genome, Random& random);

/// Moves replicas from overloaded machines to random ones that have room.
void relieve(Tally& tally, Random& random);

/// Tries `steps` small changes while it cools from a random heat, or fewer if the run must halt.
/// Leaves the best that it kept, and returns how many.
std::uint64_t improve(Assignment& genome, Tally& tally, const Aim& aim, std::uint64_t steps,
                      const detail::Run& run, Random& random);

}  // namespace skerry::placement
