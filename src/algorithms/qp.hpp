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

}  // namespace skerry::detail
