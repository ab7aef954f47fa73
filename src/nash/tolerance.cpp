#include "nash/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "nash/local.hpp"

namespace skerry::games {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr int samples = 32;

/// How large each variable is. One near zero borrows a little size from the others.
Vector sizes_of(const Match& match, const Vector& profile) {
  const Vector own = profile.abs().min(match.range);
  return own + 0.1 * (match.range * (own / match.range).maxCoeff()).min(own.maxCoeff());
}

/// The value a `share` of the way up, among those that are finite. A low one ignores cliffs.
double quantile(std::vector<double> values, double share) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) {
    return 0;
  }
  const auto at = values.begin() + static_cast<int>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, at);
  return *at;
}

/// How much the payoff changes when one variable moves by up to a tenth of its size.
double stake_at(Seat& seat, const Reply& now, const ConstView& size) {
  seat.fill(now.strategy, samples);
  for (int i = 0; i < samples; ++i) {
    const int k = i * seat.width() / samples;
    const double step = (i % 2 == 0 ? 0.1 : -0.1) * (1 - 0.5 * i / samples) * size[k];
    seat.row(k)[i] = std::clamp(now.strategy[k] + step, seat.lower()[k], seat.upper()[k]);
  }
  std::vector<double> changes;
  for (const double moved : seat.score(samples)) {
    if (moved != now.payoff) {
      changes.push_back(std::abs(moved - now.payoff));
    }
  }
  return quantile(std::move(changes), 0.25);
}

/// The rounding inside a payoff, from second differences over the first few steps of the way to the
/// deviation. A jump spoils only two of them, which the median ignores.
double rounding_noise(Seat& seat, const ConstView& from, const ConstView& to) {
  const Vector way = to - from;
  const Vector short_step = 1e-11 * from.abs() + 1e-14 * seat.range();
  const double share = std::min(1 / (way.abs() / short_step).maxCoeff(), 1e-3);
  for (int k = 0; k < seat.width(); ++k) {
    for (int i = 0; i < samples; ++i) {
      seat.row(k)[i] = from[k] + i * share * way[k];
    }
  }
  const auto u = seat.score(samples);
  std::vector<double> bends;
  for (int i = 2; i < samples; ++i) {
    bends.push_back(std::abs(u[i] - 2 * u[i - 1] + u[i - 2]));
  }
  return quantile(std::move(bends), 0.5);
}

/// The gain that a player's own surroundings excuse.
double own_allowance(Seat& seat, const Reply& now, const Reply& best, const ConstView& size) {
  const double tolerance = seat.match.options.tolerance;
  const double stake = tolerance * stake_at(seat, now, size);
  const double magnitude = std::max(std::abs(now.payoff), std::abs(best.payoff));
  const auto is_near = [&](const Reply& other) {
    return ((other.strategy - now.strategy).abs() <= std::sqrt(tolerance) * size).all();
  };
  // Where another peak is as high, the best deviation may be there, and the near one nearly as
  // good.
  Reply near = best;
  if (!is_near(near)) {
    near = now;
    climb(seat, near);
  }
  return (is_near(near) ? std::min(near.payoff - now.payoff, stake) : 0) +
         std::min(stake, tolerance * magnitude) + 8 * epsilon * magnitude +
         16 * rounding_noise(seat, now.strategy, best.strategy);
}

/// How much each gain changes as the rivals move by `step`, in the middle one of three such steps,
/// which passes over a jump. An indifferent player, as in a bilinear game, has no stake of its own,
/// yet gains from the last digit of a rival's value.
Vector rivals_allowance(const Board& board, const Responses& responses, const Vector& step,
                        double step_in_roundings) {
  Match& match = board.match;
  Board moved(match);
  Vector payoffs = responses.payoffs;
  Vector gains = responses.gains;
  std::array<Vector, 3> changes;
  for (int i = 0; i < 3; ++i) {
    moved.set(match.clamp(board.profile() + (i + 1) * step));
    const Vector next_payoffs = moved.payoffs(board.profile());
    const Vector next_gains = moved.payoffs(responses.moves) - next_payoffs;
    const Vector change =
        (next_gains - gains).abs() + (next_payoffs - payoffs).abs() * 16 / step_in_roundings;
    changes.at(i) = change.isFinite().select(change, 0);
    payoffs = next_payoffs;
    gains = next_gains;
  }
  const auto& [a, b, c] = changes;
  return a.min(b).max(a.max(b).min(c));
}

}  // namespace

bool gains_are_negligible(const Board& board, const Responses& responses) {
  const Match& match = board.match;
  if (!responses.gains.isFinite().all()) {
    return false;
  }
  const Vector size = sizes_of(match, board.profile());
  Vector excess = responses.gains - 8 * epsilon * responses.payoffs.abs();
  board.each_player(4 * samples, [&](Seat& seat) {
    if (const int player = seat.player(); excess[player] > 0 && !match.run.must_halt()) {
      const Reply now{match.part(board.profile(), player), responses.payoffs[player]};
      const Reply best{match.part(responses.moves, player), responses.best[player]};
      excess[player] =
          responses.gains[player] - own_allowance(seat, now, best, match.part(size, player));
    }
  });
  match.checkpoint();
  if ((excess <= 0).all()) {
    return true;
  }

  // Both ways, as one of them may run into a penalty.
  Random random({kernel::make_key(0, 0)}, 0);  // The same verdict for every seed.
  const double share = std::max(match.options.tolerance / 10, 16 * epsilon);
  const Vector step = size.unaryExpr([&](double x) { return x * share * random.uniform(0.5, 1); });
  return (excess <= rivals_allowance(board, responses, step, share / epsilon)).all() &&
         (excess <= rivals_allowance(board, responses, -step, share / epsilon)).all();
}

}  // namespace skerry::games
