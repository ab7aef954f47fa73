// Interval arithmetic that leaves the rounding mode alone. Each end is worked out to nearest, and
// moves one place outwards only if its exact error says that it must. So exact results stay exact,
// and a tie such as `x + y == 1` can be decided. Like the kernel's headers, this needs no library.
#pragma once

#include "skerry/kernel/base.hpp"

namespace skerry::proof {

using kernel::greater;
using kernel::lesser;

inline constexpr double unbounded = kernel::infinity<double>();
inline constexpr double epsilon = 0x1p-52;
/// Below this the error of a product may underflow.
inline constexpr double minute = 0x1p-960;

SKERRY_INLINE double next_up(double x) {
  if (!(x < unbounded)) {
    return x;
  }
  const auto bits = __builtin_bit_cast(long long, x + 0.0);  // -0 becomes 0.
  return __builtin_bit_cast(double, bits < 0 ? bits - 1 : bits + 1);
}

SKERRY_INLINE double next_down(double x) { return -next_up(-x); }

/// `x`, which is `error` below the truth. An error of NaN is unknown.
SKERRY_INLINE double round_up(double x, double error) { return error <= 0 ? x : next_up(x); }

/// By Knuth's two-sum.
SKERRY_INLINE double add_up(double a, double b) {
  const double sum = a + b;
  const double of_b = sum - a;
  return round_up(sum, (a - (sum - of_b)) + (b - of_b));
}

/// An infinite end is never reached, so zero times it is zero.
SKERRY_INLINE double multiply_up(double a, double b) {
  const double product = a * b;
  if (__builtin_fabs(product) > minute) {
    return round_up(product, __builtin_fma(a, b, -product));
  }
  return a == 0 || b == 0 || (a < 0) != (b < 0) ? 0 : 2 * minute;
}

/// For a positive `b`, or a zero that stands for ever smaller ones.
SKERRY_INLINE double divide_up(double a, double b) {
  if (a == 0 || b == 0) {
    return a > 0 ? unbounded : 0;
  }
  const double quotient = a / b;
  if (__builtin_fabs(quotient) > minute && __builtin_fabs(a) > minute) {
    return round_up(quotient, __builtin_fma(-quotient, b, a));
  }
  return a < 0 && quotient == 0 ? 0 : next_up(quotient);
}

SKERRY_INLINE double add_down(double a, double b) { return -add_up(-a, -b); }
SKERRY_INLINE double multiply_down(double a, double b) { return -multiply_up(-a, b); }
SKERRY_INLINE double divide_down(double a, double b) { return -divide_up(-a, b); }

/// The real numbers from `lo` to `hi`. Arithmetic is for those that are not empty.
struct Interval {
  double lo = 0;
  double hi = 0;

  [[nodiscard]] SKERRY_INLINE bool empty() const { return !(lo <= hi); }
  [[nodiscard]] SKERRY_INLINE bool is_point() const { return lo == hi; }
  [[nodiscard]] SKERRY_INLINE bool is_zero() const { return lo == 0 && hi == 0; }
  [[nodiscard]] SKERRY_INLINE bool holds(double x) const { return lo <= x && x <= hi; }
  [[nodiscard]] SKERRY_INLINE bool holds(Interval x) const { return lo <= x.lo && x.hi <= hi; }
  [[nodiscard]] SKERRY_INLINE double magnitude() const { return greater(-lo, hi); }
  [[nodiscard]] SKERRY_INLINE bool bounded() const { return magnitude() < unbounded; }
  /// These two round to nearest, so they only guide a search.
  [[nodiscard]] SKERRY_INLINE double width() const { return hi - lo; }
  [[nodiscard]] SKERRY_INLINE double middle() const { return nearest(lo / 2 + hi / 2); }
  [[nodiscard]] SKERRY_INLINE double nearest(double x) const { return kernel::clamp(x, lo, hi); }
};

SKERRY_INLINE constexpr Interval point(double x) { return {x, x}; }
SKERRY_INLINE constexpr Interval everything() { return {-unbounded, unbounded}; }
SKERRY_INLINE constexpr Interval nothing() { return {unbounded, -unbounded}; }
// NOLINTNEXTLINE(modernize-use-std-numbers): NVRTC has no such header.
SKERRY_INLINE constexpr Interval pi() { return {0x1.921fb54442d18p+1, 0x1.921fb54442d19p+1}; }

SKERRY_INLINE Interval meet(Interval a, Interval b) {
  const Interval both{greater(a.lo, b.lo), lesser(a.hi, b.hi)};
  return both.empty() ? nothing() : both;
}

SKERRY_INLINE Interval hull(Interval a, Interval b) {
  return {lesser(a.lo, b.lo), greater(a.hi, b.hi)};
}

SKERRY_INLINE Interval operator-(Interval a) { return {-a.hi, -a.lo}; }

SKERRY_INLINE Interval operator+(Interval a, Interval b) {
  return {add_down(a.lo, b.lo), add_up(a.hi, b.hi)};
}

SKERRY_INLINE Interval operator-(Interval a, Interval b) { return a + -b; }

// Not forced inline, as it is long and used everywhere.
#if defined(__CUDACC__)
__host__ __device__
#endif
    inline Interval
    operator*(Interval a, Interval b) {
  if (a.hi <= 0) {
    a = -a;
    b = -b;
  }
  if (a.lo >= 0) {
    return {multiply_down(b.lo < 0 ? a.hi : a.lo, b.lo), multiply_up(b.hi > 0 ? a.hi : a.lo, b.hi)};
  }
  return {lesser(multiply_down(a.lo, b.hi), multiply_down(a.hi, b.lo)),
          greater(multiply_up(a.lo, b.lo), multiply_up(a.hi, b.hi))};
}

/// The quotients by all of `b` but zero, which must not be all of it.
SKERRY_INLINE Interval operator/(Interval a, Interval b) {
  if (b.hi <= 0) {
    a = -a;
    b = -b;
  }
  if (b.lo < 0) {
    return a.is_zero() ? a : everything();
  }
  return {divide_down(a.lo, a.lo < 0 ? b.lo : b.hi), divide_up(a.hi, a.hi > 0 ? b.lo : b.hi)};
}

SKERRY_INLINE Interval operator+(double a, Interval b) { return point(a) + b; }
SKERRY_INLINE Interval operator-(double a, Interval b) { return point(a) - b; }
SKERRY_INLINE Interval operator-(Interval a, double b) { return a - point(b); }
SKERRY_INLINE Interval operator*(double a, Interval b) { return point(a) * b; }
SKERRY_INLINE Interval operator/(double a, Interval b) { return point(a) / b; }

SKERRY_INLINE Interval abs(Interval a) {
  return {greater(0.0, greater(a.lo, -a.hi)), a.magnitude()};
}

SKERRY_INLINE Interval square(Interval a) {
  const Interval size = abs(a);
  return {multiply_down(size.lo, size.lo), multiply_up(size.hi, size.hi)};
}

/// Of the part that is not negative, which must not be empty.
SKERRY_INLINE Interval sqrt(Interval a) {
  const double least = greater(a.lo, 0.0);
  const double lo = __builtin_sqrt(least);
  const double hi = __builtin_sqrt(a.hi);
  return {multiply_up(lo, lo) <= least ? lo : next_down(lo),
          multiply_down(hi, hi) >= a.hi ? hi : next_up(hi)};
}

SKERRY_INLINE Interval floor(Interval a) { return {__builtin_floor(a.lo), __builtin_floor(a.hi)}; }

SKERRY_INLINE bool holds_integer(Interval a) { return __builtin_floor(a.hi) >= a.lo; }

/// Around what a maths library returned: 8 units in the last place, where glibc and CUDA document
/// at most 5. An infinity is taken for an overflow.
SKERRY_INLINE Interval around(double result) {
  constexpr double huge = 0x1p1023;
  if (__builtin_fabs(result) == unbounded) {
    return result > 0 ? Interval{huge, unbounded} : Interval{-unbounded, -huge};
  }
  const double error = __builtin_fabs(result) * (9 * epsilon) + minute;
  return {result - error, result + error};
}

/// A formula's values: real numbers, and IEEE 754's infinities and NaN.
struct Range {
  enum Oddity : unsigned char { minus_infinity = 1, plus_infinity = 2, nan = 4 };
  static constexpr unsigned infinities = minus_infinity | plus_infinity;

  Interval reals{};
  unsigned odd = 0;

  [[nodiscard]] SKERRY_INLINE bool may_be(unsigned oddities) const { return (odd & oddities) != 0; }
  /// If `oddities` may occur, `then`.
  [[nodiscard]] SKERRY_INLINE unsigned given(unsigned oddities, unsigned then) const {
    return may_be(oddities) ? then : 0;
  }
};

SKERRY_INLINE Range range_of(double x) {
  if (__builtin_fabs(x) < unbounded) {
    return {point(x)};
  }
  if (x < 0) {
    return {nothing(), Range::minus_infinity};
  }
  return {nothing(), x > 0 ? Range::plus_infinity : Range::nan};
}

SKERRY_INLINE Range hull(Range a, Range b) { return {hull(a.reals, b.reals), a.odd | b.odd}; }

SKERRY_INLINE bool both_real(Range a, Range b) { return !a.reals.empty() && !b.reals.empty(); }

SKERRY_INLINE Range operator-(Range a) {
  return {-a.reals, (a.odd & Range::nan) | a.given(Range::minus_infinity, Range::plus_infinity) |
                        a.given(Range::plus_infinity, Range::minus_infinity)};
}

SKERRY_INLINE Range operator+(Range a, Range b) {
  const unsigned odd = a.odd | b.odd;
  return {both_real(a, b) ? a.reals + b.reals : nothing(),
          (odd & Range::infinities) == Range::infinities ? odd | Range::nan : odd};
}

SKERRY_INLINE Range operator*(Range a, Range b) {
  const unsigned odd = a.odd | b.odd;
  return {both_real(a, b) ? a.reals * b.reals : nothing(),
          (odd & Range::infinities) != 0 ? Range::infinities | Range::nan : odd};
}

/// Zero has no sign here, so dividing by it may give either infinity.
SKERRY_INLINE Range operator/(Range a, Range b) {
  Range out{both_real(a, b) && !b.reals.is_zero() ? a.reals / b.reals : nothing(),
            (a.odd | b.odd) & Range::nan};
  if (a.may_be(Range::infinities) || b.reals.holds(0)) {
    const bool undefined = a.may_be(Range::infinities) || a.reals.holds(0);
    out.odd |= Range::infinities | (undefined ? unsigned{Range::nan} : 0);
  }
  if (b.may_be(Range::infinities)) {
    out.reals = hull(out.reals, point(0));
  }
  return out;
}

SKERRY_INLINE Range maximum(Range a, Range b) {
  Interval reals = nothing();
  if (both_real(a, b)) {
    reals = {greater(a.reals.lo, b.reals.lo), greater(a.reals.hi, b.reals.hi)};
  }
  reals = a.may_be(Range::minus_infinity) ? hull(reals, b.reals) : reals;
  reals = b.may_be(Range::minus_infinity) ? hull(reals, a.reals) : reals;
  return {reals, ((a.odd | b.odd) & (Range::plus_infinity | Range::nan)) | (a.odd & b.odd)};
}

SKERRY_INLINE Range minimum(Range a, Range b) { return -maximum(-a, -b); }

SKERRY_INLINE Range abs(Range a) {
  return {a.reals.empty() ? nothing() : abs(a.reals),
          (a.odd & Range::nan) | a.given(Range::infinities, Range::plus_infinity)};
}

SKERRY_INLINE Range square(Range a) {
  return {a.reals.empty() ? nothing() : square(a.reals), abs(a).odd};
}

SKERRY_INLINE Range sqrt(Range a) {
  const bool negative = a.reals.lo < 0 || a.may_be(Range::minus_infinity);
  return {a.reals.hi >= 0 ? sqrt(a.reals) : nothing(),
          (a.odd & (Range::plus_infinity | Range::nan)) | (negative ? unsigned{Range::nan} : 0)};
}

}  // namespace skerry::proof
