#pragma once

#include "cuda/arena.hpp"
#include "cuda/compiler.hpp"
#include "skerry/detail/model.hpp"

namespace skerry::cuda {

/// Evaluates a model on rows that are on the GPU already.
class BatchKernel {
 public:
  BatchKernel(const detail::GpuModel& model, Precision precision);

  /// The GPU's context must be current.
  void launch(void* values, void* outputs, int stride, int count) const;

 private:
  const Gpu& gpu_ = Gpu::get();
  detail::GpuModel model_;
  Kernel function_;
  Arena arena_{gpu_};
  const double* constants_ = nullptr;
};

}  // namespace skerry::cuda
