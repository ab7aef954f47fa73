// The quadratic programme of one step of a local search.
#pragma once

#include <Eigen/Core>
#include <functional>

namespace skerry::detail {

/// Minimise g'd + d'Bd/2, where c + Ad is at most 0 in the first rows and 0 in the last
/// `equalities`, and d is between `lower` and `upper`.
struct QuadraticProgramme {
  std::function<Eigen::VectorXd(const Eigen::VectorXd&)> inverse;  ///< Multiplies by B's inverse.
  Eigen::VectorXd g;
  Eigen::MatrixXd a;
  Eigen::VectorXd c;
  int equalities = 0;
  Eigen::VectorXd lower;
  Eigen::VectorXd upper;
};

struct QuadraticSolution {
  Eigen::VectorXd d;
  Eigen::VectorXd multipliers;  ///< Of the rows.
};

/// By a dual active-set method, which needs B only through its inverse. Rows that contradict each
/// other are met as nearly as they can be.
QuadraticSolution solve(const QuadraticProgramme& programme);

/// Nearly the same, and much quicker where many bounds are met: each entry that passes its bound is
/// pinned there, and the rest are solved for again. `movable` is 0 for those that are pinned, and
/// `inverse` must take account of it.
QuadraticSolution solve_by_pinning(QuadraticProgramme programme, Eigen::VectorXd& movable);

}  // namespace skerry::detail
