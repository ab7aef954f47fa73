#include "nash/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace skerry::games {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr int samples = 32;

/// A variable at zero has no size of its own, so its range lends it a little.
Vector reach_of(const Match& match, const Vector& profile) {
  return 0.1 * profile.abs().min(match.range) + 1e-6 * match.range;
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

double own_stake(Seat& seat, const ConstView& strategy, const ConstView& reach, double payoff) {
  seat.fill(strategy, samples);
  for (int i = 0; i < samples; ++i) {
    const int k = i * seat.width() / samples;
    const double step = (i % 2 == 0 ? 1 : -1) * (1 - 0.5 * i / samples) * reach[k];
    seat.row(k)[i] = std::clamp(strategy[k] + step, seat.lower()[k], seat.upper()[k]);
  }
  std::vector<double> changes;
  for (const double moved : seat.score(samples)) {
    if (moved != payoff) {
      changes.push_back(std::abs(moved - payoff));
    }
  }
  return quantile(std::move(changes), 0.25);
}

/// The rounding inside a payoff, from second differences along a very short line, after Moré and
/// Wild, "Estimating computational noise" (2011). A jump spoils only two, which the median ignores.
double rounding_noise(Seat& seat, const ConstView& strategy, const ConstView& reach) {
  for (int k = 0; k < seat.width(); ++k) {
    const bool up = strategy[k] - seat.lower()[k] < seat.upper()[k] - strategy[k];
    for (int i = 0; i < samples; ++i) {
      const double value = strategy[k] + (up ? 1e-8 : -1e-8) * reach[k] * i;
      seat.row(k)[i] = std::clamp(value, seat.lower()[k], seat.upper()[k]);
    }
  }
  const auto u = seat.score(samples);
  std::vector<double> bends;
  for (int i = 2; i < samples; ++i) {
    bends.push_back(std::abs(u[i] - 2 * u[i - 1] + u[i - 2]));
  }
  return quantile(std::move(bends), 0.5);
}

/// How much each gain changes when the rivals move. A player who is indifferent, as in a bilinear
/// game, has nothing at stake in its own moves, yet gains from the last bit of a rival's value.
Vector rivals_stake(const Board& board, const Responses& responses, const Vector& reach) {
  constexpr int trials = 4;
  Match& match = board.match;
  Random random({kernel::make_key(0, 0)}, 0);  // The same verdict for every seed.
  std::vector<std::vector<double>> changes(match.players);
  Board moved(match);
  for (int trial = 0; trial < trials; ++trial) {
    const Vector inward = (board.profile() - match.lower < reach).select(reach, -reach);
    moved.set(match.clamp(board.profile() + inward.unaryExpr([&](double step) {
      return step * random.uniform(0.25, 1);
    })));
    const Vector gains = moved.payoffs(responses.moves) - moved.payoffs(board.profile());
    for (int player = 0; player < match.players; ++player) {
      changes[player].push_back(std::abs(gains[player] - responses.gains[player]));
    }
  }
  return Vector::NullaryExpr(match.players,
                             [&](Eigen::Index p) { return quantile(changes[p], 0); });
}

}  // namespace

bool gains_are_negligible(const Board& board, const Responses& responses) {
  const Match& match = board.match;
  const Vector& gains = responses.gains;
  if (!gains.isFinite().all()) {
    return false;
  }
  const Vector reach = reach_of(match, board.profile());
  const double tolerance = match.options.tolerance;
  Vector allowed = 8 * epsilon * responses.payoffs.abs();
  board.each_player(2 * samples, [&](Seat& seat) {
    const int player = seat.player();
    if (gains[player] > allowed[player]) {
      const auto strategy = match.part(board.profile(), player);
      const auto near = match.part(reach, player);
      const double stake = own_stake(seat, strategy, near, responses.payoffs[player]);
      // Noise of the stake's own size is no rounding, but a rugged payoff.
      const double noise = std::min(16 * rounding_noise(seat, strategy, near), 1e-3 * stake);
      allowed[player] += tolerance * stake + noise;
    }
  });
  return (gains <= allowed).all() ||
         (gains <= allowed + tolerance * rivals_stake(board, responses, reach)).all();
}

}  // namespace skerry::games
