// Islands that spend their credit with no word from any other.
#pragma once

#include <span>

#include "engine/evaluator.hpp"
#include "engine/isle.hpp"

namespace skerry::detail {

/// What holds an island back, besides its credit.
struct Stint {
  u64 generations = ~u64{0};
  double target = -lost;
  bool first = false;  ///< Nothing is evaluated yet, and even a run that is halted needs a result.

  [[nodiscard]] bool pauses(const Isle& isle) const {
    return isle.generation > generations || isle.best.fitness >= target;
  }
};

/// A guess at one candidate's time on one core.
inline double nanoseconds_with_breeding(const Evaluator& evaluator, const Setting& setting) {
  return evaluator.nanoseconds() + 10 + setting.space.size();
}

/// Returns the evaluations that they made. A halt leaves each island between two broods.
u64 spend(std::span<Isle> isles, const Stint& stint, const Setting& setting, Evaluator& evaluator,
          Run& run);

}  // namespace skerry::detail
