// One local search over the real variables: sequential quadratic programming on finite
// differences, with limited-memory BFGS and a line search on the exact penalty (Nocedal and Wright,
// "Numerical Optimization", chapters 7 and 18). Without constraints it is projected L-BFGS.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "engine/strategy.hpp"

namespace skerry::detail {

class Descent {
 public:
  explicit Descent(const Setting& setting);

  /// Whether the problem has any real variable to move.
  [[nodiscard]] bool applies() const { return size_ > 0; }
  [[nodiscard]] bool running() const { return phase_ != Phase::done; }
  [[nodiscard]] const Candidate& point() const { return point_; }

  /// `reach` is the length of its first step, as a share of the box.
  void start(const Candidate& from, double reach);
  void ask(Brood& brood);
  /// It gives up once its progress is too slow ever to reach the fitness `rival`.
  void tell(const Brood& brood, double rival);

  void archive(Archive& archive);

 private:
  using Vector = Eigen::VectorXd;
  enum class Phase : unsigned char { done, slopes, line };

  [[nodiscard]] double gene(int j) const { return point_.genes[reals_[j]]; }
  [[nodiscard]] double range(int j) const { return space_.range(reals_[j]); }
  /// The places at which gene `j` is tried for its slope.
  [[nodiscard]] std::pair<double, double> probes(int j) const;
  [[nodiscard]] Vector inverse_hessian_times(Vector v, const Vector& movable) const;
  [[nodiscard]] Vector excess(const std::vector<double>& outputs) const;
  [[nodiscard]] double merit(const std::vector<double>& outputs) const;

  void read_slopes(const Brood& brood);
  void learn();
  void aim();
  void search_line(const Brood& brood, double rival);
  void accept(double rival);
  /// Tries better slopes, then a fresh start, and then ends.
  void stall();

  const Setting& setting_;
  const Space& space_;
  std::vector<int> reals_;
  int size_;
  int constraints_;
  double noise_;  ///< The share of an output that may be rounding.

  Phase phase_ = Phase::done;
  Candidate point_;
  double reach_ = 0;
  /// A program seldom prints all its digits, so its differences start this wide, as a share of the
  /// box, and narrow as the steps do.
  double blur_ = 0;
  bool central_ = false;
  int stalls_ = 0;
  int slow_steps_ = 0;
  int probed_ = 0;          ///< Genes whose slopes are in.
  Eigen::MatrixXd slopes_;  ///< Of each output, by each gene as a share of its range.
  Vector multipliers_;
  Vector penalties_;
  Vector margins_;  ///< How far inside each inequality it aims, so that rounding leaves it there.
  Vector last_step_;
  Vector last_slope_;            ///< Of the Lagrangian, before that step.
  std::vector<double> steps_;    ///< The memory, oldest first.
  std::vector<double> changes_;  ///< In slope, over those.

  Vector direction_;
  double rate_ = 0;  ///< Of the merit along it.
  double length_ = 0;
  int tries_ = 0;
  Candidate leader_;  ///< The best on the line.
  double leader_length_ = 0;
};

}  // namespace skerry::detail
