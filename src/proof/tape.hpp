// Formulas with every loop written out and every subscript known, as a list of steps.
#pragma once

#include <cstdint>
#include <vector>

#include "cpu/program.hpp"

namespace skerry::proof {

/// The most variables that a box may have.
inline constexpr int max_width = 16;

enum class Gate : std::uint8_t {
  given,     ///< Number `a` of the values that stand still.
  variable,  ///< Number `a` of the box.
  add,
  subtract,
  multiply,
  divide,
  negate,
  square,
  sqrt,
  entropy,  ///< `a*log(a)`, whose factors alone have no bound at 0.

  call,
  select,  ///< `c` is 1 for `a`, or 0 for `b`.
  // The rest are switches: smooth wherever `c`, their gap, keeps to one side or between two
  // integers. The gap is `a - b`, or just `a`.
  minimum,
  maximum,
  abs,
  floor,
  compare,  ///< Whether the gap has one of `signs`.
};

enum Sign : std::uint8_t { negative = 1, zero = 2, positive = 4, unordered = 8 };

/// Operands are the numbers of earlier steps, or -1.
struct Step {
  Gate gate = Gate::given;
  cpu::Function function = cpu::Function::exp;
  std::uint8_t signs = 0;
  int a = -1;
  int b = -1;
  int c = -1;

  [[nodiscard]] bool is_leaf() const { return gate <= Gate::variable; }
  /// Calls `f` with a reference to each operand.
  template <class F>
  void each_operand(F f) {
    for (int* operand : {&a, &b, &c}) {
      if (!is_leaf() && *operand >= 0) {
        f(*operand);
      }
    }
  }
  bool operator==(const Step&) const = default;
};

/// A constraint: `amount` is at most 0, or for an equality just 0.
struct Restriction {
  int amount = 0;

  bool equality = false;
  bool shared = false;
};

/// What one player wants and must obey, as steps of a tape.
struct Aim {
  int payoff = 0;
  std::vector<Restriction> restrictions{};

  /// Calls `f` with a reference to each of those steps' numbers.
  template <class F>
  void each_step(F f) {
    f(payoff);
    for (Restriction& restriction : restrictions) {
      f(restriction.amount);
    }
  }
};

struct Tape {
  std::vector<Step> steps;
  std::vector<Aim> aims;
};

}  // namespace skerry::proof
