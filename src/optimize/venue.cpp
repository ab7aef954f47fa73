// Where a search runs.
#include "optimize/venue.hpp"

#include <algorithm>

#include "algorithms/algorithms.hpp"
#include "algorithms/front.hpp"
#include "cuda/array_islands.hpp"
#include "cuda/model.hpp"
#include "cuda/nsga2.hpp"
#include "optimize/fused.hpp"
#include "skerry/detail/objective.hpp"
#include "skerry/error.hpp"

namespace skerry::detail {
namespace {

/// A generation that one core finishes sooner than these gains nothing from a GPU.
constexpr double nanoseconds_to_repay_a_barrier = 5e4;
constexpr double nanoseconds_to_repay_a_round_trip = 1e6;
constexpr double nanoseconds_to_sort = 250;  ///< For each candidate for a front.
constexpr double usual_generations = 2000;
/// The most that a founder and a polish take of a budget, besides the starting points.
constexpr u64 other_evaluations = 64;

bool runs_whole(const Job& job, u64 generation_size) {
  const Algorithm algorithm = job.options.algorithm;
  if (job.problem.costly || job.space.free.empty() ||
      job.limits.evaluations / 2 <
          generation_size + other_evaluations + job.problem.starts.size()) {
    return false;
  }
  return job.problem.goals().objectives == 1 ? algorithm <= Algorithm::differential
                                             : cuda::nsga2_suits(job.setting);
}

}  // namespace

Venue choose_venue(Job& job, const std::optional<SavedSearch>& saved) {
  Device wanted = job.options.device;
  if (saved) {
    const Device before = saved->venue() == Venue::cpu ? Device::cpu : Device::cuda;
    if (wanted != Device::automatic && wanted != before) {
      saved->refuse("its device is " + std::string(name(before)));
    }
    wanted = before;
  }
  const Options shape = engine_options(job.setting);
  const bool several = job.problem.goals().objectives > 1;
  const u64 generation_size =
      static_cast<u64>(shape.islands) * (several ? front_size(job.setting) : shape.population);
  const bool whole = runs_whole(job, generation_size);
  const Venue fresh = whole ? Venue::gpu_whole : Venue::gpu_evaluates;
  const Venue of_gpu = saved ? saved->venue() : fresh;
  if (cuda::ArrayModel::of(job.problem) != nullptr) {
    return of_gpu;
  }

  const Model& model = *job.problem.model();
  const double breeding = several ? nanoseconds_to_sort + 5 * job.space.size() : job.space.size();
  const double each =
      model.nanoseconds().value_or(Objective::unknown_nanoseconds) + (whole ? breeding : 0);
  const double generation = each * static_cast<double>(generation_size);
  const Stop& stop = job.options.stop;
  double seconds = 1e-9 * std::min(each * static_cast<double>(job.limits.evaluations),
                                   generation * static_cast<double>(job.limits.generations));
  if (!stop.generations && !stop.evaluations && !stop.seconds) {
    seconds = 1e-9 * generation * usual_generations;
  }
  const bool wide =
      generation > (whole ? nanoseconds_to_repay_a_barrier : nanoseconds_to_repay_a_round_trip);

  const auto on_gpu = model.gpu();
  if (wanted == Device::cuda && !on_gpu) {
    throw Error(
        "the GPU evaluates formulas, and lambdas that are compiled by nvcc, marked __host__ "
        "__device__, and return a number or a std::array; use the CPU for this problem");
  }
  const auto code =
      on_gpu ? std::optional(GpuCode{.function = {}, .tailored = !on_gpu->compiled}) : std::nullopt;
  if (choose_device(wanted, code, wide ? std::min(seconds, stop.seconds.value_or(seconds)) : 0,
                    job.run) == Device::cpu) {
    return Venue::cpu;
  }
  return of_gpu;
}

std::unique_ptr<Campaign> open_campaign(Job& job, Venue venue, u64 reserve, u64& spent) {
  const Problem& problem = job.problem;
  const auto* arrays = cuda::ArrayModel::of(problem);
  // A function of GPU arrays converts to its own precision.
  const Precision precision = arrays != nullptr ? Precision::f64 : job.options.precision;
  const auto on_gpu = arrays != nullptr ? GpuModel{} : problem.model()->gpu();
  if (venue == Venue::cpu || !on_gpu) {
    return job.archipelago(Evaluator(problem, precision, job.run), reserve);
  }
  if (venue == Venue::gpu_evaluates) {
    auto batches = arrays != nullptr
                       ? problem.model()
                       : cuda::make_gpu_batches(*on_gpu, problem.size(), problem.goals().outputs(),
                                                precision, job.run);
    return job.archipelago(Evaluator(problem, precision, job.run, std::move(batches)), reserve);
  }
  Archipelago founder(job.setting, problem.starts, nullptr, {}, job.run,
                      Evaluator(problem, precision, job.run));
  spent = drive(founder, job.run, {}).evaluations;
  Limits limits = job.limits;
  if (limits.evaluations != Limits::none) {
    limits.evaluations -= std::min(limits.evaluations, reserve + spent);
  }
  if (arrays != nullptr) {
    return problem.goals().objectives > 1
               ? cuda::make_array_nsga2(job.setting, *arrays, limits, job.run)
               : cuda::make_array_islands(job.setting, *arrays, plan_search(job.setting, limits),
                                          job.run);
  }
  return problem.goals().objectives > 1
             ? cuda::make_nsga2(job.setting, *on_gpu, limits, job.run)
             : make_fused_islands(job.setting, *on_gpu, limits, job.run, job.fleet);
}

}  // namespace skerry::detail
