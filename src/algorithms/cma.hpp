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

  explicit Cma(const Setting& setting);

  [[nodiscard]] int usual_population() const;
  /// `step` is a share of each gene's range.
  void start(std::span<const double> genes, double step, int population);

  void ask(Brood& brood, const kernel::Moment& moment);
  /// Returns whether the run is worth going on with. It is not once its progress is too slow ever
  /// to reach `rival`, the best fitness of any other.
  bool tell(const Brood& brood, double rival);

  [[nodiscard]] int population() const { return population_; }
  [[nodiscard]] double best() const { return best_; }
  void archive(Archive& archive);

 private:
  using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  void set_rates();
  void adapt();
  bool factorise();
  /// Keeps each gene's spread within what it can use, and returns whether any can still move.
  bool limit_spreads();
  bool is_improving(const Brood& brood, double rival);
  [[nodiscard]] auto draws() const;

  const Setting& setting_;
  const Space& space_;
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
  double step_ = 0;
  Eigen::VectorXd mean_;
  Eigen::VectorXd scales_;  ///< The unit of each gene.
  Eigen::VectorXd step_path_;
  Eigen::VectorXd shape_path_;
  Eigen::MatrixXd covariance_;  ///< Its lower triangle, or its diagonal as a column.
  Eigen::MatrixXd factor_;
  Rows normals_;
  Matrix steps_;
  std::vector<int> order_;

  std::vector<double> history_;  ///< The best fitness of the latest generations.
  double best_ = lost;
  double best_median_ = lost;
  u64 improved_at_ = 0;
};

}  // namespace skerry::detail
