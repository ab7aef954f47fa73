// The maths library on vector lanes: glibc's libmvec for AVX2 and AVX-512, and elsewhere the C
// library, a lane at a time. Both are right over the whole range, infinities and NaN included.
#pragma once

#include <cmath>

#include "cpu/lanes/vector.hpp"
#include "cpu/lanes/waves.hpp"
#include "cpu/program.hpp"

namespace skerry::cpu::SKERRY_ISA {

using Doubles = Vector<double>::Real;
using Floats = Vector<float>::Real;

#if defined(__AVX2__)

// The names of the x86-64 vector function ABI.
#if defined(__AVX512F__)
#define SKERRY_DOUBLES "_ZGVeN8"
#define SKERRY_FLOATS "_ZGVeN16"
#else
#define SKERRY_DOUBLES "_ZGVdN4"
#define SKERRY_FLOATS "_ZGVdN8"
#endif
#define SKERRY_UNARY(name)                                  \
  Doubles name(Doubles) __asm__(SKERRY_DOUBLES "v_" #name); \
  Floats name(Floats) __asm__(SKERRY_FLOATS "v_" #name "f");
#define SKERRY_BINARY(name)                                           \
  Doubles name(Doubles, Doubles) __asm__(SKERRY_DOUBLES "vv_" #name); \
  Floats name(Floats, Floats) __asm__(SKERRY_FLOATS "vv_" #name "f");

#else

template <class Real, class F>
SKERRY_INLINE Real by_lane(Real a, Real b, F f) {
  for (unsigned lane = 0; lane < sizeof(a) / sizeof(a[0]); ++lane) {
    a[lane] = f(a[lane], b[lane]);
  }
  return a;
}

#define SKERRY_UNARY(name)                                                      \
  template <class Real>                                                         \
  Real name(Real a) {                                                           \
    return by_lane(a, a, [](auto x, auto /*unused*/) { return std::name(x); }); \
  }
#define SKERRY_BINARY(name)                                               \
  template <class Real>                                                   \
  Real name(Real a, Real b) {                                             \
    return by_lane(a, b, [](auto x, auto y) { return std::name(x, y); }); \
  }

#endif

SKERRY_UNARY_FUNCTIONS(SKERRY_UNARY)
SKERRY_BINARY_FUNCTIONS(SKERRY_BINARY)
#undef SKERRY_UNARY
#undef SKERRY_BINARY

/// libmvec takes 25 times as long where the result underflows, as it does over most of a bell
/// curve.
template <class L>
SKERRY_INLINE typename L::Real exp_of_any(typename L::Real x) {
  const auto vanishes = x < L::real(L::wide ? -746 : -104);
  return vanishes ? L::real(0) : exp(vanishes ? L::real(0) : x);
}

/// Replaces each of the `count` vectors of `a` by the function of it, and perhaps of one of `b`.
template <class L, class Real = typename L::Real>
void call_function(Function function, Real* a, const Real* b, int count) {
  if (function == Function::exp) {
    for (int i = 0; i < count; ++i) {
      a[i] = exp_of_any<L>(a[i]);
    }
    return;
  }
#if defined(__AVX2__)
  if constexpr (L::wide) {
    if (function == Function::cos) {
      waves<true>(a, count, [](Real x) { return cos(x); });
      return;
    }
    if (function == Function::sin) {
      waves<false>(a, count, [](Real x) { return sin(x); });
      return;
    }
  }
#endif
  Real (*unary)(Real) = nullptr;
  Real (*binary)(Real, Real) = nullptr;
  switch (function) {
#define SKERRY_CASE(name, pointer) \
  case Function::name:             \
    (pointer) = name;              \
    break;
#define SKERRY_UNARY(name) SKERRY_CASE(name, unary)
#define SKERRY_BINARY(name) SKERRY_CASE(name, binary)
    SKERRY_UNARY_FUNCTIONS(SKERRY_UNARY)
    SKERRY_BINARY_FUNCTIONS(SKERRY_BINARY)
  }
  for (int i = 0; i < count; ++i) {
    a[i] = binary != nullptr ? binary(a[i], b[i]) : unary(a[i]);
  }
}

}  // namespace skerry::cpu::SKERRY_ISA
