// The generational genetic algorithm. Selection fills a pool of parents, each parent mates with a
// random member of the pool, and the children replace the population. The species says how genomes
// cross and mutate.
#pragma once

#include "selection.hpp"

namespace skerry::kernel {

template <class Team>
using MaskOf = decltype(typename Team::Word{} < typename Team::Word{});

/// What is to happen to one child per lane.
template <class Team>
struct Fate {
  MaskOf<Team> ordinary;  ///< Not one of the elite.
  MaskOf<Team> crosses;
  MaskOf<Team> mutates;
};

/// All that chance decides about a child, none of which depends on who its parents are.
template <class Team, class Variation>
struct Lot {
  typename Team::Word mate;  ///< A place in the pool.
  Variation variation;
};

template <class Colony, class Species>
SKERRY_INLINE void ask_genetic(Colony& colony, const Species& species, u64 generation) {
  using Team = typename Colony::Team;
  const Genetic& genetic = colony.plan.genetic;
  const int population = colony.plan.population;
  species.select(colony, generation);
  // Lots are drawn while a GPU's block would stand idle, in the last rounds of a knock-out.
  const auto lots = Team::ahead(population, [&](int i) SKERRY_LAMBDA {
    auto random = colony.stream(Purpose::breed, generation, i);
    const auto mate = pick<Team>(random.next(), population).index;
    const auto dice = random.next();
    const auto ordinary = Team::iota(i) >= Team::word(genetic.elite);
    const Fate<Team> fate{
        ordinary, both(ordinary, (dice >> 16) < Team::word(odds16(genetic.crossover))),
        both(ordinary, (dice & Team::word(0xffff)) < Team::word(odds16(genetic.mutation)))};
    const auto variation = species.vary(colony, fate, random);
    return Lot<Team, decltype(species.vary(colony, fate, random))>{mate, variation};
  });
  Team::sync();
  Team::each(population, [&](int i) SKERRY_LAMBDA {
    const auto lot = lots(i);
    species.breed(colony, generation, i, Team::load(colony.pool + i),
                  Team::gather(colony.pool, lot.mate), lot.variation);
  });
}

}  // namespace skerry::kernel
