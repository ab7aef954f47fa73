// The operations of formulas. Constant folding, the CPU's vectors and the GPU's threads all use
// these definitions. They round exactly, so all three agree to the bit.
#pragma once

#include "lanes.hpp"

namespace skerry::kernel {

enum class Op : unsigned char {
  add,
  subtract,
  multiply,
  divide,
  minimum,
  maximum,
  less,
  less_equal,
  equal,
  both,
  either,
  negate,
  abs,
  floor,
  sqrt,
  select,
};

SKERRY_INLINE constexpr int arity(Op op) {
  if (op == Op::select) {
    return 3;
  }
  return op < Op::negate ? 2 : 1;
}

/// Truth is 1 or 0, and anything but 0 counts as true. Minimum and maximum pass a NaN on.
template <Op op, class L, class Real = typename L::Real>
SKERRY_INLINE Real apply(Real a, [[maybe_unused]] Real b = {}, [[maybe_unused]] Real c = {}) {
  [[maybe_unused]] const Real zero = L::real(0);
  [[maybe_unused]] const Real one = L::real(1);
  if constexpr (op == Op::add) {
    return a + b;
  } else if constexpr (op == Op::subtract) {
    return a - b;
  } else if constexpr (op == Op::multiply) {
    return a * b;
  } else if constexpr (op == Op::divide) {
    return a / b;
  } else if constexpr (op == Op::minimum) {
    return b < a || b != b ? b : a;  // NOLINT(misc-redundant-expression): the test for NaN.
  } else if constexpr (op == Op::maximum) {
    return b > a || b != b ? b : a;  // NOLINT(misc-redundant-expression)
  } else if constexpr (op == Op::less) {
    return a < b ? one : zero;
  } else if constexpr (op == Op::less_equal) {
    return a <= b ? one : zero;
  } else if constexpr (op == Op::equal) {
    return a == b ? one : zero;
  } else if constexpr (op == Op::both) {
    return a != zero && b != zero ? one : zero;
  } else if constexpr (op == Op::either) {
    return a != zero || b != zero ? one : zero;
  } else if constexpr (op == Op::negate) {
    return -a;
  } else if constexpr (op == Op::abs) {
    return L::abs(a);
  } else if constexpr (op == Op::floor) {
    return L::floor(a);
  } else if constexpr (op == Op::sqrt) {
    return L::sqrt(a);
  } else {
    return a != zero ? b : c;
  }
}

template <Op value>
struct OpTag {
  static constexpr Op op = value;
};

/// Calls `f(OpTag<op>{})`, which turns an operation known at run time into a template argument.
template <Op next = Op::add, class F>
SKERRY_INLINE auto with_op(Op op, F f) {
  if constexpr (next != Op::select) {
    if (op != next) {
      return with_op<static_cast<Op>(static_cast<int>(next) + 1)>(op, f);
    }
  }
  return f(OpTag<next>{});
}

}  // namespace skerry::kernel
