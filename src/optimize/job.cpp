#include "optimize/job.hpp"

#include <algorithm>

#include "algorithms/algorithms.hpp"
#include "algorithms/front.hpp"
#include "optimize/checks.hpp"

namespace skerry::detail {
namespace {

/// Single precision cannot meet an equality more closely than about this.
constexpr double single_tolerance = 1e-4;
/// A target says that there is better to be found, so a search tries this many times as long.
constexpr u64 stretch_for_a_target = 20;

constexpr u64 most_patiences = 100;

u64 usual_population(const Problem& problem, const OptimizeOptions& options) {
  return options.population.value_or(problem.costly ? 16 : 128);
}

kernel::Rules rules_of(const Problem& problem, const OptimizeOptions& options) {
  const bool single = options.precision == Precision::f32;
  return {problem.goals(), std::max(options.tolerance, single ? single_tolerance : 0)};
}

}  // namespace

Job::Job(const Problem& its_problem, const OptimizeOptions& its_options)
    : problem(its_problem),
      options(its_options),
      space(problem.variables()),
      setting{space, options, kernel::make_key(options.seed, 0), rules_of(problem, options),
              problem.costly},
      run(options.threads, options.stop) {
  check_search(problem, options);
  if (problem.model()) {
    setting.nanoseconds = problem.model()->nanoseconds().value_or(0);
  }
  const Stop& stop = options.stop;
  limits.generations = stop.generations.value_or(Limits::none);
  limits.evaluations = stop.evaluations.value_or(Limits::none);
  limits.stall = stop.stall.value_or(Limits::none);
  limits.patience = options.patience.value_or(Limits::none);
  if (stop.target) {
    limits.target = -sign(0) * *stop.target;
  }
  const bool limited = stop.generations || stop.evaluations || stop.seconds;
  if ((options.converge || !limited) && !stop.stall && !options.patience) {
    limits.stretch = stop.target ? stretch_for_a_target : 1;
    if (problem.goals().objectives == 1) {
      const u64 islands = options.islands.value_or(1);
      limits.effort = most_patiences * limits.stretch *
                      usual_patience(setting, islands * usual_population(problem, options));
    }
  }
}

bool Job::mixes() const {
  return options.algorithm == Algorithm::automatic && problem.goals().objectives == 1;
}

std::unique_ptr<Policy> Job::policy() const {
  return mixes() ? make_portfolio(setting) : make_alike(setting);
}

std::unique_ptr<Archipelago> Job::archipelago(std::optional<Evaluator> evaluator, u64 reserve) {
  Limits own = limits;
  own.evaluations -= reserve;
  if (space.free.empty()) {
    only_point_ = {space.decode(space.lowers)};
    return std::make_unique<Archipelago>(setting,
                                         problem.starts.empty()
                                             ? std::span<const Start>(&only_point_, 1)
                                             : std::span(problem.starts),
                                         nullptr, own, run, std::move(evaluator));
  }
  own.generation_size =
      mixes() ? usual_population(problem, options) * options.islands.value_or(1) : 0;
  return std::make_unique<Archipelago>(setting, problem.starts, policy(), own, run,
                                       std::move(evaluator), fleet);
}

OptimizeResult Job::result(const Summary& summary, std::vector<Candidate> found,
                           u64 failures) const {
  const int objectives = problem.goals().objectives;
  OptimizeResult result;
  static_cast<Summary&>(result) = summary;
  result.algorithm = options.algorithm;
  if (problem.costly && failures > 0) {
    result.failures = failures;
    result.failure = problem.model() ? problem.model()->failure() : "";
  }
  std::erase_if(found, [](const Candidate& candidate) { return !candidate.exists(); });
  if (found.empty()) {
    return result;
  }
  if (objectives > 1) {
    found = front_of(setting, std::move(found));
    result.knee = knee_of(found, objectives);
  } else {
    found = {std::ranges::max(found, {}, &Candidate::fitness)};
  }
  for (Candidate& candidate : found) {
    const auto split = candidate.outputs.begin() + objectives;
    Solution& solution = result.solutions.emplace_back(Solution{
        candidate.values.empty() ? space.decode(candidate.genes) : std::move(candidate.values),
        {candidate.outputs.begin(), split},
        {split, candidate.outputs.end()},
        candidate.violation});
    for (int j = 0; j < objectives; ++j) {
      solution.objectives[j] = sign(j) * solution.objectives[j] + 0.0;  // Never minus zero.
    }
  }
  return result;
}

}  // namespace skerry::detail
