// The host compiler, nvcc and NVRTC all compile the headers in this folder. NVRTC has no standard
// library, so they include nothing from outside it.
#pragma once

// Forced inlining also keeps code built for one instruction set from being linked into another's.
#if defined(__CUDACC__)
#define SKERRY_INLINE __host__ __device__ __forceinline__
#else
#define SKERRY_INLINE inline __attribute__((always_inline))
#endif

// Vectors stay in registers only if every lambda that touches them is inlined.
#if defined(__CUDACC__)
#define SKERRY_LAMBDA
#else
#define SKERRY_LAMBDA __attribute__((always_inline))
#endif

#if defined(__CUDA_ARCH__)
#define SKERRY_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SKERRY_UNROLL
#else
#define SKERRY_UNROLL _Pragma("GCC unroll 8")
#endif

// nvcc warns wherever a template for both devices meets a type that only the host has, such as a
// map, though that kernel is never launched. These bracket such templates, and leave the user's own
// code its warnings.
#if defined(__CUDACC__)
#define SKERRY_HOST_TYPES_BEGIN \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 20011, 20014")
#define SKERRY_HOST_TYPES_END _Pragma("nv_diagnostic pop")
#else
#define SKERRY_HOST_TYPES_BEGIN
#define SKERRY_HOST_TYPES_END
#endif

namespace skerry::kernel {

using u32 = unsigned;
using u64 = unsigned long long;

template <class T>
SKERRY_INLINE constexpr T infinity() {
  return __builtin_bit_cast(float, 0x7f800000U);
}

template <class T>
SKERRY_INLINE T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
SKERRY_INLINE T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
SKERRY_INLINE T clamp(T value, T lower, T upper) {
  return lesser(greater(value, lower), upper);
}

#if defined(__CUDA_ARCH__)
SKERRY_INLINE float clamp(float value, float lower, float upper) {
  return ::fminf(::fmaxf(value, lower), upper);
}
#endif

template <bool Value>
struct Flag {
  static constexpr bool value = Value;
};

/// `&&` with no branch, for bools and for vectors' masks.
template <class Mask>
SKERRY_INLINE Mask both(Mask a, Mask b) {
  return a & b;
}

template <class T>
SKERRY_INLINE constexpr T round_up(T value, T multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// A chance as a threshold for 16 random bits.
SKERRY_INLINE u32 odds16(double chance) { return static_cast<u32>(chance * 131072.0 + 1.0) / 2; }

}  // namespace skerry::kernel
