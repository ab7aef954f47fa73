#include "nash/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "nash/local.hpp"

namespace skerry::games {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr int samples = 32;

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
  for (const double moved : seat.raw_score(samples)) {
    if (moved != now.payoff) {
      changes.push_back(std::abs(moved - now.payoff));
    }
  }
  return quantile(std::move(changes), 0.25);
}

/// Roughly the same direction. The way to a deviation may run along the edge of a cliff, where
/// rounding would drop every other step over it.
Vector skewed(const Vector& way) {
  Random random({kernel::make_key(0, 0)}, 0);  // The same verdict for every seed.
  return way.unaryExpr([&](double x) { return x * random.uniform(0.5, 1); });
}

/// The rounding inside a payoff, from second differences over the first few steps of the way to the
/// deviation. A jump spoils only two of them, which the median ignores.
double rounding_noise(Seat& seat, const ConstView& from, const ConstView& to) {
  const Vector way = skewed(to - from);
  const Vector short_step = 1e-11 * from.abs() + 1e-14 * seat.range();
  const double share = std::min(1 / (way.abs() / short_step).maxCoeff(), 1e-3);
  for (int k = 0; k < seat.width(); ++k) {
    for (int i = 0; i < samples; ++i) {
      seat.row(k)[i] = from[k] + i * share * way[k];
    }
  }
  const auto u = seat.raw_score(samples);
  std::vector<double> bends;
  for (int i = 2; i < samples; ++i) {
    bends.push_back(std::abs(u[i] - 2 * u[i - 1] + u[i - 2]));
  }
  return quantile(std::move(bends), 0.5);
}

/// How much the payoff changes with each `step` from `from`, jumps aside.
double change_per_step(Seat& seat, const Vector& from, const Vector& step) {
  constexpr int steps = 8;
  for (int k = 0; k < seat.width(); ++k) {
    for (int i = 0; i < steps; ++i) {
      seat.row(k)[i] = std::clamp(from[k] + i * step[k], seat.lower()[k], seat.upper()[k]);
    }
  }
  const auto u = seat.raw_score(steps);
  std::vector<double> changes;
  for (int i = 1; i < steps; ++i) {
    changes.push_back(std::abs(u[i] - u[i - 1]));
  }
  return quantile(std::move(changes), 0.5);
}

/// Firms that tie a hair from their cost still gain by breaking the tie, but only that hair's
/// worth.
double hair_allowance(Seat& seat, const Reply& now, const Reply& best, const ConstView& size) {
  const Vector way = skewed(best.strategy - now.strategy);
  const double longest = (way != 0 && size > 0).select(way.abs() / size, 0).maxCoeff();
  if (longest == 0) {
    return 0;
  }
  const Vector hair = (size > 0).select(way * last_digits(seat.match) / longest, 0);
  const double there = seat.raw_payoff((now.strategy + hair).max(seat.lower()).min(seat.upper()));
  if (there - now.payoff < (best.payoff - now.payoff) / 2 && !(way.abs() <= hair.abs()).all()) {
    return 0;
  }
  return std::max(change_per_step(seat, now.strategy, hair),
                  change_per_step(seat, now.strategy, -hair));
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
  return hair_allowance(seat, now, best, size) +
         (is_near(near) ? std::min(near.payoff - now.payoff, stake) : 0) +
         std::min(stake, tolerance * magnitude) + 8 * epsilon * magnitude +
         16 * rounding_noise(seat, now.strategy, best.strategy);
}

/// How much each gain changes as the rivals move by `step`, in the middle one of three such steps,
/// which passes over a jump. An indifferent player, as in a bilinear game, has no stake of its own,
/// yet gains from the last digit of a rival's value. Such a gain builds up all along the way to the
/// deviation, so the middle half of the way must show it too. A penalty at either end does not.
Vector rivals_allowance(const Board& board, const Responses& responses, const Vector& step) {
  Match& match = board.match;
  const Vector& from = board.profile();
  const Vector quarter = (responses.moves - from) / 4;
  Board moved(match);
  // For each player: its payoff, its gain, and the gain over the middle half.
  const auto measure = [&](int steps) {
    moved.set(match.clamp(from + steps * step));
    Eigen::ArrayX3d measures(match.players, 3);
    measures.col(0) = moved.payoffs(from);
    measures.col(1) = moved.payoffs(responses.moves) - measures.col(0);
    measures.col(2) = moved.payoffs(responses.moves - quarter) - moved.payoffs(from + quarter);
    return measures;
  };
  std::array<Vector, 3> changes;
  Eigen::ArrayX3d before = measure(0);
  for (int i = 0; i < 3; ++i) {
    const Eigen::ArrayX3d after = measure(i + 1);
    const Eigen::ArrayX3d change = (after - before).isFinite().select((after - before).abs(), 0);
    changes.at(i) =
        change.col(1).min(2 * change.col(2)) + change.col(0) * 16 * epsilon / last_digits(match);
    before = after;
  }
  const auto& [a, b, c] = changes;
  return a.min(b).max(a.max(b).min(c));
}

/// Whether each player's payoff is a parabola along the way to its deviation, and as far beyond.
Eigen::ArrayX<bool> ends_on_smooth_peak(const Board& board, const Responses& responses) {
  const Vector way = responses.moves - board.profile();
  const auto share_at = [&](double times) -> Vector {
    const Vector moves = board.match.clamp(board.profile() + times * way);
    return (board.payoffs(moves) - responses.payoffs) / responses.gains;
  };
  return (share_at(0.5) - 0.75).abs() < 0.05 && share_at(2).abs() < 0.1;
}

/// Beside a pole, the best double is only where the doubles run out. The payoff is then infinite
/// next door, or collapses within a few hundred of them and goes on falling.
bool is_beside_pole(Seat& seat, const Reply& now) {
  constexpr int trials = 7;
  constexpr int at_once = Seat::capacity / trials;
  for (int first = 0; first < seat.width(); first += at_once) {
    const int count = std::min(at_once, seat.width() - first);
    seat.fill(now.strategy, trials * count);
    for (int k = first, i = 0; k < first + count; ++k) {
      const double x = now.strategy[k];
      const double step = 1e-13 * x;
      for (const double value :
           {std::nextafter(x, lost), std::nextafter(x, -lost), std::abs(x) < 1e-100 ? 0 : x,
            x + step, x + 2 * step, x - step, x - 2 * step}) {
        seat.row(k)[i++] =
            seat.discrete(k) ? x : std::clamp(value, seat.lower()[k], seat.upper()[k]);
      }
    }
    const detail::Batch<double> batch = seat.batch(trials * count);
    seat.match.objective.score(batch);
    const auto collapses = [&](const double* u) {
      return u[1] > 0 && u[1] < 0.9 * u[0] && u[0] < 0.1 * now.payoff;
    };
    for (const double* u = batch.fitness; u < batch.fitness + batch.count; u += trials) {
      if (std::count(u, u + 3, -lost) > 0 || collapses(u + 3) || collapses(u + 5)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

Vector stakes_at(const Board& board) {
  const Match& match = board.match;
  const Vector size = board.profile().abs().min(match.range);
  Vector stakes(match.players);
  board.each_player(samples, [&](Seat& seat) {
    const auto strategy = match.part(board.profile(), seat.player());
    // A variable that is all but zero would make the stake so too.
    const Vector own = match.part(size, seat.player());
    const Vector share = own / seat.range();
    stakes[seat.player()] = stake_at(seat, {strategy, seat.raw_payoff(strategy)},
                                     (share > 1e-3 * share.maxCoeff()).select(own, 0));
  });
  return stakes;
}

bool gains_are_negligible(const Board& board, const Responses& responses) {
  const Match& match = board.match;
  if (!responses.gains.isFinite().all()) {
    return false;
  }
  const Vector size = board.profile().abs().min(match.range);
  Vector excess = responses.gains - 8 * epsilon * responses.payoffs.abs();
  board.each_player(4 * samples, [&](Seat& seat) {
    const int player = seat.player();
    const Reply now{match.part(board.profile(), player), responses.payoffs[player]};
    if (!match.frugal && is_beside_pole(seat, now)) {
      excess[player] = -lost;
    } else if (excess[player] > 0 && !match.run.must_halt()) {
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
  const auto allowance = [&](double times) -> Vector {
    const Vector step = times * skewed(size) * last_digits(match);
    return rivals_allowance(board, responses, step).min(rivals_allowance(board, responses, -step));
  };
  const Eigen::ArrayX<bool> excused = excess <= allowance(1);
  if (excused.all()) {
    return true;
  }
  // A smooth peak loses only the square of an error, so it can bear one in the seventh digit.
  const Eigen::ArrayX<bool> smooth = ends_on_smooth_peak(board, responses);
  return (excused || smooth).all() && (excused || excess <= allowance(200)).all();
}

}  // namespace skerry::games
