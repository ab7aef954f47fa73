#pragma once

#include <memory>

#include "engine/archipelago.hpp"

namespace skerry::detail {

/// The plan that islands on the GPU follow.
Search plan_search(const Setting& setting, const Limits& limits);

/// The genetic algorithm or differential evolution, whole on the GPU.
std::unique_ptr<Campaign> make_fused_islands(const Setting& setting, const GpuModel& model,
                                             const Limits& limits, Run& run);

}  // namespace skerry::detail
