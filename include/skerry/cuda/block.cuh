// The GPU's team: a block of threads, one lane each.
#pragma once

#include "../kernel/plan.hpp"

namespace skerry::cuda {

/// With `Covers`, the block has a thread for each individual, so `each` needs no loop.
template <class T, bool Covers>
struct Block : kernel::Scalar<T> {
  static constexpr int group = 32;
  static constexpr bool splits_genomes = false;

  template <class F>
  static __device__ __forceinline__ void each(int count, F f) {
    if constexpr (Covers) {
      if (static_cast<int>(threadIdx.x) < count) {
        f(static_cast<int>(threadIdx.x));
      }
    } else {
      each_one(count, f);
    }
  }

  template <class F>
  static __device__ __forceinline__ void each_group(int count, F f) {
    each(kernel::round_up(count, group), f);
  }

  template <int Vectors = 1, class F>
  static __device__ __forceinline__ void each_part(int count, int width, F f) {
    each(count, [&](int i) { f(i, kernel::Genes{0, width}); });
  }

  template <class F>
  static __device__ __forceinline__ void each_one(int count, F f) {
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) {
      f(i);
    }
  }

  /// A covering block has at most 32 groups, so one warp holds a seat for each of them.
  template <class F>
  static __device__ __forceinline__ void aside(int count, F f) {
    if constexpr (!Covers) {
      each_group(count, f);
    } else if (const auto i = static_cast<int>(threadIdx.x + group - blockDim.x); i >= 0) {
      f(i);
    }
  }

  template <class F>
  static __device__ __forceinline__ auto ahead(int count, F f) {
    if constexpr (Covers) {
      decltype(f(0)) value{};
      each(count, [&](int i) { value = f(i); });
      return [value](int /*i*/) { return value; };
    } else {
      return f;
    }
  }

  /// The value of the lane whose number differs from this one's in the bit `gap`.
  template <class U>
  static __device__ __forceinline__ U exchange(U value, int gap) {
    return __shfl_xor_sync(~0U, value, gap);
  }

  static __device__ __forceinline__ void sync() { __syncthreads(); }
};

/// A barrier across all blocks of a cooperative launch. `arrivals` starts at zero and only grows.
struct GridBarrier {
  kernel::u32* arrivals;
  kernel::u32 expected;

  __device__ __forceinline__ void sync() {
    __syncthreads();
    if (threadIdx.x == 0) {
      expected += gridDim.x;
      asm volatile("red.release.gpu.add.u32 [%0], 1;" ::"l"(arrivals) : "memory");
      kernel::u32 seen = 0;
      do {
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(arrivals) : "memory");
      } while (static_cast<int>(seen - expected) < 0);
    }
    __syncthreads();
  }
};

}  // namespace skerry::cuda
