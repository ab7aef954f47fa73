#include "proof/functions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formula/graph.hpp"

namespace skerry::proof {
namespace {

using cpu::Function;

constexpr Interval positive{0, unbounded};
constexpr Interval unit{-1, 1};

double library(Function function, double x) {
  return formula::functions()[static_cast<int>(function)].evaluate(x, 0);
}

/// At 0 and 1, a result of 0 or 1 is exact for all of these functions.
Interval at(Function function, double x) {
  const double result = library(function, x);
  return (x == 0 || x == 1) && (result == 0 || result == 1) ? point(result) : around(result);
}

Interval domain_of(Function function) {
  switch (function) {
    case Function::log:
    case Function::log2:
    case Function::log10:
      return positive;
    case Function::log1p:
      return {-1, unbounded};
    case Function::asin:
    case Function::acos:
    case Function::atanh:
      return unit;
    case Function::acosh:
      return {1, unbounded};
    default:
      return everything();
  }
}

Interval image_of(Function function) {
  switch (function) {
    case Function::exp:
    case Function::acos:
    case Function::acosh:
      return positive;
    case Function::expm1:
      return {-1, unbounded};
    case Function::cosh:
      return {1, unbounded};
    case Function::sin:
    case Function::cos:
    case Function::tanh:
    case Function::erf:
      return unit;
    case Function::erfc:
      return {0, 2};
    default:
      return everything();
  }
}

/// For a function that is monotonic over `x`.
Interval between_ends(Function function, Interval x) {
  const Interval first = at(function, x.lo);
  return meet(x.is_point() ? first : hull(first, at(function, x.hi)), image_of(function));
}

/// The crests and troughs are where `x`, in half turns from a crest, is even and odd.
Interval wave(Function function, Interval x) {
  if (!x.bounded()) {
    return unit;
  }
  Interval out = between_ends(function, x);
  if (!x.is_point()) {
    const Interval turns = 0.5 * (x / pi() - (function == Function::sin ? 0.5 : 0));
    out.hi = holds_integer(turns) ? 1 : out.hi;
    out.lo = holds_integer(turns - 0.5) ? -1 : out.lo;
  }
  return out;
}

Range of_reals(Function function, Interval x) {
  switch (function) {
    case Function::sin:
    case Function::cos:
      return {wave(function, x)};
    case Function::tan:
      if (!x.is_point() && holds_integer(x / pi() - 0.5)) {
        return {everything(), Range::infinities};
      }
      return {between_ends(function, x)};
    case Function::cosh:
      return {between_ends(function, abs(x))};
    default:
      break;
  }
  const Interval domain = domain_of(function);
  Range out{meet(x, domain), domain.holds(x) ? 0 : unsigned{Range::nan}};
  if (out.reals.empty()) {
    return out;
  }
  for (const double edge : {domain.lo, domain.hi}) {
    if (std::isfinite(edge) && x.holds(edge)) {
      const unsigned pole = range_of(library(function, edge)).odd;
      out.odd |= pole;
      if (pole != 0 && out.reals.is_point()) {
        return {nothing(), out.odd};
      }
    }
  }
  return {between_ends(function, out.reals), out.odd};
}

/// It is monotonic in each argument while the other stands still, so the corners bound it.
Interval power_of_positive(Interval base, Interval exponent) {
  const auto corner = [](double a, double b) {
    const double result = std::pow(std::abs(a), b);  // Not of -0.
    return a == 1 || b == 0 || (a == 0 && b > 0) ? point(result) : around(result);
  };
  const auto edge = [&](double b) {
    const Interval first = corner(base.lo, b);
    return base.is_point() ? first : hull(first, corner(base.hi, b));
  };
  const Interval first = edge(exponent.lo);
  return meet(exponent.is_point() ? first : hull(first, edge(exponent.hi)), positive);
}

Range power_of_reals(Interval base, Interval exponent) {
  Range out{nothing(), base.holds(0) && exponent.lo < 0 ? Range::infinities : 0};
  if (base.hi >= 0) {
    out.reals = power_of_positive(meet(base, positive), exponent);
  }
  if (base.lo < 0) {
    const bool whole = holds_integer(exponent);
    out.odd |= whole && exponent.is_point() ? 0 : unsigned{Range::nan};
    if (whole) {
      const Interval size = power_of_positive(meet(-base, positive), exponent);
      const bool even = std::fmod(exponent.lo, 2) == 0;
      out.reals = even || !exponent.is_point() ? hull(out.reals, size) : out.reals;
      out.reals = !even || !exponent.is_point() ? hull(out.reals, -size) : out.reals;
    }
  }
  return out;
}

Range power(Range a, Range b) {
  Range out = both_real(a, b) ? power_of_reals(a.reals, b.reals) : Range{nothing()};
  const unsigned odd = a.odd | b.odd;
  out.odd |= (odd & Range::infinities) != 0 ? odd | Range::infinities : odd;
  if ((a.odd != 0 && b.reals.holds(0)) || (b.odd != 0 && (a.reals.holds(1) || a.reals.holds(-1)))) {
    out.reals = hull(out.reals, point(1));
  }
  if (b.may_be(Range::infinities) || (a.may_be(Range::infinities) && b.reals.lo < 0)) {
    out.reals = hull(out.reals, point(0));
  }
  return out;
}

bool misses_the_cut(Interval y, Interval x) { return x.lo > 0 || !y.holds(0); }

Range angle(Range y, Range x) {
  const unsigned odd = y.odd | x.odd;
  Range out{nothing(), odd & Range::nan};
  if ((odd & Range::infinities) != 0 || (both_real(y, x) && !misses_the_cut(y.reals, x.reals))) {
    out.reals = hull(-pi(), pi());
  } else if (both_real(y, x) && x.reals.lo > 0) {
    out.reals = between_ends(Function::atan, y.reals / x.reals);
  } else if (both_real(y, x)) {
    out.reals =
        (y.reals.lo > 0 ? 0.5 : -0.5) * pi() - between_ends(Function::atan, x.reals / y.reals);
  }
  return out;
}

/// Of a number that is not negative, or of one that is not positive.
Interval reciprocal(Interval x) { return x.is_zero() ? everything() : 1 / x; }

Partials unary(Interval first, Interval second) { return {.a = first, .aa = second}; }

Partials logarithm(Interval x, Interval log_of_base) {
  const Interval inverse = reciprocal(x);
  return unary(inverse / log_of_base, -square(inverse) / log_of_base);
}

/// For the inverse functions whose slope is `sign/sqrt(s)`, where `s` has the slope `2*half_slope`.
Partials inverse_root(double sign, Interval s, Interval half_slope) {
  const Interval root = reciprocal(sqrt(s));
  return unary(sign * root, -sign * half_slope * root * square(root));
}

Partials power_partials(Interval a, Interval b, Interval value, bool b_varies) {
  // 0^b jumps as b reaches 0.
  if (b_varies && a.lo <= 0) {
    return {.shape = Shape::broken};
  }
  const auto lowered = [&](double by) {
    const Interval reals = power_of_reals(a, b - by).reals;
    return reals.empty() ? everything() : reals;
  };
  const Interval once = lowered(1);
  Partials out = unary(b * once, b * (b - 1) * lowered(2));
  if (b_varies) {
    const Interval log = between_ends(Function::log, a);
    out.b = value * log;
    out.ab = once * (1 + b * log);
    out.bb = value * square(log);
  }
  return out;
}

Partials angle_partials(Interval y, Interval x) {
  if (!misses_the_cut(y, x)) {
    return {.shape = Shape::broken};
  }
  const Interval inverse = reciprocal(square(x) + square(y));
  const Interval twist = 2 * x * y * square(inverse);
  return {x * inverse, -y * inverse, -twist, (square(y) - square(x)) * square(inverse), twist};
}

}  // namespace

Range call(Function function, Range a, Range b) {
  if (function == Function::pow) {
    return power(a, b);
  }
  if (function == Function::atan2) {
    return angle(a, b);
  }
  Range out = a.reals.empty() ? Range{nothing()} : of_reals(function, a.reals);
  out.odd |= a.odd & Range::nan;
  for (const double infinity : {-unbounded, unbounded}) {
    if (a.may_be(range_of(infinity).odd)) {
      const double limit = library(function, infinity);
      out = hull(out, std::isfinite(limit) ? Range{around(limit)} : range_of(limit));
    }
  }
  return out;
}

Range entropy(Range x) {
  Range out{nothing(),
            call(Function::log, x).given(Range::minus_infinity | Range::nan, Range::nan) |
                (x.odd & Range::plus_infinity)};
  if (x.reals.hi > 0) {
    const auto term = [](double t) {
      return t <= 0 ? Interval{} : Interval{std::min(t, 0x1p1023), t} * at(Function::log, t);
    };
    out.reals = hull(term(x.reals.lo), term(x.reals.hi));
    const Interval lowest = around(1 / std::numbers::e);
    out.reals = meet(x.reals, lowest).empty() ? out.reals : hull(out.reals, -lowest);
  }
  return out;
}

Partials partials(Function function, Interval a, Interval b, Interval value, bool b_varies) {
  switch (function) {
    case Function::exp:
      return unary(value, value);
    case Function::expm1:
      return unary(1 + value, 1 + value);
    case Function::log:
      return logarithm(a, point(1));
    case Function::log1p:
      return logarithm(1 + a, point(1));
    case Function::log2:
      return logarithm(a, around(std::numbers::ln2));
    case Function::log10:
      return logarithm(a, around(std::numbers::ln10));
    case Function::cbrt: {
      const Interval slope = reciprocal(3 * square(value));
      return unary(slope, -2 * square(slope) * reciprocal(value));
    }
    case Function::sin:
      return unary(wave(Function::cos, a), -value);
    case Function::cos:
      return unary(-wave(Function::sin, a), -value);
    case Function::tan:
      return unary(1 + square(value), 2 * value * (1 + square(value)));
    case Function::asin:
    case Function::acos:
      return inverse_root(function == Function::asin ? 1 : -1, 1 - square(a), -a);
    case Function::asinh:
      return inverse_root(1, 1 + square(a), a);
    case Function::acosh:
      return inverse_root(1, square(a) - 1, a);
    case Function::atan: {
      const Interval slope = 1 / (1 + square(a));
      return unary(slope, -2 * a * square(slope));
    }
    case Function::atanh: {
      const Interval slope = reciprocal(1 - square(a));
      return unary(slope, 2 * a * square(slope));
    }
    case Function::sinh:
      return unary(between_ends(Function::cosh, abs(a)), value);
    case Function::cosh:
      return unary(between_ends(Function::sinh, a), value);
    case Function::tanh:
      return unary(1 - square(value), -2 * value * (1 - square(value)));
    case Function::erf:
    case Function::erfc: {
      const Interval slope =
          around((function == Function::erf ? 2 : -2) * std::numbers::inv_sqrtpi) *
          between_ends(Function::exp, -square(a));
      return unary(slope, -2 * a * slope);
    }
    case Function::pow:
      return power_partials(a, b, value, b_varies);
    case Function::atan2:
      return angle_partials(a, b);
    default:
      return {.shape = Shape::broken};
  }
}

}  // namespace skerry::proof
