#include "optimize/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/require.hpp"
#include "skerry/detail/engine.hpp"

namespace skerry::detail {
namespace {

constexpr int max_population = 1 << 22;
constexpr int max_islands = 1 << 20;
constexpr double max_single_bound = 1e37;
constexpr double max_single_whole = 1 << 22;

/// What `values[k]` must be, if it is not.
std::string fault_in(const Variable& variable, std::span<const double> values, std::size_t k) {
  const double value = values[k];
  const auto [lower, upper] = variable.kind == VariableKind::permutation
                                  ? Bounds{1, static_cast<double>(variable.size)}
                                  : variable.bounds;
  if (variable.kind == VariableKind::choice) {
    return std::ranges::count(variable.choices, value) > 0
               ? ""
               : fmt::format("one of {}", fmt::join(variable.choices, ", "));
  }
  const bool whole = variable.kind >= VariableKind::integer;
  if (!(value >= lower && value <= upper) || (whole && value != std::floor(value))) {
    return fmt::format("{}from {} to {}", whole ? "a whole number " : "", lower, upper);
  }
  const bool repeats =
      variable.kind == VariableKind::permutation && std::ranges::count(values.first(k), value) > 0;
  return repeats ? "unlike the permutation's other entries" : "";
}

void check_shape(const Problem& problem, const OptimizeOptions& options) {
  if (options.algorithm == Algorithm::both) {
    throw Error("the algorithm `both` is for evolve_reals; `automatic` is the portfolio");
  }
  const int islands = options.islands.value_or(1);
  const int least = options.algorithm == Algorithm::random ? 1 : 4;
  const int population = options.population.value_or(least);
  require_within("islands", islands, 1, max_islands);
  require_within("population", population, least,
                 std::clamp((1 << 30) / problem.size() - 32, least, max_population));
  require_within("the migration interval", options.migration.interval, 1, 1'000'000'000);
  require_within("migrants", options.migration.migrants, 1, max_population);
  require_memory(8.0 * islands * kernel::round_up(population, kernel::row_multiple) *
                 (2 * problem.size() + problem.goals().outputs() + 12));
}

void check_limits(const Problem& problem, const OptimizeOptions& options) {
  const Stop& stop = options.stop;
  require_within("the tolerance", options.tolerance, 0, 1e300);
  require_within<std::uint64_t>("evaluations", stop.evaluations.value_or(1), 1, UINT64_MAX);
  require_within<std::uint64_t>("stall", stop.stall.value_or(1), 1, UINT64_MAX);
  require_within<std::uint64_t>("patience", options.patience.value_or(1), 1, UINT64_MAX);
  if (stop.target && !std::isfinite(*stop.target)) {
    throw Error(fmt::format("the target is {}, but it must be a finite number", *stop.target));
  }
  if (problem.goals().objectives > 1 && (stop.target || stop.stall || options.patience)) {
    throw Error(
        "a target, a stall and patience are for one objective; with several, limit the "
        "evaluations, generations or time");
  }
}

}  // namespace

void check_start(const Problem& problem, const Start& start, std::string_view which) {
  if (std::cmp_not_equal(start.x.size(), problem.size())) {
    throw Error(fmt::format("{} has {} numbers, but the problem has {}", which, start.x.size(),
                            problem.size()));
  }
  if (!start.outputs.empty() &&
      std::cmp_not_equal(start.outputs.size(), problem.goals().outputs())) {
    throw Error(fmt::format("{} has {} outputs, but the problem has {}", which,
                            start.outputs.size(), problem.goals().outputs()));
  }
  int first = 0;
  for (const Variable& variable : problem.variables()) {
    const auto values = std::span(start.x).subspan(first, variable.count());
    for (int k = 0; k < variable.count(); ++k) {
      if (const std::string rule = fault_in(variable, values, k); !rule.empty()) {
        throw Error(fmt::format("{} has {} = {}, but it must be {}", which,
                                problem.name_of(first + k), values[k], rule));
      }
    }
    first += variable.count();
  }
}

void check_search(const Problem& problem, const OptimizeOptions& options) {
  check_shape(problem, options);
  check_limits(problem, options);
  if (std::cmp_not_equal(problem.objectives.size(), problem.goals().objectives)) {
    throw Error("the problem's `objectives` must have one entry for each of its goals' objectives");
  }
  for (std::size_t number = 1; const Start& start : problem.starts) {
    check_start(problem, start,
                problem.starts.size() == 1 ? "the starting point"
                                           : fmt::format("starting point {}", number++));
  }
  if (options.precision == Precision::f32) {
    if (problem.goals().objectives > 1 && problem.goals().equalities > 0) {
      throw Error("single precision cannot keep a front on its equalities; use double precision");
    }
    for (const Variable& variable : problem.variables()) {
      require_within("the larger bound of " + variable.name,
                     std::max(-variable.bounds.lower, variable.bounds.upper), 0,
                     variable.kind == VariableKind::integer ? max_single_whole : max_single_bound,
                     "use double precision");
    }
  }
}

}  // namespace skerry::detail
