// The maths library's functions over intervals, with their first two derivatives.
#pragma once

#include <cstdint>

#include "cpu/program.hpp"
#include "proof/interval.hpp"

namespace skerry::proof {

/// How a value depends on the variables throughout a box, from the best case to the worst.
enum class Shape : std::uint8_t {
  smooth,  ///< Both derivatives are enclosed.
  kinked,  ///< It is continuous, and the slope of every chord is enclosed.
  broken,  ///< It may jump or be undefined.
};

/// An operation's derivatives by its operands `a` and `b`.
struct Partials {
  Interval a{}, b{};
  Interval aa{}, ab{}, bb{};
  Shape shape = Shape::smooth;
};

/// `b` is for functions of two arguments. `hypot` is not among these: a tape writes it out.
Range call(cpu::Function function, Range a, Range b = {});

/// `x*log(x)`.
Range entropy(Range x);

/// Where the arguments and the `value` are all real. Those by `b` may be left out unless it varies.
Partials partials(cpu::Function function, Interval a, Interval b, Interval value, bool b_varies);

}  // namespace skerry::proof
