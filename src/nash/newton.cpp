// A primal-dual interior-point method for the first-order conditions. Staying inside the box keeps
// it off the singularities that payoffs have at their bounds, and finds which of a thousand firms
// are priced out in a few steps. The Jacobian is never formed: GMRES multiplies by it through
// differences of slopes, so a step's cost grows only as the game does.
#include "nash/newton.hpp"

#include <algorithm>
#include <cmath>

#include "nash/least_squares.hpp"

namespace skerry::games {
namespace {

constexpr int max_steps = 100;
constexpr int max_slow_steps = 8;
/// Below this the merit may be all rounding, while a variable near its bound has some way to go.
constexpr double rounding_merit = 1e-13;

/// How far slopes can be trusted. Lengths are shares of a variable's size or range.
struct Precision {
  double step;        ///< For a difference of slopes,
  double least_step;  ///< and for one at zero.
  double exact;       ///< An error that needs no more work.
  double passable;    ///< One that will do if no more helps.
  double touching;    ///< The distance from a bound that counts as none.
};

constexpr Precision of_formulas{1e-6, 1e-9, 2e-15, 1e-7, 1e-9};
constexpr Precision of_differences{1e-5, 1e-7, 1e-11, 1e-7, 1e-9};
constexpr Precision of_samples{1e-2, 1e-4, 1e-5, 1e-3, 1e-4};

Precision precision_of(const Match& match) {
  if (match.objective.has_slopes()) {
    return of_formulas;
  }
  return match.rules.noisy ? of_samples : of_differences;
}

/// Distances are in units of each variable's range.
struct Iterate {
  Vector profile;
  Vector force;         ///< Minus the slope, scaled so that it is about a distance too.
  Vector below, above;  ///< To the bounds. They are kept apart from the profile, which rounds them.
  Vector floor, ceiling;  ///< How hard each bound pushes back.

  [[nodiscard]] double gap() const { return (below * floor + above * ceiling).mean() / 2; }
  [[nodiscard]] double merit() const {
    return std::sqrt((force - floor + ceiling).square().sum() + (below * floor).square().sum() +
                     (above * ceiling).square().sum());
  }
};

class Newton {
 public:
  Newton(Match& match, Field& field)
      : match_(match),
        field_(field),
        movable_((field.upper > field.lower).cast<double>()),
        exact_(match.objective.has_slopes()),
        precision_(precision_of(match)) {}

  std::optional<Vector> solve(const Vector& start) {
    Iterate now = begin(start);
    if (!now.force.isFinite().all()) {
      return std::nullopt;
    }
    double centring = 0.1;
    for (int steps = 0, slow = 0;
         steps < (match_.frugal ? 25 : max_steps) && slow < max_slow_steps && !is_exact(now);
         ++steps) {
      match_.checkpoint();
      const double merit = now.merit();
      const double error = errors(now).maxCoeff();
      const double length = advance(now, centring * now.gap());
      const double progress =
          merit > rounding_merit ? now.merit() / merit : errors(now).maxCoeff() / error;
      if (length == 0 || (merit <= rounding_merit && progress > 0.8)) {
        break;
      }
      slow = progress > 0.9 ? slow + 1 : 0;
      centring = length > 0.9 ? std::clamp(progress * progress, 1e-6, 0.1) : 0.3;
    }
    if (!(errors(now) < precision_.passable).all()) {
      return std::nullopt;
    }
    const auto touches = [&](const Vector& distance, const Vector& push) {
      return distance < precision_.touching && distance * diagonal_ < 1e-3 * push;
    };
    return touches(now.below, now.floor)
        .select(field_.lower, touches(now.above, now.ceiling).select(field_.upper, now.profile));
  }

 private:
  /// About how far each variable is from its player's nearest optimum.
  [[nodiscard]] Vector errors(const Iterate& at) const {
    return (at.force / diagonal_).max(-at.above).min(at.below).abs();
  }

  [[nodiscard]] bool is_exact(const Iterate& at) const {
    const Vector size = at.profile.abs() / field_.range + 1e-9;
    return (errors(at) <= precision_.exact * size.max(size.mean()).min(1e3 * size)).all();
  }

  [[nodiscard]] Vector force_of(const Vector& slopes) const {
    return (movable_ > 0).select(slopes * scale_, 0);
  }
  /// A step from where slopes are undefined has NaN in it, which no payoff must see.
  Vector force_at(const Vector& profile) {
    return profile.isNaN().any() ? profile : force_of(field_.slopes(profile));
  }

  /// The longest multiple of `direction` over which a difference of slopes is still a derivative.
  [[nodiscard]] double difference_step(const Vector& profile, const Vector& direction) const {
    const Vector size = (profile.abs() / field_.range).min(1);
    const Vector step = precision_.step * size + precision_.least_step;
    return 1 / (direction.abs() / step).maxCoeff();
  }

  [[nodiscard]] Vector moved(const Vector& profile, const Vector& step) const {
    const Vector there = profile + step * field_.range;
    return there.isNaN().select(there, there.max(field_.lower).min(field_.upper));
  }

  /// Scales each row of the Jacobian to about 1, and estimates its diagonal, from two probes.
  void find_scales(const Vector& profile) {
    Random random = match_.fresh_random();
    scale_ = -field_.range;
    const Vector force = force_at(profile);
    const Vector together =
        (profile - field_.lower < field_.upper - profile).select(movable_, -movable_);
    const Vector apart = together.unaryExpr([&](double x) { return x * random.uniform(0.2, 1); });
    const auto rate = [&](const Vector& direction, bool alone) -> Vector {
      const double step = 10 * difference_step(profile, together);
      const Vector there = moved(profile, step * direction);
      return ((alone ? force_of(field_.slopes_alone(there)) : force_at(there)) - force).abs() /
             step;
    };
    const Vector own = rate(together, true);
    // A slope that never changes only pushes its variable to a bound, and may have any scale.
    Vector row = own.max(rate(together, false)).max(rate(apart, false)).max(1e-3 * force.abs());
    row = (row > 0 && row.isFinite()).select(row, 1);
    scale_ /= row;
    diagonal_ = (own > 1e-7 * row && own.isFinite()).select(own / row, Vector::Ones(row.size()));
  }

  /// Moves inside by as much as the start is wrong, so that a good start stays in its basin.
  Iterate begin(const Vector& start) {
    Iterate at;
    const auto place = [&](const Vector& below, const Vector& above) {
      at.below = (movable_ > 0).select((start - field_.lower) / field_.range, 0.5);
      at.above = (movable_ > 0).select((field_.upper - start) / field_.range, 0.5);
      const Vector shift = (below - at.below).max(0) - (above - at.above).max(0);
      at.below += shift;
      at.above -= shift;
      at.profile = moved(start, shift);
    };
    const Vector hair = Vector::Constant(start.size(), 1e-9);
    place(hair, hair);
    find_scales(at.profile);
    at.force = force_at(at.profile);
    if (!at.force.isFinite().all()) {
      at.floor = at.ceiling = at.force;
      return at;
    }
    const double gap =
        std::max((at.force.max(-at.above).min(at.below) * at.force).abs().mean(), 1e-40);
    const auto margin = [&](const Vector& push) -> Vector {
      return (gap / push.max(std::sqrt(gap))).min(0.25);
    };
    const Vector before = at.profile;
    place(margin(at.force), margin(-at.force));
    if ((at.profile != before).any()) {
      at.force = force_at(at.profile);
    }
    at.floor = gap / at.below;
    at.ceiling = gap / at.above;
    return at;
  }

  /// Whatever part of a small `step` would cross a bound is taken backwards, and subtracted.
  Vector change_of_force(const Iterate& at, const Vector& step) {
    const auto crosses = step > at.above || step < -at.below;
    if (!crosses.any()) {
      return force_at(moved(at.profile, step)) - at.force;
    }
    const Vector ahead = force_at(moved(at.profile, crosses.select(0, step)));
    return ahead - force_at(moved(at.profile, crosses.select(-step, 0)));
  }

  Vector newton_step(const Iterate& at, double gap) {
    const Vector barrier = at.floor / at.below + at.ceiling / at.above;
    const Vector target = gap / at.below - gap / at.above - at.force;
    const double enough =
        std::max((exact_ ? 1e-4 : 1e-3) * at.merit(), 1e-15 * target.matrix().norm());
    const auto size = static_cast<double>(target.size());
    const auto most = static_cast<int>(std::min({size, 400.0, std::max(30.0, 4e6 / size)}));
    LeastSquares fit(target);
    double before = -lost;
    for (int i = 0; i < most; ++i) {
      match_.checkpoint();
      const double left = fit.left.matrix().norm();
      if (!(left > enough)) {
        break;
      }
      // What is left makes the steadiest basis, unless it has hardly changed (Jiránek and
      // Rozložník's adaptive simpler GMRES, 2010).
      const Vector direction =
          (left < 0.9 * before ? fit.left : fit.last_image()) / (diagonal_ + barrier);
      before = left;
      const double step = difference_step(at.profile, direction);
      if (!std::isfinite(step) ||
          !fit.add(direction, change_of_force(at, step * direction) / step + barrier * direction,
                   1e-10)) {
        break;
      }
    }
    return fit.solution;
  }

  /// One step towards the point of the central path at `gap`. Returns its length, 0 if none helps.
  double advance(Iterate& now, double gap) {
    const Vector step = newton_step(now, gap);
    if (!step.isFinite().all() || !now.force.isFinite().all()) {
      return 0;
    }
    const Vector floor_step = (gap - now.floor * step) / now.below - now.floor;
    const Vector ceiling_step = (gap + now.ceiling * step) / now.above - now.ceiling;
    const double fastest =
        std::max({(-step / now.below).maxCoeff(), (step / now.above).maxCoeff(),
                  (-floor_step / now.floor).maxCoeff(), (-ceiling_step / now.ceiling).maxCoeff()});
    const double merit = now.merit();
    const double approach = 1 - std::clamp(merit, 1e-8, 1e-2);
    double length = fastest > approach ? approach / fastest : 1;
    for (int tries = 0; tries < 12; ++tries, length /= 3) {
      Iterate next{moved(now.profile, length * step), {},
                   now.below + length * step,         now.above - length * step,
                   now.floor + length * floor_step,   now.ceiling + length * ceiling_step};
      next.force = force_at(next.profile);
      if (next.merit() < (1 - 1e-4 * length) * merit ||
          (next.merit() <= rounding_merit && errors(next).maxCoeff() < errors(now).maxCoeff())) {
        now = std::move(next);
        return length;
      }
      if (merit <= rounding_merit) {
        break;
      }
    }
    return 0;
  }

  Match& match_;
  Field& field_;
  Vector movable_;  ///< 1 or 0.
  bool exact_;
  Precision precision_;
  Vector scale_;
  Vector diagonal_;
};

}  // namespace

std::optional<Vector> find_rest(Match& match, Field& field, const Vector& start) {
  return Newton(match, field).solve(start);
}

}  // namespace skerry::games
