// The trade-offs that a search reports.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "engine/strategy.hpp"

namespace skerry::detail {

/// The most points in a front: the population of an island.
int front_size(const Setting& setting);

/// An island of the options' algorithm, as it is with several objectives.
std::unique_ptr<Strategy> make_front_search(const Setting& setting, int island);

/// At most `front_size` of `candidates`, well spread and distinct, of which none dominates another,
/// in the order of the first objective. If none is feasible, the least violating alone.
std::vector<Candidate> front_of(const Setting& setting, std::vector<Candidate> candidates);

/// The point of a front that gives up least of one objective for another.
std::size_t knee_of(const std::vector<Candidate>& front, int objectives);

}  // namespace skerry::detail
