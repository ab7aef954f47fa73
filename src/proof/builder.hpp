// Writes formulas' operations onto a tape, once each.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "formula/graph.hpp"
#include "proof/interval.hpp"
#include "proof/tape.hpp"

namespace skerry::proof {

/// A step, or a number that needs none yet.
struct Wire {
  int step = -1;
  double number = 0;

  [[nodiscard]] bool known() const { return step < 0; }
};

class Builder {
 public:
  /// As it is, unless the tape has it already.
  Wire add(const Step& step);
  Wire variable(int number) { return add({.gate = Gate::variable, .a = number}); }
  Wire apply(kernel::Op op, Wire a, Wire b = {}, Wire c = {});
  Wire call(cpu::Function function, Wire a, Wire b = {});
  int step_of(Wire wire);

  std::vector<Step> steps;
  std::vector<Range> constants;

 private:
  struct Hash {
    std::size_t operator()(const Step& step) const;
  };

  Wire binary(Gate gate, Wire a, Wire b);
  /// `a*b` as a multiple of `x*log(x)`, if `b` is that logarithm and `a` has that factor.
  std::optional<Wire> entropy(Wire a, Wire b);
  Wire truth(Wire a);
  Wire select(Wire test, Wire yes, Wire no);
  /// A switch on `a - b`. Its operands are put in order, so that all switches on the same two share
  /// one gap, and a case of that decides them all.
  Wire switch_on(Gate gate, unsigned signs, Wire a, Wire b);

  std::unordered_map<Step, int, Hash> known_;
  std::unordered_map<std::uint64_t, int> numbers_;
};

}  // namespace skerry::proof
