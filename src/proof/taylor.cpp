// Where a row holds, its distance e from an end lies in a known range. So for any multiplier m and
// weight w, the payoff is at most payoff - m*e - w*e^2 plus the most that m*e + w*e^2 is there. The
// multiplier cancels the slope against an active row. The square makes a payoff concave that is so
// only along the row, as a product is under a budget.
#include "proof/taylor.hpp"

#include <algorithm>
#include <cmath>

namespace skerry::proof {
namespace {

/// The values of a row's step where the row holds, and the end that the multiplier pushes on.
struct Reach {
  Reach(const Expansion& e, const Row& row, double multiplier)
      : values(meet(row.band, e.over[row.step].reals)),
        end(multiplier > 0 ? values.hi : values.lo) {}

  Interval values;
  double end;
};

bool is_usable(const Expansion& e, const Row& row, Shape worst) {
  const Interval values = meet(row.band, e.over[row.step].reals);
  return e.over.traits(row.step).shape <= worst && e.at.traits(row.step).shape <= worst &&
         !values.empty() && values.bounded();
}

}  // namespace

double Taylor::rise(const Expansion& e, std::span<const double> multipliers, double enough) {
  const Shape shape = std::max(e.over.traits(e.payoff).shape, e.at.traits(e.payoff).shape);
  if (shape == Shape::broken) {
    return unbounded;
  }
  for (std::size_t k = 0; k < e.box.size(); ++k) {
    moves_[k] = e.box[k] - e.centre[k];
  }
  double bound = shape == Shape::smooth ? second_order(e, multipliers, 0, enough) : unbounded;
  if (bound > enough) {
    bound = std::min(bound, first_order(e, multipliers));
  }
  if (bound > enough && shape == Shape::smooth && !multipliers.empty() && e.box.size() > 1) {
    const double spare = std::max(std::abs(enough) / 8, minute);
    bound = std::min(bound, second_order(e, multipliers, spare, enough));
  }
  return bound;
}

double Taylor::first_order(const Expansion& e, std::span<const double> multipliers) {
  const auto width = static_cast<int>(e.box.size());
  Interval sum;
  Sides slopes;
  for (int k = 0; k < width; ++k) {
    slopes[k] = e.over.slope(e.payoff, k);
  }
  for (std::size_t r = 0; r < multipliers.size(); ++r) {
    const Row& row = e.rows[r];
    if (multipliers[r] != 0 && is_usable(e, row, Shape::kinked)) {
      sum = sum - multipliers[r] * (e.at[row.step].reals - Reach(e, row, multipliers[r]).end);
      for (int k = 0; k < width; ++k) {
        slopes[k] = slopes[k] - multipliers[r] * e.over.slope(row.step, k);
      }
    }
  }
  for (int k = 0; k < width; ++k) {
    sum = sum + slopes[k] * moves_[k];
  }
  return sum.hi;
}

void Taylor::add_row(const Expansion& e, const Row& row, double multiplier, double weight) {
  Quadratic& q = quadratic_;
  const Reach reach(e, row, multiplier);
  const auto term = [&](Interval distance) {
    return multiplier * distance + weight * square(distance);
  };
  const auto rate = [&](Interval value) { return multiplier + 2 * (weight * (value - reach.end)); };
  const Interval here = e.at[row.step].reals;
  q.value =
      q.value - term(here - reach.end) +
      hull(term(point(reach.values.lo) - reach.end), term(point(reach.values.hi) - reach.end));
  const Interval rate_here = rate(here);
  const Interval rate_anywhere = rate(e.over[row.step].reals);
  for (int k = 0; k < q.width; ++k) {
    q.slopes[k] = q.slopes[k] - rate_here * e.at.slope(row.step, k);
    const Interval slope = e.over.slope(row.step, k);
    for (int j = 0; j <= k; ++j) {
      q.bend(j, k) = q.bend(j, k) - rate_anywhere * e.over.bend(row.step, j, k);
      if (weight != 0) {
        const Interval product = j == k ? square(slope) : slope * e.over.slope(row.step, j);
        q.bend(j, k) = q.bend(j, k) - 2 * (weight * product);
      }
    }
  }
}

double Taylor::second_order(const Expansion& e, std::span<const double> multipliers, double spare,
                            double enough) {
  Quadratic& q = quadratic_;
  q.width = static_cast<int>(e.box.size());
  q.bends.resize(triangle(q.width, 0));
  q.value = {};
  double bend = 0;
  for (int k = 0; k < q.width; ++k) {
    q.slopes[k] = e.at.slope(e.payoff, k);
    for (int j = 0; j <= k; ++j) {
      q.bend(j, k) = e.over.bend(e.payoff, j, k);
      bend += q.bend(j, k).magnitude() * e.box[j].width() * e.box[k].width();
    }
  }
  for (std::size_t r = 0; r < multipliers.size(); ++r) {
    const Row& row = e.rows[r];
    if (!is_usable(e, row, Shape::smooth)) {
      continue;
    }
    double weight = 0;
    if (spare > 0) {
      const double room = Reach(e, row, multipliers[r]).values.width();
      const double span = e.over[row.step].reals.width();
      weight = std::min(16 * q.width * bend / (span * span),
                        ((1 - 1e-9) * std::abs(multipliers[r]) + spare / room) / room);
      weight = weight >= 0 && weight < unbounded ? weight : 0;
    }
    if (multipliers[r] != 0 || weight != 0) {
      add_row(e, row, multipliers[r], weight);
    }
  }
  return summit(q, moves_, enough);
}

}  // namespace skerry::proof
