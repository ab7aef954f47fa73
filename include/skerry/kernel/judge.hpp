// The stopping rules that look at fitness. They run between epochs, on the device that ran the
// islands, so a run stops at the same epoch however seldom the host looks in.
#pragma once

#include "plan.hpp"

namespace skerry::kernel {

/// The last digits of an optimisation that has converged.
inline constexpr double negligible_share = 1e-11;

/// Where the optimum is 0 every gain is a large share, so there is a floor too.
SKERRY_INLINE bool is_progress(double fitness, double before,
                               double negligible = negligible_share) {
  return fitness - negligible * ((fitness < 0 ? -fitness : fitness) + 1e-19) > before;
}

/// The run has reached its target, or stalled, when every kingdom has.
template <class Team>
SKERRY_INLINE void judge(const Plan& plan, const World& world, u64 epoch) {
  Verdict& verdict = *world.verdict;
  const u64 first = plan.rivals ? 1 : plan.slack_epochs;
  const bool evaluated = epoch >= first;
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
    Standing standing = world.standings[kingdom];
    if (epoch == first || (plan.rivals ? best != standing.fitness
                                       : is_progress(best, standing.fitness, plan.negligible))) {
      standing = {best, generation};
    }
    // An epoch that the last generation cut short is judged again if the run is resumed.
    if (generation % plan.migration.interval == 0) {
      world.standings[kingdom] = standing;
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
