// A formula as instructions that each work on a whole batch of values, so that the cost of
// interpreting them is paid once per batch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "skerry/kernel/operations.hpp"

// The functions that each device's maths library supplies, by their names in C.
#define SKERRY_UNARY_FUNCTIONS(X)                                                                \
  X(exp)                                                                                         \
  X(expm1) X(log) X(log1p) X(log2) X(log10) X(cbrt) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) \
      X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf) X(erfc)
#define SKERRY_BINARY_FUNCTIONS(X) X(pow) X(atan2) X(hypot)

namespace skerry::cpu {

#define SKERRY_ENUMERATOR(name) name,
enum class Function : std::uint8_t {
  SKERRY_UNARY_FUNCTIONS(SKERRY_ENUMERATOR) SKERRY_BINARY_FUNCTIONS(SKERRY_ENUMERATOR)
};
#undef SKERRY_ENUMERATOR

/// The memories that a formula reads.
enum class Space : std::uint8_t {
  constants,  ///< Parameters that are arrays.
  profile,    ///< Every player's variables.
  context,    ///< Tables worked out from the profile.
  own,        ///< The candidate's variables.
};

enum class Code : std::uint8_t {
  // These give one value for the whole batch.
  constant,
  member,
  load,
  exact_once,
  call_once,
  // These give a value for each lane.
  fill,
  axis,
  gather,
  row,
  exact,
  call,
  /// Counts on the register `to`, and goes back to `offset` until it reaches `count`.
  repeat,
};

struct Instruction {
  Code code = Code::constant;
  kernel::Op op = kernel::Op::add;
  Function function = Function::exp;
  Space space = Space::constants;
  int to = 0;
  std::array<int, 3> from{};
  int offset = 0;  ///< Of a load's array. For an axis, the lanes that share each of its values.
  int count = 0;
  double value = 0;
};

/// A register is a row of values, or one value that stands for a row.
struct Register {
  const void* data;
  std::size_t step;  ///< 0 for one value.
  double value;
};

/// The lanes in one pass over a program. A few dozen such rows fit in the first-level cache.
inline constexpr int pass_lanes = 128;

/// What a program reads. `own` is `spaces[Space::own]` unless the lanes are candidates.
struct Inputs {
  std::array<const double*, 4> spaces{};
  int member = 0;  ///< The player's place in its family.
};

/// One pass, over at most `pass_lanes` lanes.
template <class Value>
struct Call {
  const Instruction* begin;
  const Instruction* end;
  int result;
  const Inputs& inputs;
  const Value* rows;  ///< The candidates' genes.
  int stride;
  std::int64_t first;  ///< The first lane's place in a table.
  int count;
  Value* out;
  Register* registers;
  Value* storage;  ///< `pass_lanes` for each register.
};

struct Program {
  std::vector<Instruction> code;
  int registers = 0;
  int result = 0;

  /// Evaluates `count` candidates, or the elements of a table from `first`. `rows` and `out` are
  /// aligned for vector loads, and padded to whole vectors.
  template <class Value>
  void run(const Inputs& inputs, const Value* rows, int stride, std::int64_t first, int count,
           Value* out) const;
};

}  // namespace skerry::cpu
