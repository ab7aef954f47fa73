// What `optimize` and `Optimizer` share: from a problem and options to a search, and from its
// candidates to a result.
#pragma once

#include <memory>
#include <vector>

#include "engine/archipelago.hpp"
#include "skerry/optimize.hpp"

namespace skerry::detail {

/// It keeps references to the problem and the options.
struct Job {
  Job(const Problem& its_problem, const OptimizeOptions& its_options);

  [[nodiscard]] std::unique_ptr<Policy> policy() const;
  /// `reserve` evaluations are held back.
  [[nodiscard]] std::unique_ptr<Archipelago> archipelago(std::optional<Evaluator> evaluator,
                                                         u64 reserve = 0);

  /// 1 for an objective that is minimised, and -1 for one that is maximised.
  [[nodiscard]] double sign(int objective) const {
    return problem.objectives[objective].maximized ? -1 : 1;
  }
  [[nodiscard]] OptimizeResult result(const Summary& summary, std::vector<Candidate> found,
                                      u64 failures) const;

  const Problem& problem;
  const OptimizeOptions& options;
  Space space;
  Setting setting;
  Limits limits;
  Run run;
  Fleet* fleet = nullptr;  ///< Other processes that work for it, if there are any.

 private:
  /// Whether its islands run unlike algorithms.
  [[nodiscard]] bool mixes() const;

  Start only_point_;  ///< Of a problem whose variables are all fixed.
};

/// `skerry::optimize`, for a problem that has a model.
OptimizeResult optimize(Job& job);

}  // namespace skerry::detail
