// What crosses the water between epochs: migrants, champions and records.
#pragma once

#include "selection.hpp"

SKERRY_HOST_TYPES_BEGIN
namespace skerry::kernel {

/// The genome and fitness of an emigrant who left `from` at the end of `epoch`.
template <class Gene>
struct Emigrant {
  Gene* genes;
  double* fitness;
};

template <class Colony>
SKERRY_INLINE Emigrant<typename Colony::Gene> emigrant(const Colony& colony, u64 epoch, Island from,
                                                       int rank) {
  const Plan& plan = colony.plan;
  const World& world = colony.world;
  const u64 half = epoch & 1;
  const u64 migrants = plan.migration.migrants;
  const u64 genes = half * plan.genes * plan.islands + genes_before(plan, world, from);
  const u64 island = (half * plan.kingdoms + from.kingdom) * plan.islands + from.index;
  return {static_cast<typename Colony::Gene*>(world.emigrants) +
              (genes * migrants + static_cast<u64>(rank) * colony.width),
          world.emigrant_fitness + (island * migrants + rank)};
}

/// How many of `count` islands each receives from: those just before it, in a circle.
SKERRY_INLINE int sources(Topology topology, int count) {
  if (topology == Topology::none) {
    return 0;
  }
  return topology == Topology::ring ? lesser(1, count - 1) : count - 1;
}

/// Each migrant takes the place of the least fit, if it is fitter. Fitness from another kingdom
/// says nothing here, so those migrants always land, and are evaluated with the rest.
template <class Colony>
SKERRY_INLINE void receive_migrants(Colony& colony, u64 epoch) {
  using Team = typename Colony::Team;
  using Value = typename Team::Value;
  const Plan& plan = colony.plan;
  const int neighbours = sources(plan.migration.within, plan.islands);
  const int foreigners = sources(plan.migration.between, plan.kingdoms);
  const auto before = [](int place, int steps, int count) {
    return place >= steps ? place - steps : place - steps + count;
  };

  int worst = -1;
  for (int source = 0; source < neighbours + foreigners; ++source) {
    Island from = colony.island;
    if (source < neighbours) {
      from.index = before(from.index, source + 1, plan.islands);
    } else {
      from.kingdom = before(from.kingdom, source - neighbours + 1, plan.kingdoms);
    }
    for (int rank = 0; rank < plan.migration.migrants; ++rank) {
      const auto migrant = emigrant(colony, epoch - 1, from, rank);
      const Value offer =
          source < neighbours ? static_cast<Value>(*migrant.fitness) : infinity<Value>();
      if (worst < 0) {
        worst = find_worst(colony, false);
      }
      if (offer > colony.fitness[worst]) {
        Team::sync();
        Team::each_one(colony.width, [&](int k) { colony.row(k)[worst] = migrant.genes[k]; });
        Team::each_one(1, [&](int) { colony.fitness[worst] = offer; });
        Team::sync();
        worst = -1;
      }
    }
  }
}

/// Leaves the island's best where the others will look for them, and returns its champion.
template <class Champion, class Colony>
SKERRY_INLINE int send_migrants(Colony& colony, u64 epoch) {
  using Team = typename Colony::Team;
  Champion* profile = static_cast<Champion*>(colony.world.champions) +
                      champions_at(colony.plan, epoch, colony.island.index);
  int champion = 0;
  each_of_the_best(colony, colony.plan.migration.migrants, [&](int rank, int best) {
    const auto migrant = emigrant(colony, epoch, colony.island, rank);
    Team::each_one(colony.width, [&](int k) {
      migrant.genes[k] = colony.row(k)[best];
      if (rank == 0) {
        profile[colony.first + k] = colony.row(k)[best];
      }
    });
    Team::each_one(1, [&](int) { *migrant.fitness = colony.fitness[best]; });
    champion = rank == 0 ? best : champion;
  });
  return champion;
}

}  // namespace skerry::kernel
SKERRY_HOST_TYPES_END
