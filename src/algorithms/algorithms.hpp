// The algorithms whose state is on the host, a file each.
#pragma once

#include <memory>

#include "engine/isle.hpp"

namespace skerry::detail {

using MakeStrategy = std::unique_ptr<Strategy>(const Setting& setting, int island);

/// The genetic algorithm or differential evolution, and their settings as the kernels take them.
MakeStrategy make_breeder;
Options engine_options(const Setting& setting);

MakeStrategy make_random_search;
/// One that does not take migrants stays clear of the basins that others have found.
std::unique_ptr<Strategy> make_lshade(const Setting& setting, int island, u64 horizon,
                                      bool takes_migrants = true);

MakeStrategy make_cmaes;

// These serve the portfolio.
MakeStrategy make_polisher;
MakeStrategy make_multistart;
MakeStrategy make_climber;
MakeStrategy make_annealer;
MakeStrategy make_scout;
MakeStrategy make_surveyor;

MakeStrategy make_nsga2;
MakeStrategy make_nsga3;

/// A local search on finite differences from the first starting point, and nothing else.
std::unique_ptr<Policy> make_polish(const Setting& setting);
/// The default for one objective.
std::unique_ptr<Policy> make_portfolio(const Setting& setting);

/// Islands that all run the algorithm in the options.
std::unique_ptr<Policy> make_alike(const Setting& setting);
/// The evaluations with no progress after which those stop by themselves.
u64 usual_patience(const Setting& setting, u64 generation_size);

}  // namespace skerry::detail
