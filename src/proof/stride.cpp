#include "proof/stride.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "algorithms/qp.hpp"

namespace skerry::proof {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Derivatives by the variables that can move, in units of their sides.
struct Scaled {
  const Enclosure& at;
  std::span<const Interval> box;
  std::vector<int> free;

  [[nodiscard]] int size() const { return static_cast<int>(free.size()); }
  [[nodiscard]] double unit(int i) const { return box[free[i]].width(); }
  [[nodiscard]] bool has_slopes(int step) const {
    return at.traits(step).shape != Shape::broken &&
           std::ranges::all_of(free, [&](int k) { return at.slope(step, k).bounded(); });
  }
  [[nodiscard]] VectorXd slopes(int step) const {
    VectorXd out(size());
    for (int i = 0; i < size(); ++i) {
      out[i] = at.slope(step, free[i]).middle() * unit(i);
    }
    return out;
  }
  void add_bends(int step, double weight, MatrixXd& sum) const {
    for (int i = 0; i < size() && weight != 0 && at.traits(step).shape == Shape::smooth; ++i) {
      for (int j = 0; j < size(); ++j) {
        sum(i, j) += weight * at.bend(step, free[i], free[j]).middle() * unit(i) * unit(j);
      }
    }
  }
};

/// The factor of `bends`, shifted as far as it takes to be safely positive definite.
Eigen::LLT<MatrixXd> convex(MatrixXd bends) {
  bends.diagonal().array() += 1e-6;
  Eigen::LLT<MatrixXd> factor(bends);
  for (double shift = 1e-3; factor.info() != Eigen::Success;) {
    bends.diagonal().array() += shift;
    factor.compute(bends);
    shift *= 4;
  }
  return factor;
}

struct Edge {
  int row;
  double sign;  ///< 1 for an upper end.
  double excess;
};

std::vector<Edge> edges_of(const Scaled& scaled, std::span<const Row> rows, const Point& centre) {
  std::vector<Edge> edges;
  for (int r = 0; r < std::ssize(rows); ++r) {
    const Row& row = rows[r];
    if (!scaled.has_slopes(row.step)) {
      continue;
    }
    const Interval value = scaled.at[row.step].reals;
    double margin = value.width();
    for (const int k : scaled.free) {
      margin += scaled.at.slope(row.step, k).magnitude() * 8 * epsilon *
                (std::abs(centre[k]) + scaled.box[k].width());
    }
    margin = row.cliff ? std::min(margin, row.band.width() / 2) : 0;
    if (row.band.hi < unbounded) {
      edges.push_back({r, 1, value.middle() - row.band.hi + margin});
    }
    if (row.band.lo > -unbounded) {
      edges.push_back({r, -1, row.band.lo - value.middle() + margin});
    }
  }
  return edges;
}

}  // namespace

std::optional<Stride> stride(const Enclosure& at, int payoff, std::span<const Row> rows,
                             std::span<const Interval> box, const Point& centre,
                             std::span<const double> multipliers) {
  Scaled scaled{at, box, {}};
  for (int k = 0; k < std::ssize(box); ++k) {
    if (!box[k].is_point()) {
      scaled.free.push_back(k);
    }
  }
  const int size = scaled.size();
  if (size == 0 || !scaled.has_slopes(payoff)) {
    return std::nullopt;
  }
  const VectorXd slopes = scaled.slopes(payoff);
  MatrixXd bends = MatrixXd::Zero(size, size);
  scaled.add_bends(payoff, -1, bends);
  for (std::size_t r = 0; r < multipliers.size(); ++r) {
    scaled.add_bends(rows[r].step, multipliers[r], bends);
  }
  double scale = std::max(slopes.cwiseAbs().maxCoeff(), bends.cwiseAbs().maxCoeff());
  if (!slopes.allFinite() || !bends.allFinite()) {
    return std::nullopt;
  }
  scale = scale > minute ? scale : 1;
  // With hardly any bend the free step is far off, and coming back from there loses digits.
  if (bends.cwiseAbs().maxCoeff() < 0.1 * scale) {
    bends.diagonal().array() += 0.1 * scale;
  }
  const Eigen::LLT<MatrixXd> factor = convex(bends / scale);

  const std::vector<Edge> edges = edges_of(scaled, rows, centre);
  const auto count = static_cast<int>(edges.size());
  detail::QuadraticProgramme programme{
      [&](const VectorXd& x) -> VectorXd { return factor.solve(x); },
      -slopes / scale,
      MatrixXd(count, size),
      VectorXd(count),
      0,
      VectorXd(size),
      VectorXd(size)};
  for (int e = 0; e < count; ++e) {
    programme.a.row(e) = edges[e].sign * scaled.slopes(rows[edges[e].row].step);
    programme.c[e] = edges[e].excess;
  }
  for (int i = 0; i < size; ++i) {
    const int k = scaled.free[i];
    programme.lower[i] = (box[k].lo - centre[k]) / scaled.unit(i);
    programme.upper[i] = (box[k].hi - centre[k]) / scaled.unit(i);
  }
  const detail::QuadraticSolution solution = detail::solve(programme);
  if (!solution.d.allFinite() || !(scale * solution.multipliers).allFinite()) {
    return std::nullopt;
  }

  Stride out{centre, slopes.dot(solution.d), std::vector<double>(rows.size())};
  for (int i = 0; i < size; ++i) {
    out.to[scaled.free[i]] += solution.d[i] * scaled.unit(i);
  }
  for (int k = 0; k < std::ssize(box); ++k) {
    out.to[k] = box[k].nearest(out.to[k]);
  }
  for (int e = 0; e < count; ++e) {
    out.multipliers[edges[e].row] += edges[e].sign * scale * solution.multipliers[e];
  }
  return out;
}

}  // namespace skerry::proof
