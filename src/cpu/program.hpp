// A formula as instructions that each work on a block of up to eight vectors, so that the cost of
// interpreting them is paid once per block. The latest result stays in the processor's registers,
// as the accumulator, so a chain of operations touches memory only for its other operands.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "skerry/kernel/operations.hpp"

// The functions that each device's maths library supplies, by their names in C.
// clang-format off
#define SKERRY_UNARY_FUNCTIONS(X)                                                               \
  X(exp) X(expm1) X(log) X(log1p) X(log2) X(log10) X(cbrt) X(sin) X(cos) X(tan) X(asin) X(acos) \
  X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf) X(erfc)
// clang-format on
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
  // These set the one value of the register `to`, which serves all lanes.
  constant,
  start,    ///< Like a constant, but a reduction goes on to change it.
  counter,  ///< Starts at 0. Its register also points at the row of the candidates with that
            ///< number.
  member,
  load,
  exact_once,
  call_once,
  repeat,  ///< Counts, and goes back to after instruction `offset` until it reaches `count`.
  row,     ///< Points `to` at one of the candidates' rows.
  // These set the accumulator, from itself and perhaps from the registers `from[1]` and `from[2]`.
  splat,  ///< From the value `from[1]`.
  axis,
  gather,
  call,
  alone,  ///< The accumulator is every operand.
  with_row,
  with_value,
  row_with,  ///< The accumulator is the second operand.
  value_with,
  select,
  output,  ///< Stores the accumulator as the result number `offset`.
};

/// One number for a code and its operation, so that the commonest instructions take a single jump.
SKERRY_INLINE constexpr std::uint8_t key_of(Code code, kernel::Op op) {
  constexpr int common = static_cast<int>(kernel::Op::divide);
  const bool quick = code >= Code::alone && code <= Code::value_with && op < kernel::Op::divide;
  return quick ? 1 + (static_cast<int>(code) - static_cast<int>(Code::alone)) * common +
                     static_cast<int>(op)
               : 0;
}

struct Instruction {
  Code code = Code::constant;
  kernel::Op op = kernel::Op::add;
  Function function = Function::exp;
  Space space = Space::constants;
  bool runs_on = false;  ///< A gather's addresses go up by one, until a table starts again.
  bool takes = false;    ///< The accumulator first takes the row `from[0]`.
  std::uint8_t key = 0;
  // After the operation, and in this order:
  bool squares = false;
  bool scales = false;  ///< By the value of the register `count`.
  bool adds = false;    ///< The row `from[2]`.
  bool keeps = false;   ///< Its result is also stored, as the row `to`.
  int to = 0;
  std::array<int, 3> from{};
  std::array<int, 3> shift{};  ///< How many rows or elements beyond each of those.
  int offset = 0;  ///< Of a load's array. For an axis, the lanes that share each of its values.
  int count = 0;
  double value = 0;
};

/// A register holds one value or a row. Values are always double, as addresses are among them.
struct Register {
  std::uintptr_t row;  ///< An address. A counter's may run past the rows, as a pointer must not.
  double value;
};

/// The room for one register's row.
inline constexpr std::size_t row_bytes = 512;

/// What a program reads. `own` is `spaces[Space::own]` unless the lanes are candidates.
struct Inputs {
  std::array<const double*, 4> spaces{};
  int member = 0;  ///< The player's place in its family.
};

/// One run of a program.
template <class Value>
struct Call {
  const Instruction* begin;
  const Instruction* end;
  const Inputs& inputs;
  const Value* rows;  ///< The candidates' genes.
  int stride;
  std::int64_t first;  ///< The first lane's place in a table.
  int count;
  Value* out;  ///< A row for each result.
  Register* registers;
  void* storage;  ///< `row_bytes` for each register.
};

class NativeCode;

struct Program {
  std::vector<Instruction> code;
  int registers = 0;
  std::shared_ptr<const NativeCode>
      native{};  ///< If it is there, it does the work in double precision.

  /// Evaluates `count` candidates, or the elements of a table from `first`. `rows` and `out` are
  /// aligned for vector loads, and padded to whole vectors.
  template <class Value>
  void run(const Inputs& inputs, const Value* rows, int stride, std::int64_t first, int count,
           Value* out) const;
};

}  // namespace skerry::cpu
