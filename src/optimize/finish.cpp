#include "optimize/finish.hpp"

#include <algorithm>

#include "algorithms/algorithms.hpp"
#include "cuda/array_model.hpp"

namespace skerry::detail {

std::vector<Candidate> verified(Job& job, const std::vector<Candidate>& found) {
  if (cuda::ArrayModel::of(job.problem) != nullptr) {
    return found;  // There is nothing more exact than the function's own outputs.
  }
  const Space& space = job.space;
  const kernel::Rules rules{job.problem.goals(), job.options.tolerance};
  Brood brood(space, rules);
  brood.resize(static_cast<int>(found.size()));
  for (int i = 0; i < brood.count; ++i) {
    for (int k = 0; k < space.size(); ++k) {
      brood.genes[k][i] = std::clamp(found[i].genes[k], space.lowers[k], space.uppers[k]);
    }
  }
  std::vector<Candidate> fresh;
  if (brood.count > 0) {
    brood.decode();
    Evaluator(job.problem, Precision::f64, job.run)
        .everywhere(trials_of(brood.values(), brood.outputs, brood.count));
    brood.grade();
  }
  fresh.reserve(brood.count);
  for (int i = 0; i < brood.count; ++i) {
    fresh.push_back(brood.candidate(i));
  }
  return fresh;
}

u64 polishing_allowance(const Job& job) {
  const Goals& goals = job.problem.goals();
  const auto reals = static_cast<u64>(
      std::ranges::count_if(job.space.free, [&](int k) { return job.space.continuous(k); }));
  const bool polished =
      job.options.algorithm == Algorithm::automatic && job.options.precision == Precision::f64;
  const bool coarse =
      job.options.precision == Precision::f32 && cuda::ArrayModel::of(job.problem) != nullptr;
  if (goals.objectives > 1 || !goals.constrained() || reals == 0 || polished || coarse) {
    return 0;
  }
  return std::min((job.problem.costly ? 40 : 200) * (reals + 2), job.limits.evaluations / 5);
}

u64 polish(Job& job, std::vector<Candidate>& found, u64 allowance) {
  constexpr double brief_nanoseconds = 1e8;
  const auto best = std::ranges::max_element(found, {}, &Candidate::fitness);
  if (allowance == 0 || best == found.end() || !best->exists() ||
      best->fitness >= job.limits.target) {
    return 0;
  }
  // Even a search that has run out of time is polished, if that takes no time to speak of.
  const auto each = job.problem.model()->nanoseconds();
  if (each && !job.problem.costly &&
      (*each + job.space.size()) * static_cast<double>(allowance) < brief_nanoseconds) {
    job.run.lift_time_limit();
  }
  OptimizeOptions options = job.options;
  options.precision = Precision::f64;
  Setting setting{job.space,
                  options,
                  job.setting.key,
                  {job.problem.goals(), options.tolerance},
                  job.problem.costly};
  const Start start{best->values, best->outputs};
  Archipelago local(setting, {&start, 1}, make_polish(setting),
                    {.evaluations = allowance, .stretch = 1}, job.run,
                    Evaluator(job.problem, Precision::f64, job.run), job.fleet);
  const u64 evaluations = drive(local, job.run, {}).evaluations;
  std::ranges::move(local.best(), std::back_inserter(found));
  return evaluations;
}

}  // namespace skerry::detail
