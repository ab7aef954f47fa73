// From the user's options to a checked plan.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/require.hpp"
#include "skerry/detail/engine.hpp"
#include "skerry/kernel/migration.hpp"

namespace skerry::detail {
namespace {

using kernel::Plan;
using kernel::u64;

// The first two follow from the width of the random counter's fields.
constexpr int max_islands = 1 << 24;
constexpr int max_population = 1 << 22;

constexpr int max_island_genes = 1 << 30;
constexpr int max_interval = 1'000'000'000;
constexpr int max_tournament = 1024;
constexpr u64 default_generations = 1000;

void check_counts(const Plan& plan) {
  require_within("islands", plan.islands, 1, max_islands / plan.kingdoms);
  if (plan.algorithm > Algorithm::both) {
    throw Error(fmt::format("the algorithm {} is for optimize", name(plan.algorithm)));
  }
  const bool differential = plan.algorithm != Algorithm::genetic;
  require_within("population", plan.population, differential ? 4 : 2,
                 std::min(max_population, max_island_genes / plan.widest - kernel::row_multiple));
  require_within("the migration interval", plan.migration.interval, 1, max_interval);
  require_within("migrants", plan.migration.migrants, 1, plan.population - 1,
                 "they must be fewer than the population");
  const auto foreigners = static_cast<long long>(plan.migration.migrants) *
                          kernel::sources(plan.migration.between, plan.kingdoms);
  require_within("the number of migrants from other kingdoms", foreigners, 0, plan.population - 1,
                 "they must be fewer than the population");
}

void check_operators(const Plan& plan) {
  require_within("elite", plan.genetic.elite, 0, plan.population - 1,
                 "it must be smaller than the population");
  require_within("the tournament's size", plan.genetic.tournament, 1, max_tournament);
  require_within("the chance of crossover", plan.genetic.crossover, 0, 1);
  require_within("the chance of mutation", plan.genetic.mutation, 0, 1);
  const auto [weight, crossover] = plan.differential;
  require_within("the least differential weight", weight.lower, 0, 2);
  require_within("the greatest differential weight", weight.upper, weight.lower, 2);
  require_within("the least crossover rate", crossover.lower, 0, 1);
  require_within("the greatest crossover rate", crossover.upper, crossover.lower, 1);
}

/// The most generations that fit in `evaluations`, counting the rescoring that starts an epoch.
u64 generations_within(const Plan& plan, u64 evaluations) {
  const u64 per_step = static_cast<u64>(plan.all_islands()) * plan.population;
  const u64 steps = evaluations / per_step;
  if (steps == 0) {
    throw Error(fmt::format(
        "evaluations is {}, but one generation takes {}: allow more, or use fewer individuals",
        evaluations, per_step));
  }
  if (!plan.rescores()) {
    return steps - 1;
  }
  const u64 interval = plan.migration.interval;
  return steps / (interval + 1) * interval + std::max<u64>(steps % (interval + 1), 1) - 1;
}

}  // namespace

Search::Search(const Options& options, std::vector<int> the_offsets, bool rivals,
               bool judges_champions, u64 slack_epochs)
    : offsets(std::move(the_offsets)) {
  plan.key = kernel::make_key(options.seed, 0);
  plan.kingdoms = static_cast<int>(offsets.size()) - 1;
  plan.islands = options.islands;
  plan.population = options.population;
  plan.genes = offsets.back();
  for (int kingdom = 0; kingdom < plan.kingdoms; ++kingdom) {
    plan.widest = std::max(plan.widest, offsets[kingdom + 1] - offsets[kingdom]);
  }
  plan.alike = plan.genes / plan.kingdoms == plan.widest;
  plan.migration = options.migration;
  plan.algorithm = options.algorithm;
  plan.genetic = options.genetic;
  plan.differential = options.differential;
  plan.rivals = rivals;
  plan.slack_epochs = slack_epochs;
  check_counts(plan);
  check_operators(plan);

  const Stop& stop = options.stop;
  if (stop.target) {
    if (!std::isfinite(*stop.target)) {
      throw Error(fmt::format("the target is {}, but it must be a finite number", *stop.target));
    }
    plan.target = *stop.target;
  }
  if (stop.stall) {
    require_within<u64>("stall", *stop.stall, 1, max_generations);
    plan.stall = *stop.stall;
  }
  plan.judged = stop.target || stop.stall || judges_champions;

  const bool open = stop.evaluations || stop.seconds || plan.judged || stop.callback;
  plan.generations = stop.generations.value_or(open ? max_generations : default_generations);
  require_within("generations", plan.generations, 0, max_generations);
  if (stop.evaluations) {
    const u64 affordable = generations_within(plan, *stop.evaluations);
    if (affordable < plan.generations) {
      plan.generations = affordable;
      at_the_end = StopReason::evaluations;
    }
  }
}

double Search::core_seconds(double nanoseconds_each, const Stop& stop) const {
  const u64 likely = plan.generations == max_generations ? default_generations : plan.generations;
  const double seconds = static_cast<double>(likely + 1) * plan.all_islands() * plan.population *
                         nanoseconds_each * 1e-9;
  if (!stop.seconds) {
    return seconds;
  }
  return plan.generations == max_generations ? *stop.seconds : std::min(seconds, *stop.seconds);
}

std::vector<int> single_genes(int kingdoms) {
  require_within("kingdoms", kingdoms, 1, max_islands);
  std::vector<int> offsets(kingdoms + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  return offsets;
}

Extents::Extents(const Plan& plan, bool keep) {
  const auto genomes = static_cast<std::size_t>(plan.genes) * plan.islands;
  const auto islands = static_cast<std::size_t>(plan.all_islands());
  genes = keep ? genomes * plan.stride() : 0;
  fitness = keep ? islands * plan.stride() : 0;
  emigrants = 2 * genomes * plan.migration.migrants;
  emigrant_fitness = 2 * islands * plan.migration.migrants;
  champions = 2 * genomes;
}

void require_memory(double bytes) {
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes > installed) {
    throw Error(fmt::format(
        "the search needs {:.1f} GB, and this machine has {:.1f} GB: use fewer or smaller islands",
        bytes * 1e-9, installed * 1e-9));
  }
}

}  // namespace skerry::detail
