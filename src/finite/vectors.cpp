#include "finite/vectors.hpp"

#include <array>
#include <cstring>

#if defined(__x86_64__)
#define SKERRY_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define SKERRY_VECTORISED
#endif

namespace skerry::finite {

SKERRY_VECTORISED void add_rows(std::span<double> sum, Rows rows, std::span<const double> weights) {
  double* __restrict const out = sum.data();
  std::array<const double*, 4> row{};
  std::array<double, 4> weight{};
  std::size_t held = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (weights[k] == 0) {
      continue;
    }
    row[held] = rows.first + (rows.chosen != nullptr ? rows.chosen[k] : k) * rows.stride;
    weight[held] = weights[k];
    if (++held == row.size()) {
      for (std::size_t i = 0; i < sum.size(); ++i) {
        out[i] += (weight[0] * row[0][i] + weight[1] * row[1][i]) +
                  (weight[2] * row[2][i] + weight[3] * row[3][i]);
      }
      held = 0;
    }
  }
  for (std::size_t k = 0; k < held; ++k) {
    for (std::size_t i = 0; i < sum.size(); ++i) {
      out[i] += weight[k] * row[k][i];
    }
  }
}

SKERRY_VECTORISED void dot_rows(std::span<double> products, const double* rows, std::size_t stride,
                                std::span<const double> vector) {
  using Four [[gnu::vector_size(32)]] = double;
  for (double& product : products) {
    Four even{};
    Four odd{};
    std::size_t i = 0;
    for (Four a, b; i + 8 <= vector.size(); i += 8) {
      std::memcpy(&a, rows + i, sizeof a);
      std::memcpy(&b, &vector[i], sizeof b);
      even += a * b;
      std::memcpy(&a, rows + i + 4, sizeof a);
      std::memcpy(&b, &vector[i + 4], sizeof b);
      odd += a * b;
    }
    even += odd;
    double sum = (even[0] + even[1]) + (even[2] + even[3]);
    for (; i < vector.size(); ++i) {
      sum += rows[i] * vector[i];
    }
    product = sum;
    rows += stride;
  }
}

SKERRY_VECTORISED void subtract_outer(double* rows, std::size_t stride,
                                      std::span<const double> column, std::span<const double> row) {
  for (const double factor : column) {
    double* __restrict const out = rows;
    for (std::size_t i = 0; i < row.size(); ++i) {
      out[i] -= factor * row[i];
    }
    rows += stride;
  }
}

SKERRY_VECTORISED void descend(std::span<double> values, const double* rates, double step,
                               double least) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = values[i] - step * rates[i];
    values[i] = value > least ? value : least;
  }
}

}  // namespace skerry::finite
