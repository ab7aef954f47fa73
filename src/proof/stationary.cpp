#include "proof/stationary.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "proof/quadratic.hpp"

namespace skerry::proof {

Stationary::Stationary(const Circuit& circuit, const Enclosure& over)
    : circuit_(circuit), over_(over), size_(circuit.box.size()), bars_(circuit.box.kingdoms()) {
  for (int player = 0; player < circuit.box.kingdoms(); ++player) {
    owners_.resize(circuit.box.offsets[player + 1], player);
  }
}

bool Stationary::update(std::vector<Case>& cases) {
  rows_.clear();
  add_rows(over_, cases, rows_);
  const std::size_t cliffs = rows_.size();
  for (std::size_t player = 0; player < bars_.size(); ++player) {
    const Aim& aim = circuit_.whole.aims[player];
    std::vector<Row>& bars = bars_[player];
    bars.clear();
    if (over_[aim.payoff].reals.empty() ||
        !std::ranges::all_of(aim.restrictions, [&](const Restriction& restriction) {
          return add_row(over_, restriction, 0, bars);
        })) {
      return false;
    }
    const std::size_t own = bars.size();
    std::ranges::copy_if(std::span(rows_).first(cliffs), std::back_inserter(bars), [&](Row row) {
      return !row.open || over_.traits(row.step).shape == Shape::broken;
    });
    std::ranges::copy(std::span(bars).first(own), std::back_inserter(rows_));
  }
  return true;
}

bool Stationary::by_signs(std::span<Interval> box) const {
  for (int k = 0; k < size_; ++k) {
    if (!is_real(k) || over_.traits(payoff_of(k)).shape == Shape::broken) {
      continue;
    }
    const Interval slope = over_.slope(payoff_of(k), k);
    if (!slope.holds(0) && is_free(k, slope.lo > 0)) {
      box[k] = meet(box[k], point(slope.lo > 0 ? bounds(k).hi : bounds(k).lo));
      if (box[k].empty()) {
        return false;
      }
    }
  }
  return true;
}

Sides Stationary::bends_of(int k) const {
  Sides bends;
  for (int j = 0; j < size_; ++j) {
    bends[j] = over_.bend(payoff_of(k), k, j);
  }
  return bends;
}

bool Stationary::by_newton(std::span<Interval> box, const Point& centre,
                           const Enclosure& at) const {
  if (!contract(box, centre, over_, at, rows_)) {
    return false;
  }
  std::vector<int> inside;
  for (int k = 0; k < size_; ++k) {
    const int payoff = payoff_of(k);
    if (!is_real(k) ||
        std::max(over_.traits(payoff).shape, at.traits(payoff).shape) != Shape::smooth) {
      continue;
    }
    const Interval band{box[k].lo > bounds(k).lo && is_free(k, false) ? 0 : -unbounded,
                        box[k].hi < bounds(k).hi && is_free(k, true) ? 0 : unbounded};
    if (!contract(box, centre, at.slope(payoff, k), bends_of(k), band)) {
      return false;
    }
    if (band.is_zero()) {
      inside.push_back(k);
    }
  }
  return inside.size() < 2 || precondition(box, centre, at, inside);
}

/// The slopes of the variables `inside` are zero, and so is any sum of them. The inverse of their
/// Jacobian gives sums that each depend on little but one variable (Hansen and Sengupta).
bool Stationary::precondition(std::span<Interval> box, const Point& centre, const Enclosure& at,
                              std::span<const int> inside) const {
  const auto count = static_cast<int>(inside.size());
  std::vector<Sides> bends;
  Eigen::MatrixXd jacobian(count, count);
  for (int i = 0; i < count; ++i) {
    bends.push_back(bends_of(inside[i]));
    for (int j = 0; j < count; ++j) {
      jacobian(i, j) = bends[i][inside[j]].middle();
    }
  }
  const Eigen::MatrixXd inverse = jacobian.inverse();
  for (int i = 0; i < count && inverse.allFinite(); ++i) {
    Interval value;
    Sides slopes;
    for (int j = 0; j < count; ++j) {
      value = value + inverse(i, j) * at.slope(payoff_of(inside[j]), inside[j]);
      for (int k = 0; k < size_; ++k) {
        slopes[k] = slopes[k] + inverse(i, j) * bends[j][k];
      }
    }
    if (!contract(box, centre, value, slopes, {})) {
      return false;
    }
  }
  return true;
}

/// Whether each player has a convex set of strategies here, whatever the others do.
bool Stationary::has_convex_choices() const {
  for (int player = 0; player < std::ssize(bars_); ++player) {
    const int first = circuit_.box.offsets[player];
    const unsigned own = ((1U << circuit_.box.width(player)) - 1) << first;
    for (const Row& row : bars_[player]) {
      const Enclosure::Traits& traits = over_.traits(row.step);
      if (traits.shape != Shape::smooth || (traits.reads & ~own) != 0 ||
          (traits.curved && row.band.lo > -unbounded)) {
        return false;
      }
      Quadratic negated(size_);
      Sides moves;
      for (int k = 0; k < size_ && traits.curved; ++k) {
        for (int j = 0; j < size_; ++j) {
          negated.bend(j, k) = -over_.bend(row.step, j, k);
          moves[k] = negated.bend(j, k).is_zero() ? moves[k] : Interval{-1, 1};
        }
      }
      if (!is_concave(negated, moves)) {
        return false;
      }
    }
  }
  return true;
}

bool Stationary::is_monotone(std::span<const Interval> box) const {
  Sides moves;
  for (int k = 0; k < size_; ++k) {
    moves[k] = box[k].is_point() ? Interval{} : Interval{-1, 1};
    if (!box[k].is_point() && (!is_real(k) || over_.traits(payoff_of(k)).shape != Shape::smooth ||
                               !(over_.bend(payoff_of(k), k, k).hi < 0))) {
      return false;
    }
  }
  if (std::ranges::any_of(rows_, &Row::cliff) || !has_convex_choices()) {
    return false;
  }
  // Any weights for the players will do. The second ones undo their units.
  std::vector<double> weights(bars_.size(), 1);
  for (int attempt = 0; attempt < 2; ++attempt) {
    Quadratic sum(size_);
    for (int k = 0; k < size_; ++k) {
      for (int j = 0; j <= k; ++j) {
        sum.bend(j, k) = weights[owners_[k]] * over_.bend(payoff_of(k), k, j) +
                         weights[owners_[j]] * over_.bend(payoff_of(j), j, k);
      }
    }
    if (is_concave(sum, moves)) {
      return true;
    }
    for (int k = 0; k < size_; ++k) {
      const double range = bounds(k).width();
      const double weight = -1 / (over_.bend(payoff_of(k), k, k).middle() * range * range);
      weights[owners_[k]] = weight > 0 && weight < unbounded ? weight : weights[owners_[k]];
    }
  }
  return false;
}

}  // namespace skerry::proof
