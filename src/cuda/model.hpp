// Kernels that are compiled around a problem's model.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "skerry/detail/gpu.hpp"
#include "skerry/detail/model.hpp"
#include "skerry/kernel/settings.hpp"

namespace skerry::cuda {

/// What NVRTC needs besides the model, should that be formulas.
struct Recipe {
  std::string_view header;
  /// Defines the kernel `evolve`, in terms of `Value` and `Model`.
  std::string entry;
  Precision precision = Precision::f64;
  int unrolled = 0;  ///< See `GpuModel::source`.
};

std::string source_of(const detail::GpuModel& model, const Recipe& recipe);

/// A `CUfunction`, for the GPU whose context is current.
void* kernel_of(const detail::GpuModel& model, detail::GpuKernel kind, const Recipe& recipe);

/// What a launch passes for the kernel's last argument.
void* argument_of(const detail::GpuModel& model);

/// The threads that should share one of `candidates`, if the model's loops are long enough.
int crew_for(const detail::GpuModel& model, int candidates);

Recipe batch_recipe(Precision precision);
Recipe islands_recipe(const detail::KernelShape& shape, const kernel::Terrain& terrain);

/// A model whose every call is one launch. It is for one thread.
std::shared_ptr<const detail::Model> make_gpu_batches(const detail::GpuModel& model, int inputs,
                                                      int outputs, Precision precision,
                                                      detail::Run& run);

}  // namespace skerry::cuda
