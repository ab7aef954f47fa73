// The threads that evaluate one candidate together. A formula shares its outermost long loops:
//
//     for (int c = crew.rank(); c < turns; c += crew.size()) { total += ...; }
//     total = crew.template fold<Op::add>(total);
//
// Every thread of a crew gets the same total, so all else is worked out alike by each.
#pragma once

#include "../kernel/operations.hpp"
#include "launch.hpp"

namespace skerry::cuda {

struct Solo {
  static __device__ __forceinline__ int rank() { return 0; }
  static __device__ __forceinline__ int size() { return 1; }

  template <kernel::Op op, class T>
  static __device__ __forceinline__ T fold(T value) {
    return value;
  }
};

/// A block as crews of `members` threads, a power of two. Neighbouring threads have neighbouring
/// candidates, so their loads stay together. All of the block must call `fold`.
struct Crew {
  int members;

  [[nodiscard]] __device__ __forceinline__ int candidates() const {
    return static_cast<int>(blockDim.x) / members;
  }
  [[nodiscard]] __device__ __forceinline__ int rank() const {
    return static_cast<int>(threadIdx.x) / candidates();
  }
  [[nodiscard]] __device__ __forceinline__ int size() const { return members; }

  template <kernel::Op op, class T>
  __device__ __forceinline__ T fold(T value) const {
    __shared__ T parts[crew_threads];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.
    if (members == 1) {
      return value;
    }
    const auto thread = static_cast<int>(threadIdx.x);
    __syncthreads();
    parts[thread] = value;
    for (int gap = static_cast<int>(blockDim.x) / 2; gap >= candidates(); gap /= 2) {
      __syncthreads();
      if (thread < gap) {
        parts[thread] = kernel::apply<op, kernel::Scalar<T>>(parts[thread], parts[thread + gap]);
      }
    }
    __syncthreads();
    return parts[thread % candidates()];
  }

  /// Calls `f(i, real)` on every thread, for the candidates 0..count over the whole grid. Spare
  /// crews repeat the last one. `real` is true on one thread for each candidate.
  template <class F>
  __device__ __forceinline__ void each(int count, F f) const {
    const int each_block = candidates();
    for (int first = static_cast<int>(blockIdx.x) * each_block; first < count;
         first += static_cast<int>(gridDim.x) * each_block) {
      const int i = first + static_cast<int>(threadIdx.x) % each_block;
      f(kernel::lesser(i, count - 1), i < count && rank() == 0);
    }
  }
};

}  // namespace skerry::cuda
