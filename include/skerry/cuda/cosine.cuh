// The cosine of pi times a number, for the formulas that are compiled for the GPU.
#pragma once

namespace skerry::cuda {

__device__ __forceinline__ double cos_pi(double x) { return ::cospi(x); }

/// As 1 - 2 sin^2 of half the angle, which needs no choice of quadrant and is much shorter than
/// `cospif`. Its error is below 1e-6, about what rounding an angle of two turns costs anyway.
__device__ __forceinline__ float cos_pi(float x) {
  const float turns = 0.5F * x - ::rintf(0.5F * x);
  const float square = turns * turns;
  float sine = ::fmaf(square, 0.07765766F, -0.59829129F);
  sine = ::fmaf(sine, square, 2.5500775F);
  sine = ::fmaf(sine, square, -5.1677101F);
  // NOLINTNEXTLINE(modernize-use-std-numbers): it is fitted, and NVRTC has no such header.
  sine = __saturatef(::fmaf(sine, square, 3.1415926F) * ::fabsf(turns));
  // Saturating turns NaN into 0, so the last term brings it back.
  return ::fmaf(-2 * sine, sine, ::fmaf(turns, 0, 1));
}

}  // namespace skerry::cuda
