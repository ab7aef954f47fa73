#include "nash/prices.hpp"

#include <algorithm>
#include <cmath>

#include "nash/limits.hpp"

namespace skerry::games {
namespace {

/// The share of its size within which a variable is at a bound or on a limit.
constexpr double touching = 1e-7;

Vector finite(const Vector& slopes) { return slopes.isFinite().select(slopes, 0); }

}  // namespace

Fit fit_prices(const Vector& slopes, std::vector<Tangent> tangents, const ConstView& point,
               const ConstView& lower, const ConstView& upper, const Vector& sizes, int shared) {
  Fit fit;
  double length = 1;
  for (int j = 0; Tangent & tangent : tangents) {
    const bool binds = tangent.equality || tangent.amount >= -touching * tangent.reach(sizes);
    fit.binds = fit.binds || (binds && j < shared);
    tangent.amount = 0;
    tangent.slopes *= binds ? 1 : 0;
    length += static_cast<double>(tangent.slopes.size());
    ++j;
  }
  const Vector open = Vector::Constant(point.size(), -lost);
  const Vector scale = (sizes > 0).select(sizes / sizes.maxCoeff(), 1);
  const Room room{(point - lower > touching * sizes).select(-open, 0),
                  (upper - point > touching * sizes).select(open, 0), scale};
  const Vector push = finite(slopes);
  Projection left = project(tangents, push, room, std::clamp(1e7 / length, 100.0, 1e4));
  fit.balanced = (left.step / scale).abs().maxCoeff() <= 1e-5 * (push * scale).abs().maxCoeff();
  fit.prices = std::move(left.prices);
  return fit;
}

Fit fit_prices(const Board& board) {
  const Match& match = board.match;
  const Vector& profile = board.profile();
  return fit_prices(board.slopes(profile), board.tangents(), profile, match.lower, match.upper,
                    sizes_of(match, profile), match.rules.shared);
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
