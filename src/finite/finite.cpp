// The public functions: options in, and a summary out.
#include <fmt/core.h>

#include <cmath>

#include "engine/require.hpp"
#include "finite/census.hpp"
#include "finite/examiner.hpp"
#include "io/numbers.hpp"
#include "io/source.hpp"

namespace skerry {
namespace {

using finite::Rational;

// Without a time limit. Each is some tens of seconds at most.
constexpr double operations_for_one = 1e11;
constexpr double operations_for_all = 3e10;

void validate(const NashOptions& options) {
  const Stop& stop = options.stop;
  for (const auto& [given, setting] : std::initializer_list<std::pair<bool, const char*>>{
           {options.device == Device::cuda, "the GPU"},
           {options.method != Method::automatic, "an algorithm"},
           {options.precision != Precision::f64, "single precision"},
           {options.samples.has_value(), "samples"},
           {options.islands.has_value(), "islands"},
           {options.population.has_value(), "a population"},
           {options.migration.has_value(), "migration"},
           {options.genetic.selection != Genetic{}.selection, "selection"},
           {options.genetic.elite != Genetic{}.elite, "an elite"},
           {stop.generations.has_value(), "generations"},
           {stop.evaluations.has_value(), "a limit on evaluations"},
           {stop.target || stop.stall || stop.callback, "a target, a stall or a callback"}}) {
    if (given) {
      throw Error(fmt::format(
          "a finite game has no use for {}: it is solved exactly, on the CPU, and not by "
          "evolution. Its only limit is one of time",
          setting));
    }
  }
  detail::require_within("the tolerance", options.tolerance, 0, 0.5);
}

class Work {
 public:
  Work(const NashOptions& options, double operations)
      : run_(options.threads, options.stop),
        effort_(run_, options.stop.seconds ? HUGE_VAL : operations, options.seed) {
    validate(options);
    if (options.progress) {
      effort_.watch(
          [this, &options] { options.progress({"solving", 0, run_.seconds(), HUGE_VAL}); });
    }
  }

  finite::Effort& effort() { return effort_; }

  void sum_up(Summary& summary, bool finished) const {
    summary.stop = finished ? StopReason::converged : run_.halted().value_or(StopReason::exhausted);
    summary.seconds = run_.seconds();
  }

 private:
  detail::Run run_;
  finite::Effort effort_;
};

std::optional<Rational> probability_of(double value) {
  return std::isfinite(value) ? std::optional(finite::exactly(value)) : std::nullopt;
}

std::optional<Rational> probability_of(const std::string& text) {
  const auto numeral = finite::scan_numeral(io::trim(text));
  return numeral && numeral->length == io::trim(text).size()
             ? std::optional(finite::exactly(*numeral))
             : std::nullopt;
}

template <class T>
finite::Fractions mixture_of(const FiniteGame& game, int player, const std::vector<T>& given) {
  const std::string name = io::printable(game.player_name(player));
  if (std::ssize(given) != game.strategies(player)) {
    throw Error(fmt::format("the profile has {} probabilities for '{}', who has {} strategies",
                            given.size(), name, game.strategies(player)));
  }
  std::vector<Rational> weights;
  Rational sum;
  for (const T& entry : given) {
    const auto weight = probability_of(entry);
    if (!weight || *weight < 0) {
      throw Error(fmt::format(
          R"(the profile has {:.40} for '{}', but a probability is from 0 to 1, as in 0.25 or "1/3")",
          io::printable(fmt::format("{}", entry)), name));
    }
    sum += weights.emplace_back(*weight);
  }
  if (abs(sum - 1) > 1.000001e-6) {
    throw Error(fmt::format(
        R"(the probabilities of '{}' sum to {}, and not to 1; a third can be written "1/3")", name,
        finite::nearest(sum)));
  }
  return finite::in_proportion(weights);
}

template <class T>
FiniteResult check_any(const FiniteGame& game, const std::vector<std::vector<T>>& given,
                       const NashOptions& options) {
  const Work work(options, 0);
  if (std::ssize(given) != game.players()) {
    throw Error(
        fmt::format("the profile needs a list of probabilities for each of {} players, and has {}",
                    game.players(), given.size()));
  }
  finite::Profile profile;
  for (int player = 0; player < game.players(); ++player) {
    profile.push_back(mixture_of(game, player, given[player]));
  }
  const finite::Payoffs& payoffs = game.description().payoffs;
  FiniteResult result{{}, finite::assess(payoffs, profile, options.tolerance)};
  // Iterative solvers leave a trace of probability on every strategy.
  if (const auto clean = finite::pruned(profile, options.tolerance); clean && !result.equilibrium) {
    result.equilibrium = finite::assess(payoffs, *clean, options.tolerance).equilibrium;
  }
  result.evaluations = 1;
  work.sum_up(result, true);
  return result;
}

}  // namespace

FiniteResult nash(const FiniteGame& game, const NashOptions& options) {
  Work work(options, operations_for_one);
  finite::Examiner examiner(game.description().payoffs, options.tolerance, work.effort());
  FiniteResult result{
      {}, options.strategies == Strategies::pure ? examiner.find_pure() : examiner.find()};
  result.evaluations = examiner.examined();
  work.sum_up(result, result.equilibrium ||
                          (options.strategies == Strategies::pure && !work.effort().spent()));
  return result;
}

FiniteEquilibria all_equilibria(const FiniteGame& game, const NashOptions& options) {
  Work work(options, operations_for_all);
  FiniteEquilibria result =
      finite::census(game.description().payoffs, options.tolerance, work.effort(),
                     operations_for_all / 4, options.strategies);
  work.sum_up(result, !work.effort().spent());
  return result;
}

FiniteResult check(const FiniteGame& game, const std::vector<std::vector<double>>& profile,
                   const NashOptions& options) {
  return check_any(game, profile, options);
}

FiniteResult check_fractions(const FiniteGame& game,
                             const std::vector<std::vector<std::string>>& profile,
                             const NashOptions& options) {
  return check_any(game, profile, options);
}

}  // namespace skerry
