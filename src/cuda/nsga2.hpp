// NSGA-II, whole on the GPU.
#pragma once

#include <memory>

#include "cuda/model.hpp"
#include "engine/archipelago.hpp"

namespace skerry::cuda {

/// Whether the kernel can run this search. If not, the host selects and the GPU only evaluates.
bool nsga2_suits(const detail::Setting& setting);

Recipe nsga2_recipe(const Goals& goals, Precision precision);

std::unique_ptr<detail::Campaign> make_nsga2(const detail::Setting& setting,
                                             const detail::GpuModel& model,
                                             const detail::Limits& limits, detail::Run& run);

}  // namespace skerry::cuda
