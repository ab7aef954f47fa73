// One run of the covariance matrix adaptation evolution strategy, with negative weights, as in
// Hansen, "The CMA evolution strategy: a tutorial" (2016). It samples through a Cholesky factor,
// which costs a tenth of an eigendecomposition. With many variables it learns variances alone, as
// in Ros and Hansen (2008).
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "engine/strategy.hpp"

namespace skerry::detail {

class Cma {
 public:
  static constexpr int max_full_size = 100;

  /// How soon a run gives up.
  struct Temper {
    double damping;  ///< Of changes in the step size, as a multiple of the usual.
    double hope;     ///< It must vary by this share of its way to a rival, within:
    double window;   ///< This many evaluations for each variable.
    u64 stagnation;  ///< Generations with no gain, besides three windows.
    bool reorders;   ///< If not, permutations stay as they start.
  };
  static constexpr Temper patient{1, 0.003, 25, 100, true};
  /// For an island that has others to finish its work. Tuned on bbob's instances 1 to 5.
  static constexpr Temper hasty{1.4, 0.04, 13, 38, false};

  Cma(const Setting& setting, const Temper& temper);

  /// `step` is a share of each gene's range, and `growth` multiplies the usual population.
  void start(std::span<const double> genes, double step, double growth);

  void ask(Brood& brood, const kernel::Moment& moment);
  /// Returns whether the run is worth going on with. It is not once its progress is too slow ever
  /// to reach `rival`, the best fitness of any other.
  bool tell(const Brood& brood, double rival);

  [[nodiscard]] int population() const { return population_; }
  [[nodiscard]] double best() const { return best_; }
  void archive(Archive& archive);

 private:
  void set_rates();
  void adapt();
  bool factorise();
  /// Keeps each gene's spread within what it can use, and returns whether any can still move.
  bool limit_spreads();
  bool is_improving(const Brood& brood, double rival);
  [[nodiscard]] double variance(int j) const { return covariance_[diagonal_ ? 0 : j][j]; }

  const Setting& setting_;
  const Space& space_;
  Temper temper_;
  std::vector<int> genes_;  ///< Those that it moves.
  int size_;
  bool diagonal_;

  int population_ = 0;
  Eigen::VectorXd weights_;  ///< By rank.
  double mass_ = 0;          ///< How many parents the positive weights amount to.
  double step_rate_ = 0;
  double damping_ = 0;
  double path_rate_ = 0;
  double one_rate_ = 0;
  double all_rate_ = 0;

  u64 age_ = 0;
  std::vector<double> origin_;
  double step_ = 0;
  Eigen::VectorXd mean_;
  Eigen::VectorXd scales_;  ///< The unit of each gene.
  Eigen::VectorXd step_path_;
  Eigen::VectorXd shape_path_;
  Rows covariance_;  ///< Its lower triangle, or its diagonal as one row.
  Rows factor_;
  Rows draws_;  ///< A row for each gene, as `steps_` has. Both end with room for the shape's path.
  Rows steps_;
  Rows weighted_;  ///< A row for each step.
  std::vector<int> order_;

  std::vector<double> history_;  ///< The best fitness of the latest generations.
  double best_ = lost;
  double best_median_ = lost;
  u64 improved_at_ = 0;
};

}  // namespace skerry::detail
