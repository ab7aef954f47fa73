// The team of a whole cooperative launch, for an island that is too large for a block.
#pragma once

#include "block.cuh"

namespace skerry::cuda {

template <class T>
struct Grid : Block<T, false> {
  static constexpr bool splits_genomes = true;

  /// Every thread calls this first. `arrivals` starts at zero.
  static __device__ __forceinline__ void assemble(kernel::u32* arrivals) {
    if (threadIdx.x == 0) {
      barrier() = {arrivals, 0};
    }
  }

  static __device__ __forceinline__ int thread() {
    return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  }
  static __device__ __forceinline__ int threads() {
    return static_cast<int>(gridDim.x * blockDim.x);
  }

  template <class F>
  static __device__ __forceinline__ void each(int count, F f) {
#pragma unroll 1
    for (int i = thread(); i < count; i += threads()) {
      f(i);
    }
  }
  template <class F>
  static __device__ __forceinline__ void each_one(int count, F f) {
    each(count, f);
  }
  template <class F>
  static __device__ __forceinline__ void each_group(int count, F f) {
    each(kernel::round_up(count, Grid::group), f);
  }
  template <class F>
  static __device__ __forceinline__ void aside(int count, F f) {
    each_group(count, f);
  }

  /// All individuals go through one part before the next, so its rows stay in the cache.
  template <int Vectors = 1, class F>
  static __device__ __forceinline__ void each_part(int count, int width, F f) {
    const int stride = kernel::round_up(count, Grid::group);
    const int genes = stride * width < 32 * threads() ? 16 : 32;
    each(stride * ((width + genes - 1) / genes), [&](int item) {
      const int begin = item / stride * genes;
      if (const int i = item % stride; i < count) {
        f(i, kernel::Genes{begin, kernel::lesser(begin + genes, width)});
      }
    });
  }

  static __device__ __forceinline__ void sync() { barrier().sync(); }

 private:
  static __device__ __forceinline__ GridBarrier& barrier() {
    static __shared__ GridBarrier state;
    return state;
  }
};

}  // namespace skerry::cuda
