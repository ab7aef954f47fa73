// Sines and cosines of modest doubles, written out so that a block's vectors overlap in the
// pipeline and share their constants.
#pragma once

#include "cpu/lanes/vector.hpp"

#if defined(__AVX2__)

namespace skerry::cpu::SKERRY_ISA {

/// Up to here, three doubles hold enough of pi.
inline constexpr double largest_quick_angle = 0x1p20;

#if defined(__AVX512F__)
#define SKERRY_INTRINSIC(name, ...) _mm512_maskz_##name(0xff, __VA_ARGS__)
#else
#define SKERRY_INTRINSIC(name, ...) _mm256_##name(__VA_ARGS__)
#endif

template <class Real>
SKERRY_INLINE Real multiply_add(Real a, Real b, Real c) {
  return SKERRY_INTRINSIC(fmadd_pd, a, b, c);
}

/// Both give `b` if either is NaN. Compilers make two slower instructions of the plain form.
template <class Real>
SKERRY_INLINE Real most(Real a, Real b) {
  return SKERRY_INTRINSIC(max_pd, a, b);
}
template <class Real>
SKERRY_INLINE Real least(Real a, Real b) {
  return SKERRY_INTRINSIC(min_pd, a, b);
}

/// Takes multiples of pi from each of `N` vectors, down to where a polynomial gives the sine.
template <bool Cosine, int N, class L = Vector<double>, class Real = typename L::Real>
SKERRY_INLINE void quick_waves(Real* angles) {
  // NOLINTBEGIN(modernize-avoid-c-arrays, modernize-use-std-numbers): std::array would be shared
  // code.
  constexpr double parts_of_pi[]{3.141592653589793, 1.2246467991473532e-16,
                                 -2.9947698097183397e-33};
  // (sin(r)/r - 1)/r^2 in powers of r^2, highest first, interpolated at Chebyshev's points.
  constexpr double terms[]{2.7314368769379893e-15, -7.643969663988074e-13, 1.6058977292642743e-10,
                           -2.505210761669045e-08, 2.7557319219160833e-06, -0.00019841269841254966,
                           0.008333333333333316,   -0.16666666666666666};
  Real rest[N];
  Real square[N];
  Real sum[N];
  const auto each = [](auto f) SKERRY_LAMBDA {
    SKERRY_UNROLL for (int i = 0; i < N; ++i) { f(i); }
  };
  const Real rounder = L::real(0x1.8p52);
  each([&](int i) SKERRY_LAMBDA {
    const Real shifted = Cosine ? angles[i] + L::real(parts_of_pi[0] / 2) : angles[i];
    const Real whole = multiply_add(shifted, L::real(1 / parts_of_pi[0]), rounder);
    const Real back = Cosine ? (rounder - whole) + L::real(0.5) : rounder - whole;
    Real r = angles[i];
    SKERRY_UNROLL for (const double part : parts_of_pi) {
      r = multiply_add(back, L::real(part), r);
    }
    using Word = typename L::Word;
    rest[i] = __builtin_bit_cast(Real, __builtin_bit_cast(Word, r) ^ __builtin_bit_cast(Word, whole)
                                                                         << 63);
    square[i] = r * r;
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses sight of a captured constant.
    sum[i] = L::real(terms[0]);
  });
  SKERRY_UNROLL for (int k = 1; k < 8; ++k) {
    each([&](int i) SKERRY_LAMBDA { sum[i] = multiply_add(sum[i], square[i], L::real(terms[k])); });
  }
  each([&](int i) SKERRY_LAMBDA {
    angles[i] =
        least(L::real(1), most(L::real(-1), multiply_add(sum[i] * square[i], rest[i], rest[i])));
  });
  // NOLINTEND(modernize-avoid-c-arrays, modernize-use-std-numbers)
}

/// Replaces `count` vectors. A lane's result does not depend on its neighbours. `library` does the
/// lanes that are too large.
template <bool Cosine, class Library, class L = Vector<double>, class Real = typename L::Real>
void waves(Real* angles, int count, Library library) {
  const Real limit = L::real(largest_quick_angle);
  Real largest{};
  for (int i = 0; i < count; ++i) {
    largest = most(L::abs(angles[i]), largest);
  }
#if defined(__AVX512F__)
  const bool modest = _mm512_cmp_pd_mask(largest, limit, _CMP_GT_OQ) == 0;
#else
  const bool modest = _mm256_movemask_pd(_mm256_cmp_pd(largest, limit, _CMP_GT_OQ)) == 0;
#endif
  if (modest && count == 2) {
    quick_waves<Cosine, 2>(angles);
    return;
  }
  if (modest && count == 8) {
    quick_waves<Cosine, 8>(angles);
    return;
  }
  if (modest && count == 4) {
    quick_waves<Cosine, 4>(angles);
    return;
  }
  for (int done = 0; done < count; ++done) {
    const Real angle = angles[done];
    quick_waves<Cosine, 1>(angles + done);
    if (!modest) {
      angles[done] = L::abs(angle) > limit ? library(angle) : angles[done];
    }
  }
}

}  // namespace skerry::cpu::SKERRY_ISA

#endif
