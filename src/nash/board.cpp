#include "nash/board.hpp"

#include <algorithm>
#include <cmath>

#include "engine/require.hpp"

namespace skerry::games {
namespace {

Vector as_vector(const std::vector<double>& values) {
  return Eigen::Map<const Vector>(values.data(), static_cast<Eigen::Index>(values.size()));
}

}  // namespace

Match::Match(const Game& game, const NashOptions& the_options)
    : options(the_options),
      box(game.box()),
      objective(game.objective()),
      players(game.players()),
      lower(as_vector(box.lowers)),
      upper(as_vector(box.uppers)),
      range((upper > lower).select(upper - lower, 1)),
      run(options.threads, options.stop),
      max_evaluations_(options.stop.evaluations) {
  detail::require_within("tolerance", options.tolerance, 0, 1);
}

void Match::checkpoint(std::uint64_t planned) const {
  if (const auto reason = run.halted()) {
    throw Halt{*reason};
  }
  if (max_evaluations_ && evaluations + planned > *max_evaluations_) {
    out_of_evaluations = true;
    throw Halt{StopReason::evaluations};
  }
}

void Match::lift_limits() {
  max_evaluations_.reset();
  run.lift_time_limit();
}

void Match::choose_device(double core_seconds) {
  device = detail::choose_device(options.device, objective.gpu_code(), core_seconds, run);
}

void Match::report(std::string_view stage, std::uint64_t pending_evaluations) const {
  if (options.progress) {
    options.progress({stage, evaluations + pending_evaluations, run.seconds(), latest_regret});
  }
}

Vector Match::random_profile(Random& random) const {
  return clamp(lower + (upper - lower).unaryExpr([&](double x) { return x * random.uniform(); }));
}

void Seat::sit(int player, const double* profile, const double* context) {
  scene_ = {{player, 0}, profile, context};
  if (rows_held_ < width()) {
    rows_held_ = width();
    rows_ = {static_cast<std::size_t>(rows_held_ + 1) * capacity, 0};
  }
}

void Seat::fill(const ConstView& strategy, int count) const {
  for (int k = 0; k < width(); ++k) {
    // Whole vectors, as stale values in spare lanes could send the maths library down a slow path.
    std::fill_n(row(k), kernel::round_up(count, 8), strategy[k]);
  }
}

std::span<const double> Seat::score(int count) {
  match.objective.score({scene_, rows_.data(), capacity, count, row(width())});
  evaluations_ += count;
  const auto scored = std::span(row(width()), count);
  std::ranges::replace_if(scored, [](double payoff) { return !std::isfinite(payoff); }, lost);
  return scored;
}

double Seat::payoff(const ConstView& strategy) {
  fill(strategy, 1);
  return score(1).front();
}

void Seat::slopes(const ConstView& strategy, Eigen::Ref<Vector> out) {
  if (match.objective.has_slopes()) {
    match.objective.slopes(scene_, strategy.data(), out.data());
    ++evaluations_;
    return;
  }
  // The slope of a parabola through three points, which shift inwards at a bound.
  constexpr int points = 3;
  constexpr int at_once = capacity / points;
  const Vector step = 6e-6 * (strategy.abs() + 1e-2 * range()).min(upper() - lower());
  const Vector middle = strategy.max(lower() + step).min(upper() - step);
  for (int first = 0; first < width(); first += at_once) {
    const int count = std::min(at_once, width() - first);
    fill(strategy, points * count);
    for (int k = first, i = 0; k < first + count; ++k) {
      for (const double side : {-1, 0, 1}) {
        row(k)[i++] = std::clamp(middle[k] + side * step[k], lower()[k], upper()[k]);
      }
    }
    const double* u = score(points * count).data();
    for (int k = first; k < first + count; ++k, u += points) {
      const double off = (strategy[k] - middle[k]) / step[k];
      out[k] = step[k] > 0 ? ((u[2] - u[0]) / 2 + off * (u[2] - 2 * u[1] + u[0])) / step[k] : 0;
    }
  }
}

void Board::set(const Vector& profile) {
  profile_ = profile;
  match.objective.prepare_all(profile_.data(), context_.data(), match.run);
}

void Board::each_player(double evaluations, const std::function<void(Seat&)>& f) const {
  constexpr double nanoseconds_to_sit = 100;
  match.run.parallel(match.players,
                     nanoseconds_to_sit + evaluations * match.objective.nanoseconds(),
                     [&](std::size_t begin, std::size_t end, int /*worker*/) {
                       Seat seat(match);
                       for (std::size_t player = begin; player < end; ++player) {
                         seat.sit(static_cast<int>(player), profile_.data(), context_.data());
                         f(seat);
                       }
                     });
}

// A lone evaluation fills one lane, and costs about as much as this many do in a batch.
constexpr double lone = 24;

Vector Board::payoffs(const Vector& moves) const {
  Vector out(match.players);
  each_player(lone, [&](Seat& seat) {
    out[seat.player()] = seat.payoff(match.part(moves, seat.player()));
  });
  return out;
}

Vector Board::slopes(const Vector& moves) const {
  Vector out(moves.size());
  each_player(lone, [&](Seat& seat) {
    seat.slopes(match.part(moves, seat.player()), match.part(out, seat.player()));
  });
  return out;
}

}  // namespace skerry::games
