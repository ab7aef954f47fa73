// Many small systems of one model, a thread for each.
#pragma once

#include "../kernel/complementarity.hpp"
#include "cosine.cuh"
#include "crew.cuh"

namespace skerry::cuda {

/// `sizes` are those of a `kernel::System`.
template <class Model, int... sizes>
__device__ __forceinline__ void find_roots(double* records, int count, const kernel::Edge* edges) {
  constexpr kernel::System system{sizes...};
  const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count) {
    return;
  }
  // NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
  double record[system.record()];
  double outputs[system.outputs()];
  double memory[system.memory()];
  double scratch[system.scratch()];
  int tallies[system.tallies()];
  // NOLINTEND(modernize-avoid-c-arrays)
  double* const mine = records + i * system.record();
  for (int k = 0; k < system.inputs; ++k) {
    record[k] = mine[k];
  }
  kernel::Newton newton(system, edges, record, memory);
  while (newton.running()) {
    Model{}(Solo{}, nullptr, {record, 1}, outputs);
    newton.advance({outputs, 1}, scratch, tallies);
  }
  newton.finish({outputs, 1});
  for (int k = 0; k < system.record(); ++k) {
    mine[k] = record[k];
  }
}

}  // namespace skerry::cuda
