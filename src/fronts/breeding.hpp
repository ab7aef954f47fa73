// What each algorithm asks of kernel/mating.hpp, on either device.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/strategy.hpp"
#include "skerry/kernel/mating.hpp"

namespace skerry::detail {

/// For `kernel::Genome::free`.
inline std::vector<double> free_genes(const Space& space) {
  return space.free.empty() ? std::vector{0.0}
                            : std::vector<double>(space.free.begin(), space.free.end());
}

/// The default goes on to share its brood between both kinds of child.
inline kernel::Mating mating_for(const Setting& setting, int population) {
  const OptimizeOptions& options = setting.options;
  const Space& space = setting.space;
  const auto is = [&](Algorithm algorithm) { return options.algorithm == algorithm; };
  const bool smooth = std::ranges::all_of(space.free, [&](int k) { return space.continuous(k); });
  const double mutation = options.genetic.mutation;
  const auto [rarest, commonest] = options.differential.crossover;
  // Crossing leaves settled whole numbers as they are, so without mutation a child is a repeat.
  return {.crossover = is(Algorithm::cmaes) ? 0 : kernel::odds16(options.genetic.crossover),
          .first_mutation = kernel::odds16(smooth ? mutation / 2 : mutation),
          .second_mutation = kernel::odds16(mutation / 2),
          .differential = is(Algorithm::differential) || is(Algorithm::lshade) ? population : 0,
          .weight = options.differential.weight,
          .rate = kernel::odds16(is(Algorithm::automatic) ? 1 : (rarest + commonest) / 2)};
}

}  // namespace skerry::detail
