// How an island is fitted to the GPU.
#pragma once

#include <cstddef>
#include <string>

#include "skerry/detail/gpu.hpp"

namespace skerry::cuda {

inline std::size_t value_bytes(Precision precision) {
  return precision == Precision::f32 ? sizeof(float) : sizeof(double);
}

std::size_t workspace_bytes(const kernel::Plan& plan, const detail::GpuJob& job, Lodging lodging);

/// The fastest lodging for a block of at most `shared_memory` bytes and `max_threads`.
detail::KernelShape choose_shape(const detail::Search& search, const detail::GpuJob& job,
                                 std::size_t shared_memory, int max_threads = 1024);

/// For a kernel that is compiled for its shape: its qualifier, and statements that make constants
/// of `plan` and `terrain`, so that the compiler drops the operators that the search does not use.
std::string launch_bounds(const detail::KernelShape& shape);
std::string plan_constants(const detail::KernelShape& shape);

}  // namespace skerry::cuda
