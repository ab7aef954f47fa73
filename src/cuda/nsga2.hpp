// NSGA-II, whole on the GPU.
#pragma once

#include <memory>

#include "cuda/array_model.hpp"
#include "cuda/model.hpp"
#include "engine/archipelago.hpp"

namespace skerry::cuda {

/// Whether the kernel can run this search. If not, the host selects and the GPU only evaluates.
bool nsga2_suits(const detail::Setting& setting);

Recipe nsga2_recipe(const Goals& goals, Precision precision);

std::unique_ptr<detail::Campaign> make_nsga2(const detail::Setting& setting,
                                             const detail::GpuModel& model,
                                             const detail::Limits& limits, detail::Run& run);

/// Stands in for a function of GPU arrays, whose outputs are rows after the children's genes.
detail::GpuModel outputs_after_genes(int genes, int outputs);

std::unique_ptr<detail::Campaign> make_array_nsga2(const detail::Setting& setting,
                                                   const ArrayModel& model,
                                                   const detail::Limits& limits, detail::Run& run);

}  // namespace skerry::cuda
