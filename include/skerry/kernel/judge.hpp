// The stopping rules that look at fitness. They run between epochs, on the device that ran the
// islands, so a run stops at the same epoch however seldom the host looks in.
#pragma once

#include "plan.hpp"

namespace skerry::kernel {

/// Whether fitness has risen by more than the last digits of a search that has converged.
SKERRY_INLINE bool is_progress(double fitness, double before) {
  return fitness - 1e-11 * (fitness < 0 ? -fitness : fitness) - 1e-30 > before;
}

/// The run has reached its target, or stalled, when every kingdom has.
template <class Team>
SKERRY_INLINE void judge(const Plan& plan, const World& world, u64 epoch) {
  Verdict& verdict = *world.verdict;
  const bool evaluated = !plan.rivals || epoch > 0;
  const bool first_look = epoch == (plan.rivals ? 1 : 0);
  const u64 generation = plan.generations_before(epoch + 1);
  Team::each_one(1, [&](int) { verdict = {epoch, evaluated, evaluated, false}; });
  Team::sync();
  if (!evaluated) {
    return;
  }
  Team::each_one(plan.kingdoms, [&](int kingdom) {
    const Record* records = world.records + static_cast<u64>(kingdom) * plan.islands;
    double best = -infinity<double>();
    for (int island = 0; island < plan.islands; ++island) {
      best = greater(best, records[island].fitness);
      if (records[island].satisfied) {
        verdict.satisfied = true;
      }
    }
    // Against evolving rivals fitness may fall, and any change is a sign of life.
    Standing& standing = world.standings[kingdom];
    if (first_look || (plan.rivals ? best != standing.fitness : best > standing.fitness)) {
      standing = {best, generation};
    }
    if (best < plan.target) {
      verdict.target = false;
    }
    if (generation - standing.generation < plan.stall) {
      verdict.stall = false;
    }
  });
}

}  // namespace skerry::kernel
