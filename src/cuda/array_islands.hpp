// The genetic algorithm and differential evolution around a function of GPU arrays.
#pragma once

#include <memory>
#include <string>

#include "cuda/array_model.hpp"
#include "engine/archipelago.hpp"

namespace skerry::cuda {

/// The members of `ArrayIslands` that are kernels.
enum class ArrayKernel : unsigned char {
  tend_by_blocks,
  tend_by_grid,
  show,
  grade,
  step,
  step_in_tile
};

std::string array_source(ArrayKernel kernel, Precision precision);

/// The populations stay on the GPU. The host waits for it only to judge or report.
std::unique_ptr<detail::Campaign> make_array_islands(const detail::Setting& setting,
                                                     const ArrayModel& model, detail::Search search,
                                                     detail::Run& run);

/// Completes candidates from the GPU, whose outputs follow their genes.
std::vector<detail::Candidate> with_outputs(const detail::Setting& setting,
                                            const std::vector<detail::Candidate>& found);

}  // namespace skerry::cuda
