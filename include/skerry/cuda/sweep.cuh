// Holding every one of some items against every one of others, over a whole grid.
#pragma once

#include "grid.cuh"

namespace skerry::cuda {

using Everyone = Grid<double>;

/// Calls `f(i, begin, end)` until each of `targets` has met all `sources`. A warp's threads share
/// their sources, so each of those is one load.
template <class F>
__device__ __forceinline__ void sweep(int targets, int sources, F f) {
  const int across = kernel::round_up(kernel::greater(targets, 1), 32);
  const int most = kernel::greater(4 * Everyone::threads() / across, 1);
  const int chunk = kernel::round_up(kernel::greater((sources + most - 1) / most, 1), 8);
  Everyone::each((sources + chunk - 1) / chunk * across, [&](int at) {
    if (const int begin = at / across * chunk; at % across < targets) {
      f(at % across, begin, kernel::lesser(begin + chunk, sources));
    }
  });
}

/// Bits that have the order of the number, for atomic minima, and the way back.
__device__ __forceinline__ kernel::u64 ordered(double x) {
  const auto bits = __builtin_bit_cast(kernel::u64, x);
  return (bits >> 63) != 0 ? ~bits : bits | kernel::u64{1} << 63;
}
__device__ __forceinline__ double number(kernel::u64 bits) {
  return __builtin_bit_cast(double, (bits >> 63) != 0 ? bits << 1 >> 1 : ~bits);
}

}  // namespace skerry::cuda
