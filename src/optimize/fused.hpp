#pragma once

#include <memory>

#include "engine/archipelago.hpp"
#include "skerry/detail/gpu.hpp"

namespace skerry::detail {

/// The plan that islands on the GPU follow.
Search plan_search(const Setting& setting, const Limits& limits);

/// The genetic algorithm or differential evolution, whole on the GPU.
std::unique_ptr<Campaign> make_fused_islands(const Setting& setting, const GpuModel& model,
                                             const Limits& limits, Run& run, Fleet* fleet);

/// What a GPU needs to run such islands. It refers to `setting` and `model`.
GpuJob fused_job(const Setting& setting, const GpuModel& model, const kernel::Plan& plan);

}  // namespace skerry::detail
