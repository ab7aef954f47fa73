// One island's epoch: take in migrants, then ask, evaluate and tell for some generations, then send
// migrants out. Every back end and every species runs this loop.
#pragma once

#include "migration.hpp"

SKERRY_HOST_TYPES_BEGIN
namespace skerry::kernel {

/// Moves the brood into the population: all of it, or each that is no worse than its parent. A lane
/// writes only its own individual, so an algorithm syncs before it reads any other.
template <class Colony, class Species>
SKERRY_INLINE void tell(Colony& colony, const Species& species, bool replace_all) {
  using Team = typename Colony::Team;
  const auto lost = Team::real(-infinity<double>());
  const auto offered = [&](int i) SKERRY_LAMBDA {
    const auto fitness = Team::load(colony.brood.fitness(i));
    return fitness < -lost ? fitness : lost;  // NaN and both infinities lose.
  };
  const auto record = [&](int i) SKERRY_LAMBDA {
    Team::store(colony.fitness + i,
                replace_all ? offered(i) : greater(Team::load(colony.fitness + i), offered(i)));
  };
  Team::each_part(colony.plan.population, colony.width, [&](int i, Genes genes) SKERRY_LAMBDA {
    if (replace_all) {
      species.adopt(colony, i, genes);
    } else {
      species.adopt(colony, i, genes, offered(i) >= Team::load(colony.fitness + i));
    }
    if constexpr (!Team::splits_genomes) {
      record(i);
    }
  });
  if constexpr (Team::splits_genomes) {
    Team::sync();
    Team::each(colony.plan.population, record);
  }
}

/// `halted()` is asked between generations, and ends the epoch early.
template <class Colony, class Species, class Halted>
SKERRY_INLINE void run_epoch(Colony& colony, Species& species, u64 epoch, Halted halted) {
  using Team = typename Colony::Team;
  using Champion = typename Species::Champion;
  const Plan& plan = colony.plan;
  Record& record = colony.world.records[colony.id];
  const u64 spent = record.evaluations;  // Read now, so that a GPU does not wait for it later.
  const bool founding = epoch == 0;
  // Once the run is called off, the first island alone evaluates, so that there is a result.
  const bool idle = colony.id > 0 && halted();
  const bool blind = idle || (founding && plan.rivals);
  const u64 before = plan.generations_before(epoch);
  const bool resumes = plan.first_generation > before + (founding ? 0 : 1);
  if (!founding && !idle && !resumes) {
    receive_migrants(colony, epoch);
  }
  if (!blind) {
    species.meet(colony, static_cast<const Champion*>(colony.world.champions) +
                             champions_at(plan, epoch - 1, colony.island.index));
  }

  // Step 0 spawns or rescores.
  const auto take = [&](int step) {
    const u64 generation = before + step;
    const bool rescoring = step == 0 && !founding;
    bool replace_all = step == 0;
    if (step > 0 && (plan.survey == 0 || generation > plan.survey)) {
      replace_all = species.ask(colony, generation);
    } else if (rescoring) {
      Team::each(plan.population, [&](int i) SKERRY_LAMBDA { species.copy_to_brood(colony, i); });
    } else {
      species.spawn(colony, generation);
    }
    if (step == 0 && blind) {
      Team::each(plan.population, [&](int i) SKERRY_LAMBDA {
        Team::store(colony.brood.fitness(i), Team::real(-infinity<double>()));
      });
    } else {
      species.evaluate(colony,
                       colony.moment(rescoring ? Purpose::rescore : Purpose::evaluate, generation));
    }
    Team::sync();
    tell(colony, species, replace_all);
  };
  const int opening = founding || (plan.rescores() && !idle) ? 0 : 1;
  const int first = resumes ? static_cast<int>(plan.first_generation - before) : opening;
  const auto last = idle ? 0 : static_cast<int>(plan.generations_before(epoch + 1) - before);
  int step = first;
  // With no survey, this leaves a loop that has no branches. With one, the loop must spawn anyway,
  // and a second copy of the objective would only slow the compiler.
  if (plan.survey == 0 && first == 0) {
    take(0);
    step = 1;
  }
  for (; step <= last && (step == first || !halted()); ++step) {
    take(step);
  }
  Team::sync();

  const int champion = send_migrants<Champion>(colony, epoch);
  Team::each_one(1, [&](int) {
    record.fitness = colony.fitness[champion];
    record.generation = before + step - 1;
    if (!blind) {
      record.evaluations = spent + static_cast<u64>(step - first) * plan.population;
      record.satisfied = species.satisfied(colony, champion, record.generation);
    }
  });
}

}  // namespace skerry::kernel
SKERRY_HOST_TYPES_END
