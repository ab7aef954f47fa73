// A walk over the vertices of {x >= 0 : Mx <= b}, in floating point. It keeps only the inverse of
// the k x k part of M that the vertex uses, so a pivot costs k(k + rows) and not rows x columns.
#pragma once

#include <span>
#include <vector>

#include "finite/effort.hpp"

namespace skerry::finite {

/// Variables are numbered first, and then the slacks of the rows.
class Polytope {
 public:
  struct Shape {
    int rows = 0;
    int columns = 0;
    std::vector<double> matrix{};  ///< By columns, with every entry from 1 to 2.
    std::vector<double> bounds{};  ///< Each is a little over 1.
    double nudge = 0;

    /// Breaks ties as the lexicographic rule does, in a way that rounding cannot upset. Each
    /// `attempt` moves the bounds by another order of size.
    void perturb(int attempt, Effort& effort);
  };

  explicit Polytope(const Shape& shape) : shape_(shape) {}

  /// Goes to the origin.
  void reset();
  /// The same with other bounds, which slide to the true ones in one unit of time.
  void reset(const std::vector<double>& bounds);

  /// Raises a variable or slack from zero, and gives the one that falls to zero. That is -1 if
  /// rounding has spoilt the walk.
  int pivot(int entering);

  /// Exchanges what is at zero for something else that is, without moving. False if it cannot be.
  bool swap(int entering, int leaving);

  /// What falls to zero as the bounds slide, if anything does within `time`, which then becomes
  /// when.
  [[nodiscard]] int obstacle(double& time) const;
  void slide(double time);
  /// Turns time round.
  void reverse();
  /// Whether what entered last falls as the bounds slide.
  [[nodiscard]] bool entered_falling() const { return entered_fall_ > 0; }

  /// Works the vertex out afresh. False if that cannot be done.
  bool refresh();

  /// The variables that may be above zero, and as many rows that are tight.
  [[nodiscard]] const std::vector<int>& basic() const { return basic_; }
  [[nodiscard]] const std::vector<int>& tight() const { return tight_; }
  /// How fast what has just entered falls as the slack of each tight row rises.
  [[nodiscard]] std::span<const double> last_row() const { return row_; }
  /// The same for the sum of the variables.
  [[nodiscard]] std::vector<double> prices() const;
  /// The vertex with the perturbation taken out, scaled to a sum of 1.
  [[nodiscard]] std::vector<double> mixture() const;

  /// Since the last reset.
  [[nodiscard]] double operations() const { return operations_; }

 private:
  [[nodiscard]] double entry(int row, int column) const {
    return shape_.matrix[static_cast<std::size_t>(column) * shape_.rows + row];
  }
  /// Of a slack among the tight rows, or past them for a variable.
  [[nodiscard]] std::size_t place_of(int entering) const;
  double* inverse_row(std::size_t i) { return &inverse_[i * stride_]; }
  bool find_rates(int entering);
  void move(int entering, int row, int value, double step);
  void exchange(int entering, int leaving_row, std::size_t leaving_place);
  void solve(std::span<const double> bounds, std::vector<double>& values,
             std::vector<double>& slacks) const;

  const Shape& shape_;
  std::vector<int> basic_;
  std::vector<int> tight_;
  std::vector<double> inverse_;  ///< A row for each of `basic_` and a column for each of `tight_`.
  std::size_t stride_ = 0;
  std::vector<double> bounds_;
  std::vector<double> values_;
  std::vector<double> slacks_;
  std::vector<double> value_rates_;
  std::vector<double> slack_rates_;
  // How fast each of those falls with time. Empty where the bounds stand still.
  std::vector<double> bound_falls_;
  std::vector<double> value_falls_;
  std::vector<double> slack_falls_;
  double entered_fall_ = 0;
  std::vector<double> row_;
  std::vector<double> gathered_;
  std::size_t stale_ = 0;  ///< Pivots since the last refresh.
  double operations_ = 0;
};

}  // namespace skerry::finite
