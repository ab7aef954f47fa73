// From what a method found in floating point to a checked answer.
#pragma once

#include "finite/assess.hpp"
#include "finite/methods.hpp"

namespace skerry::finite {

class Examiner {
 public:
  Examiner(const Payoffs& payoffs, double tolerance, Effort& effort)
      : payoffs_(payoffs), tolerance_(tolerance), effort_(effort) {}

  /// The equilibrium that a candidate stands for. Where two players have a choice it is exact. With
  /// more it may be irrational, and is then rounded.
  std::optional<FiniteAssessment> examine(const Candidate& candidate);
  FiniteAssessment examine(const Profile& profile);

  /// An equilibrium, or if the effort runs out, the profile of least regret that was examined.
  FiniteAssessment find();
  /// The same for a pure one, of which there may be none.
  FiniteAssessment find_pure();

  [[nodiscard]] std::uint64_t examined() const { return examined_; }

 private:
  FiniteAssessment or_best(const std::optional<FiniteAssessment>& found);

  const Payoffs& payoffs_;
  double tolerance_;
  Effort& effort_;
  std::optional<FiniteAssessment> best_;
  std::uint64_t examined_ = 0;
};

}  // namespace skerry::finite
