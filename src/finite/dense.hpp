// Square systems, stored by columns. Eigen is slow to compile, so it stays behind this header.
#pragma once

#include <memory>
#include <span>
#include <vector>

namespace skerry::finite {

class Factors {
 public:
  Factors();
  ~Factors();
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;

  /// Gives the sign of the determinant: 0 if the matrix is singular or not finite.
  int factor(const std::vector<double>& matrix, int size);
  void solve(std::span<double> right) const;

 private:
  struct Lu;
  std::unique_ptr<Lu> lu_;
};

/// In place. False if the result is not finite.
bool invert(std::vector<double>& matrix, int size);

/// In place: the inverse, or where the matrix is nearly singular, the pseudo-inverse.
void pseudo_invert(std::vector<double>& matrix, int size);

/// In place: the solution, or where the matrix is nearly singular, the shortest of the best fits.
void fit(const std::vector<double>& matrix, std::span<double> right);

}  // namespace skerry::finite
