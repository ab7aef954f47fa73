#include "cuda/shape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "skerry/kernel/colony.hpp"

namespace skerry::cuda {

std::size_t workspace_bytes(const kernel::Plan& plan, const detail::GpuJob& job, Lodging lodging) {
  return workspace_for(plan, lodging, job.gene_bytes, value_bytes(job.precision)).bytes;
}

detail::KernelShape choose_shape(const detail::Search& search, const detail::GpuJob& job,
                                 std::size_t shared_memory, int max_threads) {
  constexpr int looping_threads = 512;
  // A brood may take half of a block's registers, and half of a thread's.
  constexpr std::size_t block_brood_bytes = 128 << 10;
  constexpr std::size_t thread_brood_bytes = 512;
  // With fewer islands than this, a block for each leaves most of a GPU idle.
  constexpr int few_islands = 32;
  constexpr std::size_t bytes_to_fill_a_gpu = 4 << 20;
  constexpr int large_crew = 64;

  const kernel::Plan& plan = search.plan;
  const std::size_t genome = plan.widest * job.gene_bytes;
  const bool in_registers = job.code.tailored && !plan.coded && genome <= thread_brood_bytes &&
                            genome * plan.stride() <= block_brood_bytes;
  Lodging lodging = in_registers ? Lodging::registers : Lodging::shared;
  // A spare warp plays the last rounds of a knock-out while the others draw their lots.
  const bool spare =
      plan.algorithm == Algorithm::genetic && plan.stride() >= 256 && plan.stride() < max_threads;
  int threads = plan.stride() + (spare ? kernel::row_multiple : 0);
  if (threads > max_threads || workspace_bytes(plan, job, lodging) > shared_memory) {
    lodging = Lodging::global;
    threads = std::min(plan.stride(), looping_threads);
  }
  const bool few = plan.all_islands() < few_islands;
  const bool fills = genome * plan.stride() >= bytes_to_fill_a_gpu;
  if (job.code.crew > 0 &&
      (lodging == Lodging::global ? few || fills : few && job.code.crew >= large_crew)) {
    lodging = Lodging::grid;
    threads = crew_threads;
  }

  const auto constant = [](std::span<const double> values) {
    return !values.empty() && std::ranges::min(values) == std::ranges::max(values);
  };
  return {plan, lodging, job.precision, threads,
          constant(job.terrain.lowers) && constant(job.terrain.uppers)};
}

std::string launch_bounds(const detail::KernelShape& shape) {
  // Room for 512 threads leaves each 128 registers, which measured fastest for a brood of 30 in
  // them. On the grid it is more threads that hide the wait.
  const int threads = shape.lodging == Lodging::grid ? 1536 : 512;
  return fmt::format("__launch_bounds__({}, {})", shape.threads,
                     std::max(1, threads / shape.threads));
}

std::string plan_constants(const detail::KernelShape& shape) {
  const kernel::Plan& plan = shape.plan;
  std::string text = fmt::format("  __builtin_assume((plan.survey > 0) == {});\n", plan.survey > 0);
  const auto fix = [&](std::string_view field, auto value) {
    text += fmt::format("  {0} = decltype({0})({1});\n", field, static_cast<double>(value));
  };
  const auto choose = [&](std::string_view field, auto value) {
    fix(field, static_cast<int>(value));
  };
  fix("plan.population", plan.population);
  fix("plan.widest", plan.widest);
  fix("plan.alike", plan.alike);
  fix("plan.coded", plan.coded);
  fix("plan.rivals", plan.rivals);
  choose("plan.algorithm", plan.algorithm);
  choose("plan.genetic.selection", plan.genetic.selection);
  fix("plan.genetic.elite", plan.genetic.elite);
  fix("plan.genetic.crossover", plan.genetic.crossover);
  fix("plan.genetic.mutation", plan.genetic.mutation);
  choose("plan.migration.within", plan.migration.within);
  choose("plan.migration.between", plan.migration.between);
  fix("plan.migration.migrants", plan.migration.migrants);
  fix("terrain.cube", shape.cube);
  fix("plan.slack_epochs", plan.slack_epochs);
  if (plan.first_generation == 0) {
    fix("plan.first_generation", 0);
  }
  return text;
}

}  // namespace skerry::cuda
