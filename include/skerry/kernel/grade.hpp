// From a candidate's outputs to its standing, by the rules of Deb (2000): a feasible candidate
// beats an infeasible one, and of two infeasible ones the less violating wins.
#pragma once

#include "lanes.hpp"
#include "settings.hpp"

namespace skerry::kernel {

/// How outputs are judged.
struct Rules {
  Goals goals;
  double tolerance = 0;  ///< How far from 0 an equality may be.
  /// The violation that passes for none when a search starts. Equalities leave a population no room
  /// to move, so it has to close in on them, as in Takahama and Sakai's epsilon method (2006).
  double slack = 0;

  [[nodiscard]] SKERRY_INLINE double slack_after(u64 halvings) const {
    constexpr u64 most = 60;
    const double left = slack / static_cast<double>(u64{1} << lesser(halvings, most));
    return halvings < most && left > tolerance ? left : 0;
  }
};

/// The sum by which the constraints are broken. It is infinite for a candidate that is lost: one
/// with a constraint that is NaN, or an objective that is not finite. But a single objective may be
/// undefined where constraints are broken, as they often are there to say where it is defined.
/// `output(j)` gives a `Real`.
template <class L, class Output>
SKERRY_INLINE typename L::Real violation_of(const Rules& rules, Output output) {
  const Goals& goals = rules.goals;
  const auto zero = L::real(0);
  auto sum = zero;
  for (int j = goals.objectives; j < goals.outputs(); ++j) {
    auto excess = output(j);
    if (j >= goals.objectives + goals.inequalities) {
      excess = L::abs(excess) - L::real(rules.tolerance);
    }
    sum += excess < zero ? zero : excess;
  }
  for (int j = 0; j < goals.objectives; ++j) {
    const auto tainted = sum + output(j) * zero;
    const auto excused = goals.objectives == 1 ? sum : zero;
    sum = excused > zero ? sum : tainted;
  }
  const auto lost = L::real(infinity<double>());
  return sum < lost ? sum : lost;
}

/// Fitness below this is that of an infeasible candidate.
template <class Value>
inline constexpr double least_feasible = sizeof(Value) == 8 ? -0x1p511 : -0x1p63;

/// Objective and violation as one number, of which more is better. Violations are scaled by a power
/// of two to below every objective, which costs neither any digits.
template <class L, class Real = typename L::Real>
SKERRY_INLINE Real fitness_of(const Goals& goals, Real objective, Real violation, double slack) {
  const auto lost = L::real(infinity<double>());
  Real fitness = -objective;
  if (goals.constrained()) {
    constexpr double span = sizeof(typename L::Value) == 8 ? 0x1p256 : 0x1p32;
    const Real scaled = clamp(violation, L::real(1 / span), L::real(span / 2));
    fitness = violation > L::real(slack) || !(L::abs(objective) < lost)
                  ? scaled * L::real(-span * span * span)
                  : greater(fitness, L::real(least_feasible<typename L::Value>));
  }
  return violation < lost ? fitness : -lost;
}

}  // namespace skerry::kernel
