// Evolution on islands, of any genome or of real variables. Greater fitness is better.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "concepts.hpp"
#include "detail/host_islands.hpp"
#include "detail/lambda_objective.hpp"
#include "detail/objects.hpp"
#include "error.hpp"
#include "kernel/epoch.hpp"
#include "result.hpp"

namespace skerry {

/// Replaces the built-in selection. It is called once for each parent, and gives that parent's
/// place in the population.
template <class F>
struct Select {
  explicit Select(F lambda) : f(std::move(lambda)) {}
  F f;
};

/// Local improvement. It is called on each new genome before that is evaluated.
template <class F>
struct Improve {
  explicit Improve(F lambda) : f(std::move(lambda)) {}
  F f;
};

/// Ends the run when it accepts an island's champion. It is called after each epoch.
template <class F>
struct StopWhen {
  explicit StopWhen(F lambda) : f(std::move(lambda)) {}
  F f;
};

namespace detail {

template <class Extra, class Genome>
inline constexpr bool fits = false;
template <class F, class Genome>
inline constexpr bool fits<Select<F>, Genome> = SelectsParent<F>;
template <class F, class Genome>
inline constexpr bool fits<Improve<F>, Genome> = ChangesGenomeInPlace<F, Genome>;
template <class F, class Genome>
inline constexpr bool fits<StopWhen<F>, Genome> = JudgesChampion<F, Genome>;

template <template <class> class Kind>
Absent find_extra() {
  return {};
}

template <template <class> class Kind, class First, class... Rest>
auto find_extra(const First& first, const Rest&... rest) {
  if constexpr (std::is_same_v<First, Kind<decltype(first.f)>>) {
    static_assert(!present<decltype(find_extra<Kind>(rest...))>,
                  "give each of Select, Improve and StopWhen at most once");
    return first.f;
  } else {
    return find_extra<Kind>(rest...);
  }
}

template <class Ops>
std::optional<GpuCode> gpu_code_of([[maybe_unused]] const Ops& ops) {
#if defined(__CUDACC__)
  if constexpr (Ops::gpu) {
    return cuda::object_code(ops);
  }
#endif
  return std::nullopt;
}

template <class Ops>
std::unique_ptr<Backend> make_object_islands(const Search& search, const Ops& ops,
                                             const Options& options, Run& run) {
  using Genome = typename Ops::Genome;
  const auto code = gpu_code_of(ops);
  const double seconds = search.core_seconds(Objective::unknown_nanoseconds, options.stop);
  if (choose_device(options.device, code, seconds, run) == Device::cuda && code) {
    return make_gpu_islands(search, {*code, sizeof(Genome), sizeof(Genome)}, run);
  }
  const auto blank = [&]() -> Genome {
    if constexpr (std::is_default_constructible_v<Genome>) {
      return Genome();
    } else {
      Random random({search.plan.key}, 0);
      return ops.spawn(Island{}, random);
    }
  };
  const auto work = [&](const kernel::World& world, const Desk<Genome>& desk, int island,
                        kernel::u64 epoch) {
    auto colony = settle<kernel::Serial<kernel::Scalar<double>>>(search.plan, world, desk, island);
    Objects<Ops> species{ops};
    kernel::run_epoch(colony, species, epoch, Halted{run});
  };
  // A lambda may be slow, so even a few evaluations are shared among the threads.
  return std::make_unique<HostIslands<Genome, double>>(search, run, blank(), 1e6, work);
}

template <class Ops>
Result<typename Ops::Genome> evolve_objects(const Options& options, const Ops& ops) {
  using Genome = typename Ops::Genome;
  if (options.algorithm != Algorithm::genetic) {
    throw Error("differential evolution needs real variables: call evolve_reals");
  }
  const Search search(options, single_genes(options.kingdoms), Ops::rivals, Ops::accepts);
  Run run(options.threads, options.stop);
  const auto backend = make_object_islands(search, ops, options, run);
  const Snapshot end = drive(search, *backend, run, options.stop);

  Result<Genome> result{end, {}};
  for (int kingdom = 0; kingdom < options.kingdoms; ++kingdom) {
    const Island island = end.fittest(kingdom);
    result.champions.push_back(
        {end.profile<Genome>(island.index)[kingdom], end.fitness(island), island});
  }
  return result;
}

}  // namespace detail

/// `Select`, `Improve` or `StopWhen`, holding a lambda of the shape that it needs.
template <class Extra, class Genome>
concept OptionalOperator = detail::fits<Extra, Genome>;

/// Evolves genomes of the type that `spawn` returns, with the genetic algorithm.
template <SpawnsGenome Spawn, EvaluatesGenome<GenomeOf<Spawn>> Evaluate,
          ChangesGenomeInPlace<GenomeOf<Spawn>> Mutate, CrossesGenomes<GenomeOf<Spawn>> Cross,
          OptionalOperator<GenomeOf<Spawn>>... Extras>
Result<GenomeOf<Spawn>> evolve(const Options& options, Spawn spawn, Evaluate evaluate,
                               Mutate mutate, Cross cross, Extras... extras) {
  auto select = detail::find_extra<Select>(extras...);
  auto improve = detail::find_extra<Improve>(extras...);
  auto accept = detail::find_extra<StopWhen>(extras...);
  using Ops = detail::Operators<GenomeOf<Spawn>, Spawn, Evaluate, Mutate, Cross, decltype(select),
                                decltype(improve), decltype(accept)>;
  return detail::evolve_objects(options,
                                Ops{spawn, evaluate, mutate, cross, select, improve, accept});
}

/// Evolves real variables within `bounds`, with the built-in operators on vector lanes. With
/// several kingdoms each has such variables, and `evaluate` sees them all.
template <EvaluatesVariables Evaluate>
Result<std::vector<double>> evolve_reals(const Options& options, const std::vector<Bounds>& bounds,
                                         Evaluate evaluate) {
  detail::Box box;
  box.add(bounds, options.kingdoms);
  const detail::LambdaObjective<Evaluate, detail::runs_on_gpu<Evaluate>> objective(evaluate, box);
  return detail::search_reals(options, box, objective);
}

}  // namespace skerry
