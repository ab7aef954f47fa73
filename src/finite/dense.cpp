#include "finite/dense.hpp"

#include <Eigen/LU>
#include <Eigen/QR>

namespace skerry::finite {
namespace {

using Matrix = Eigen::MatrixXd;

/// A pivot below this share of the greatest counts as zero.
constexpr double negligible = 1e-11;

bool is_regular(const Eigen::PartialPivLU<Matrix>& lu) {
  const auto pivots = lu.matrixLU().diagonal().cwiseAbs();
  return pivots.minCoeff() > negligible * pivots.maxCoeff();
}

Matrix fitted(const std::vector<double>& matrix, const Matrix& right) {
  const Matrix square = Matrix::Map(matrix.data(), right.rows(), right.rows());
  if (const Eigen::PartialPivLU<Matrix> lu(square); is_regular(lu)) {
    return lu.solve(right);
  }
  Eigen::CompleteOrthogonalDecomposition<Matrix> decomposition;
  return decomposition.setThreshold(negligible).compute(square).solve(right);
}

}  // namespace

struct Factors::Lu : Eigen::PartialPivLU<Matrix> {};

Factors::Factors() : lu_(std::make_unique<Lu>()) {}
Factors::~Factors() = default;

int Factors::factor(const std::vector<double>& matrix, int size) {
  lu_->compute(Matrix::Map(matrix.data(), size, size));
  const auto pivots = lu_->matrixLU().diagonal().array();
  if (!pivots.allFinite() || (pivots == 0).any()) {
    return 0;
  }
  return static_cast<int>(lu_->permutationP().determinant()) *
         ((pivots < 0).count() % 2 == 0 ? 1 : -1);
}

void Factors::solve(std::span<double> right) const {
  auto vector = Eigen::VectorXd::Map(right.data(), std::ssize(right));
  vector = lu_->solve(vector).eval();
}

bool invert(std::vector<double>& matrix, int size) {
  auto square = Matrix::Map(matrix.data(), size, size);
  const Matrix identity = Matrix::Identity(size, size);
  square = Matrix(Eigen::PartialPivLU<Matrix>(square).solve(identity));
  return square.allFinite();
}

void pseudo_invert(std::vector<double>& matrix, int size) {
  Matrix::Map(matrix.data(), size, size) = fitted(matrix, Matrix::Identity(size, size));
}

void fit(const std::vector<double>& matrix, std::span<double> right) {
  auto column = Matrix::Map(right.data(), std::ssize(right), 1);
  column = fitted(matrix, column);
}

}  // namespace skerry::finite
