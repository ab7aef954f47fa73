// How far rounding can take a computed slope or amount from the true one, anywhere in a box of
// games. It is a forward error analysis in interval arithmetic.
#pragma once

#include <span>
#include <vector>

#include "proof/interval.hpp"
#include "sweep/conditions.hpp"

namespace skerry::sweeps {

class Rounding {
 public:
  explicit Rounding(const Conditions& conditions);

  /// For each of `Conditions::unfolded`. It is infinite where nothing is known.
  std::span<const double> errors(std::span<const proof::Interval> unknowns,
                                 std::span<const proof::Interval> profile);

 private:
  /// Both the true value and any computed one are in `range`, and at most `error` apart.
  struct Blur {
    proof::Range range;
    double error = proof::unbounded;
  };

  static Blur of_exact(kernel::Op op, const Blur& a, const Blur& b, const Blur& c);
  static Blur of_call(cpu::Function function, const Blur& a, const Blur& b);

  const Conditions& conditions_;
  std::vector<formula::Node> nodes_;  ///< Their operands are places in this list.
  std::vector<int> roots_;
  std::vector<Blur> blurs_;
  std::vector<double> errors_;
};

}  // namespace skerry::sweeps
