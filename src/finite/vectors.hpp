// The inner loops of pivoting and of expected payoffs. Every instruction set gives the same bits.
#pragma once

#include <cstddef>
#include <span>

namespace skerry::finite {

/// Rows of numbers that start `stride` apart.
struct Rows {
  const double* first;
  std::size_t stride;
  const int* chosen = nullptr;  ///< Which of them, if not the first few.
};

/// Adds to `sum` each row times its weight. A weight of zero costs nothing.
void add_rows(std::span<double> sum, Rows rows, std::span<const double> weights);

/// The dot product of each row with `vector`.
void dot_rows(std::span<double> products, const double* rows, std::size_t stride,
              std::span<const double> vector);

/// Takes `column[i] * row` from each row i.
void subtract_outer(double* rows, std::size_t stride, std::span<const double> column,
                    std::span<const double> row);

/// Takes `step * rates` from `values`, and leaves none below `least`.
void descend(std::span<double> values, const double* rates, double step, double least);

}  // namespace skerry::finite
