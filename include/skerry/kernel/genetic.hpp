// The generational genetic algorithm. Selection fills a pool of parents, each parent mates with a
// random member of the pool, and the children replace the population. The species says how genomes
// cross and mutate.
#pragma once

#include "selection.hpp"

namespace skerry::kernel {

/// The parents of one child per lane, and what is to happen to it.
template <class Team>
struct Mating {
  using Word = typename Team::Word;
  using Mask = decltype(Word{} < Word{});

  Word mother;
  Word father;
  Mask ordinary;  ///< Not one of the elite.
  Mask crosses;
  Mask mutates;
};

template <class Colony, class Species>
SKERRY_INLINE void ask_genetic(Colony& colony, const Species& species, u64 generation) {
  using Team = typename Colony::Team;
  const Genetic& genetic = colony.plan.genetic;
  const int population = colony.plan.population;
  species.select(colony, generation);
  // Most of a block would stand idle through the last rounds of a knock-out.
  const auto streams = Team::ahead([&](int i) {
    auto random = colony.stream(Purpose::breed, generation, i);
    random.refill();
    return random;
  });
  Team::sync();
  Team::each(population, [&](int i) {
    auto random = streams(i);
    const auto mate = pick<Team>(random.next(), population).index;
    const auto dice = random.next();
    const auto ordinary = Team::iota(i) >= Team::word(genetic.elite);
    const Mating<Team> mating{
        Team::load(colony.pool + i), Team::gather(colony.pool, mate), ordinary,
        both(ordinary, (dice >> 16) < Team::word(odds16(genetic.crossover))),
        both(ordinary, (dice & Team::word(0xffff)) < Team::word(odds16(genetic.mutation)))};
    species.breed(colony, generation, i, mating, random);
  });
}

}  // namespace skerry::kernel
