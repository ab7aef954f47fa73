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
SKERRY_INLINE Real apply(Real a, [[maybe_unused]] Real b = Real(),
                         [[maybe_unused]] Real c = Real()) {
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
template <class F>
SKERRY_INLINE auto with_op(Op op, F f) {
  switch (op) {
    case Op::add:
      return f(OpTag<Op::add>{});
    case Op::subtract:
      return f(OpTag<Op::subtract>{});
    case Op::multiply:
      return f(OpTag<Op::multiply>{});
    case Op::divide:
      return f(OpTag<Op::divide>{});
    case Op::minimum:
      return f(OpTag<Op::minimum>{});
    case Op::maximum:
      return f(OpTag<Op::maximum>{});
    case Op::less:
      return f(OpTag<Op::less>{});
    case Op::less_equal:
      return f(OpTag<Op::less_equal>{});
    case Op::equal:
      return f(OpTag<Op::equal>{});
    case Op::both:
      return f(OpTag<Op::both>{});
    case Op::either:
      return f(OpTag<Op::either>{});
    case Op::negate:
      return f(OpTag<Op::negate>{});
    case Op::abs:
      return f(OpTag<Op::abs>{});
    case Op::floor:
      return f(OpTag<Op::floor>{});
    case Op::sqrt:
      return f(OpTag<Op::sqrt>{});
    default:
      return f(OpTag<Op::select>{});
  }
}

}  // namespace skerry::kernel
