// A vertex of {x >= 0 : Mx <= b}, in integers. Pivots divide exactly by the determinant, and the
// lexicographic rule breaks ties.
#pragma once

#include <functional>

#include "finite/exact.hpp"

namespace skerry::finite {

/// Variables are numbered first, and then the slacks of the rows.
class Dictionary {
 public:
  /// The origin. Each row has positive coefficients as its numerators, and its bound below them.
  Dictionary(const std::vector<Fractions>& rows, std::span<const int> columns, Effort& effort);

  /// Raises a variable or slack from zero, and gives the one that falls to zero.
  int pivot(int entering);

  /// Keeps to the face on which these rows are tight. False if there is none.
  bool tighten(std::span<const int> rows);

  /// Calls `visit` at each vertex once, by Avis and Fukuda's reverse search. False if the effort
  /// ran out first.
  bool each_vertex(const std::function<void(const Dictionary&)>& visit);

  /// In proportion.
  [[nodiscard]] std::vector<Integer> values() const;
  [[nodiscard]] std::vector<int> support() const;
  [[nodiscard]] std::vector<int> tight_rows() const;

 private:
  /// Row i says that `determinant_` times `basic_[i]`, plus its entries times `nonbasic_`, is its
  /// last entry. One more row is for an objective.
  Integer& at(int row, int column) { return entries_[row * width_ + column]; }
  [[nodiscard]] const Integer& at(int row, int column) const {
    return entries_[row * width_ + column];
  }
  [[nodiscard]] int rows() const { return static_cast<int>(basic_.size()); }
  [[nodiscard]] int columns() const { return static_cast<int>(nonbasic_.size()); }
  [[nodiscard]] std::vector<bool> positive() const;

  [[nodiscard]] bool sooner(int a, int b, int column) const;
  [[nodiscard]] int leaving_row(int column) const;
  [[nodiscard]] bool leads_back(int row, int column) const;
  /// Becomes `from`, which may be itself, after a pivot.
  void exchange(const Dictionary& from, int row, int column);

  Effort* effort_;
  int variables_;
  std::size_t width_;
  std::vector<Integer> entries_;
  Integer determinant_ = 1;
  std::vector<int> basic_;
  std::vector<int> nonbasic_;
  std::vector<int> order_;  ///< In which ties are broken.
};

}  // namespace skerry::finite
