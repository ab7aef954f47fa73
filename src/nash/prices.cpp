#include "nash/prices.hpp"

#include <algorithm>
#include <cmath>

namespace skerry::games {
namespace {

/// The share of its size within which a variable is at a bound, on a limit or on a kink.
constexpr double touching = 1e-7;
constexpr double agreeing = 1e-5;  ///< The share by which prices that are one may differ.

Vector finite(const Vector& slopes) { return slopes.isFinite().select(slopes, 0); }

void flatten_slack(std::vector<Tangent>& tangents, const Vector& point) {
  for (Tangent& tangent : tangents) {
    tangent.slopes *=
        tangent.equality || tangent.amount >= -touching * tangent.reach(point) ? 1 : 0;
    tangent.amount = 0;
  }
}

/// The sum over tangents of `weights` times `f(slopes)`.
template <class F>
Vector gather(std::span<const Tangent> tangents, const Vector& weights, Eigen::Index size, F f) {
  Vector sum = Vector::Zero(size);
  for (Eigen::Index j = 0; const Tangent& tangent : tangents) {
    sum.segment(tangent.first, tangent.slopes.size()) += weights[j++] * f(tangent.slopes);
  }
  return sum;
}

/// How much each slope changes from a hair below the profile to a hair above it.
Vector slope_gaps(const Board& board, double hair) {
  Random random({kernel::make_key(0, 0)}, 0);  // Uneven steps also cross a kink along a diagonal.
  const Vector& at = board.profile();
  const Vector step =
      hair * at.abs().unaryExpr([&](double x) { return x * random.uniform(0.5, 1); });
  return (board.slopes(board.match.clamp(at + step)) - board.slopes(board.match.clamp(at - step)))
      .abs();
}

/// Limits that say the same share their price in any way, and then the order of fitting shows.
bool are_unique(Stance stance, const Vector& prices) {
  std::ranges::reverse(stance.tangents);
  const Vector others = stance.fit().prices.reverse();
  const auto pull = [&](const Vector& by) {
    return Vector::NullaryExpr(by.size(), [&](Eigen::Index j) {
      return std::abs(by[j]) * stance.tangents[by.size() - 1 - j].reach(stance.point);
    });
  };
  const Vector differences = others - prices;
  return pull(differences).maxCoeff() <= 100 * agreeing * pull(prices).maxCoeff();
}

}  // namespace

Stance::Stance(Seat& seat, const Vector& strategy)
    : point(strategy),
      lower(seat.lower()),
      upper(seat.upper()),
      slopes(seat.width()),
      tangents(seat.tangents(strategy)) {
  seat.slopes(strategy, slopes);
  flatten_slack(tangents, point);
}

Stance::Stance(const Board& board)
    : point(board.profile()),
      lower(board.match.lower),
      upper(board.match.upper),
      slopes(board.slopes(point)),
      tangents(board.tangents()) {
  flatten_slack(tangents, point);
}

Projection Stance::fit() const {
  double length = 1;
  for (const Tangent& tangent : tangents) {
    length += static_cast<double>(tangent.slopes.size());
  }
  // Each variable weighs the same in the limits, whatever its units.
  const Vector steepness = gather(
      tangents, Vector::Ones(std::ssize(tangents)), point.size(),
      [](const Vector& a) { return Vector(a.abs() / std::max(a.abs().maxCoeff(), 1e-300)); });
  const Vector scale = (steepness > 0).select(1 / steepness.max(1e-100), 1);
  const Vector open = Vector::Constant(point.size(), -lost);
  const Vector hair = touching * point.abs();
  const Room room{(point - lower > hair).select(-open, 0), (upper - point > hair).select(open, 0),
                  scale};
  Projection fitted = project(tangents, finite(slopes), room, std::clamp(1e7 / length, 100.0, 1e4));
  fitted.step /= scale.square();
  return fitted;
}

Appraisal appraise(const Board& board) {
  Stance stance(board);
  const Eigen::Index size = stance.point.size();
  const auto bound_by = [&](std::span<const Tangent> tangents) {
    const auto touched = [](const Vector& a) { return Vector((a != 0).cast<double>()); };
    return Eigen::ArrayX<bool>(gather(tangents, Vector::Ones(std::ssize(tangents)), size, touched) >
                               0);
  };
  const auto bound = bound_by(stance.tangents);
  const auto sharing = bound_by(std::span(stance.tangents).first(board.match.rules.shared));

  // A smooth slope's gap grows with the step, and a kink's does not. A variable on a kink accepts a
  // range of prices, so the others set them.
  const double hair = board.match.objective.has_slopes() ? touching : 1e-4;
  const Vector gaps = slope_gaps(board, hair);
  const Eigen::ArrayX<bool> kinked =
      bound && (!(gaps + stance.slopes).isFinite() ||
                (gaps > slope_gaps(board, 10 * hair) / 3 && gaps > agreeing * stance.slopes.abs()));
  stance.lower = kinked.select(stance.point, stance.lower);
  stance.upper = kinked.select(stance.point, stance.upper);
  const Vector free = (stance.point > stance.lower && stance.point < stance.upper).cast<double>();
  const Vector stuck = kinked.cast<double>();
  const bool hidden = std::ranges::any_of(stance.tangents, [&](const Tangent& tangent) {
    return tangent.reach(stuck) > 0 && tangent.reach(free) == 0;
  });

  const auto [left, prices] = stance.fit();
  const Vector charged = gather(stance.tangents, prices, size, std::identity());
  const Vector off = kinked.select(stance.slopes - charged, left).abs();
  const Eigen::ArrayX<bool> balanced = off <= agreeing * stance.slopes.abs() + gaps || !bound;
  Appraisal appraisal;
  if (!sharing.any() || balanced.all() || !hidden) {
    appraisal.variational = !sharing.any() || balanced.all();
  }
  if (balanced.all() && !hidden && are_unique(std::move(stance), prices)) {
    appraisal.prices = prices;
  }
  return appraisal;
}

Vector price_scales(const Board& board) {
  // Slopes may happen to vanish at the profile, so they are also taken a little way off.
  Match& match = board.match;
  Random random = match.fresh_random();
  Board aside(match);
  aside.set(match.clamp(0.9 * board.profile() + 0.1 * match.random_profile(random)));
  const Vector weight = match.range / match.range.maxCoeff();
  const Vector pull = weight * (finite(board.slopes(board.profile())).abs() +
                                finite(aside.slopes(aside.profile())).abs());
  const std::vector<Tangent> here = board.tangents();
  const std::vector<Tangent> there = aside.tangents();
  return Vector::NullaryExpr(std::ssize(here), [&](Eigen::Index j) {
    const Tangent both{here[j].first, here[j].slopes.abs() + there[j].slopes.abs()};
    const Vector resists = both.slopes * weight.segment(both.first, both.slopes.size());
    const double scale = Tangent{both.first, resists}.reach(pull) / resists.square().sum();
    return scale > 0 && std::isfinite(scale) ? scale : 1;
  });
}

}  // namespace skerry::games
