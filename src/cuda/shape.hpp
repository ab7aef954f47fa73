// How an island is fitted to a block.
#pragma once

#include <algorithm>
#include <cstddef>

#include "skerry/detail/gpu.hpp"
#include "skerry/kernel/colony.hpp"

namespace skerry::cuda {

inline std::size_t value_bytes(Precision precision) {
  return precision == Precision::f32 ? sizeof(float) : sizeof(double);
}

inline std::size_t workspace_bytes(const kernel::Plan& plan, const detail::GpuJob& job,
                                   Lodging lodging) {
  const std::size_t genome = plan.widest * job.gene_bytes;
  return kernel::Workspace(plan.stride(), value_bytes(job.precision), genome,
                           lodging == Lodging::registers ? 0 : genome)
      .bytes;
}

/// The fastest lodging for a block of at most `shared_memory` bytes and `max_threads`.
inline detail::KernelShape choose_shape(const detail::Search& search, const detail::GpuJob& job,
                                        std::size_t shared_memory, int max_threads = 1024) {
  constexpr int looping_threads = 512;
  // A brood may take half of a block's registers, and half of a thread's.
  constexpr std::size_t block_brood_bytes = 128 << 10;
  constexpr std::size_t thread_brood_bytes = 512;

  const kernel::Plan& plan = search.plan;
  const std::size_t genome = plan.widest * job.gene_bytes;
  const bool in_registers = job.code.tailored && genome <= thread_brood_bytes &&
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

  const auto constant = [](std::span<const double> values) {
    return !values.empty() && std::ranges::min(values) == std::ranges::max(values);
  };
  return {plan, lodging, job.precision, threads,

          constant(job.terrain.lowers) && constant(job.terrain.uppers)};
}

}  // namespace skerry::cuda
