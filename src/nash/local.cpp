#include "nash/local.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <ranges>

#include "nash/descend.hpp"

namespace skerry::games {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// Tries the lengths `longest`, `longest * ratio` and so on along `direction`, all in one batch.
bool try_steps(Seat& seat, Reply& reply, const Vector& direction, double longest, double ratio,
               int count) {
  for (int k = 0; k < seat.width(); ++k) {
    double step = longest * direction[k];
    for (int i = 0; i < count; ++i, step *= ratio) {
      seat.row(k)[i] = std::clamp(reply.strategy[k] + step, seat.lower()[k], seat.upper()[k]);
    }
  }
  const double before = reply.payoff;
  take_best(seat, count, reply);
  return reply.payoff > before;
}

/// The latest steps and the changes of slope over them, which stand for the curvature.
class Curvature {
 public:
  [[nodiscard]] bool empty() const { return pairs_.empty(); }
  void clear() { pairs_.clear(); }

  void add(Vector step, Vector fall) {
    constexpr std::size_t memory = 12;
    if (const double product = (step * fall).sum(); product > 0 && std::isfinite(product)) {
      pairs_.push_front({std::move(step), std::move(fall), product, 0});
      pairs_.resize(std::min(pairs_.size(), memory));
    }
  }

  /// Nocedal's two loops.
  Vector direction(Vector slope) {
    for (Pair& pair : pairs_) {
      pair.weight = (pair.step * slope).sum() / pair.product;
      slope -= pair.weight * pair.fall;
    }
    slope *= pairs_.front().product / pairs_.front().fall.square().sum();
    for (const Pair& pair : std::views::reverse(pairs_)) {
      slope += (pair.weight - (pair.fall * slope).sum() / pair.product) * pair.step;
    }
    return slope;
  }

 private:
  struct Pair {
    Vector step;
    Vector fall;
    double product;
    double weight;
  };

  std::deque<Pair> pairs_;
};

/// The values that `scan` tries first for one variable.
std::vector<double> probes(double now, double lower, double upper,
                           std::span<const double> landmarks, bool frugal) {
  const int grid = frugal ? 4 : 32;
  const std::ptrdiff_t neighbours = frugal ? 2 : 8;
  std::vector<double> values;
  values.reserve(std::size_t{2} * Seat::capacity);
  const double range = upper - lower;
  for (int i = 0; i < grid; ++i) {
    values.push_back(lower + range * i / grid);
  }
  values.insert(values.end(), {upper, 0});
  if (now != 0 && std::abs(now) < 1e-20 * range) {  // No step from the range is short enough.
    values.insert(values.end(), {now * 1e-16, now / 2, now * 2});
  }
  if (!frugal) {  // Some programs cannot read the numbers next to zero.
    values.insert(values.end(), {std::nextafter(lower, upper), std::nextafter(upper, lower)});
  }
  const auto middle = std::ranges::lower_bound(landmarks, now);
  for (auto mark = middle - std::min(neighbours, middle - landmarks.begin());
       mark != middle + std::min(neighbours, landmarks.end() - middle); ++mark) {
    const double hair = 2 * epsilon * std::max(std::abs(*mark), epsilon * std::min(range, 1.0));
    values.insert(values.end(), {*mark, *mark - hair, *mark + hair});
  }
  // The last, coarse steps are for bounds so generous that they dwarf the game.
  for (int scale = 6; scale < (frugal ? 0 : 1000); scale += scale < 50 ? 4 : scale / 4) {
    const double step = std::ldexp(range, -scale);
    if (now + step == now || step < 1e-30 * std::min(range, 1.0)) {
      break;
    }
    values.insert(values.end(), {now - step, now + step});
  }
  std::erase_if(values, [&](double value) { return value < lower || value > upper; });
  return values;
}

void scan_variable(Seat& seat, Reply& reply, int k, std::span<const double> landmarks) {
  const double lower = seat.lower()[k];
  const double upper = seat.upper()[k];
  const Match& match = seat.match;
  const double now = reply.strategy[k];
  std::vector<double> values;
  // Choices may lie so unevenly that no grid would meet them all.
  const double all = match.values_of(seat.place(k));
  const bool listed = all <= (match.frugal ? 16 : 128) ||
                      (seat.discrete(k) && !match.rules.domains[seat.place(k)].choices.empty());
  for (std::int64_t i = 0; listed && i < static_cast<std::int64_t>(all); ++i) {
    values.push_back(match.nth_value(seat.place(k), i));
  }
  if (!listed) {
    values = probes(now, lower, upper, landmarks, match.frugal);
  }
  if (!listed && seat.discrete(k)) {
    values.insert(values.end(), {now - 1, now + 1});
  }
  try_values(seat, reply, k, values);

  // Each round covers the gaps that the last one left beside its best.
  const int points = match.frugal ? 6 : 32;
  seat.fill(reply.strategy, points);
  double reach = listed ? 0 : (upper - lower) / (match.frugal ? 4 : points);
  const double least_size = 1e-6 * std::min(upper - lower, 1.0);
  while (
      reach >
      (seat.discrete(k) ? 0.5 : epsilon * std::max(std::abs(reply.strategy[k]), least_size) / 2)) {
    const double gap = 2 * reach / points;
    for (int i = 0; i < points; ++i) {
      seat.row(k)[i] = std::clamp(reply.strategy[k] + (i + 0.5) * gap - reach, lower, upper);
    }
    const double before = reply.payoff;
    const auto payoffs = take_best(seat, points, reply);
    // On a smooth peak the payoff is flat to rounding long before the reach runs out.
    const bool flat = std::max(std::abs(payoffs.front() - before),
                               std::abs(payoffs.back() - before)) <= epsilon * std::abs(before);
    const double at = reply.strategy[k];
    const double precision = at == lower || at == upper
                                 ? 1e-4 * (upper - lower)
                                 : (match.rules.noisy ? 1e-4 : 1e-11) * std::abs(at);
    const bool enough = match.frugal && gap < precision;
    reach = flat || enough ? 0 : gap;
  }
}

}  // namespace

std::span<const double> take_best(Seat& seat, int count, Reply& reply) {
  const auto payoffs = seat.score(count);
  const double best = Eigen::Map<const Vector>(payoffs.data(), count).maxCoeff();
  if (best > reply.payoff) {
    const auto number = std::ranges::find(payoffs, best) - payoffs.begin();
    for (int k = 0; k < seat.width(); ++k) {
      reply.strategy[k] = seat.row(k)[number];
    }
    reply.payoff = best;
  }
  return payoffs;
}

void try_values(Seat& seat, Reply& reply, int k, std::span<const double> values) {
  const double lower = seat.lower()[k];
  const double upper = seat.upper()[k];
  for (std::size_t first = 0; first < values.size(); first += Seat::capacity) {
    const auto some =
        values.subspan(first, std::min<std::size_t>(Seat::capacity, values.size() - first));
    seat.fill(reply.strategy, static_cast<int>(some.size()));
    std::ranges::transform(some, seat.row(k),
                           [&](double x) { return std::clamp(x, lower, upper); });
    take_best(seat, static_cast<int>(some.size()), reply);
  }
}

Vector free_slope(Seat& seat, const Vector& strategy) {
  constexpr double steepest = 1e150;
  Vector slope(seat.width());
  seat.slopes(strategy, slope);
  const auto blocked = slope.isNaN() || (slope < 0 && strategy <= seat.lower()) ||
                       (slope > 0 && strategy >= seat.upper());
  return blocked.select(0, (slope * seat.range()).min(steepest).max(-steepest));
}

std::vector<double> landmarks_of(const Match& match, const Vector& profile) {
  constexpr double always_scanned = 8;
  constexpr double max_work = 1e5;
  const double width = static_cast<double>(profile.size()) / match.players;
  if (width > always_scanned && match.players * width * width > max_work) {
    return {};
  }
  std::vector<double> values(profile.begin(), profile.end());
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

void climb(Seat& seat, Reply& reply) {
  if (!seat.limits().empty()) {
    descend(seat, reply);
    return;
  }
  // Slopes and steps are in units of each variable's range.
  Curvature curvature;
  Vector slope = free_slope(seat, reply.strategy);
  const int max_steps = seat.match.frugal ? 4 + 2 * seat.width() : 50 + 10 * seat.width();
  for (int steps = 0; steps < max_steps && (slope != 0).any() && !seat.match.run.must_halt();
       ++steps) {
    const Vector from = reply.strategy;
    bool moved = false;
    if (!curvature.empty()) {
      const Vector direction = (slope == 0).select(0, curvature.direction(slope));
      if ((direction * slope).sum() <= 4 * epsilon * std::abs(reply.payoff) ||
          (direction.abs() * seat.range() <= 64 * epsilon * from.abs()).all()) {
        return;  // What is left to gain is rounding.
      }
      moved =
          direction.isFinite().all() && try_steps(seat, reply, direction * seat.range(), 4, 0.5, 8);
    }
    if (!moved) {
      curvature.clear();
      if (!try_steps(seat, reply, slope / slope.abs().maxCoeff() * seat.range(), 1, 0.25, 24)) {
        return;
      }
    }
    const Vector next = free_slope(seat, reply.strategy);
    curvature.add((reply.strategy - from) / seat.range(), (next == 0).select(0, slope - next));
    slope = next;
  }
}

void scan(Seat& seat, Reply& reply, std::span<const double> landmarks) {
  for (int k = 0; k < seat.width() && (k < 8 || !seat.match.run.must_halt()); ++k) {
    scan_variable(seat, reply, k, landmarks);
  }
}

Reply best_extreme(Seat& seat, const Vector& profile) {
  const Match& match = seat.match;
  const auto set = [&](int i, const auto& strategy) {
    for (int k = 0; k < seat.width(); ++k) {
      seat.row(k)[i] = std::clamp<double>(strategy(k), seat.lower()[k], seat.upper()[k]);
    }
  };
  Reply best{match.part(profile, seat.player())};
  // Every corner, or for many variables the two far ones and some between.
  constexpr int all_up_to = 6;
  const int corners = 1 << std::min(seat.width(), all_up_to);
  for (int corner = 0; corner < corners; ++corner) {
    set(corner, [&](int k) {
      return (corner >> k % all_up_to & 1) != 0 ? seat.upper()[k] : seat.lower()[k];
    });
  }
  take_best(seat, corners, best);

  int count = 0;
  set(count++, [](int /*k*/) { return 0.0; });
  for (int rival = std::max(0, seat.player() - 3);
       rival < std::min(match.players, seat.player() + 4); ++rival) {
    if (rival != seat.player() && match.box.width(rival) == seat.width()) {
      set(count++, match.part(profile, rival));
    }
  }
  take_best(seat, count, best);
  return best;
}

void for_each_strategy(Seat& seat, const std::function<void(int count)>& f) {
  const Match& match = seat.match;
  const auto all = static_cast<std::int64_t>(match.strategies_of(seat.player()));
  for (std::int64_t first = 0; first < all; first += Seat::capacity) {
    const auto count = static_cast<int>(std::min<std::int64_t>(Seat::capacity, all - first));
    std::int64_t stride = 1;
    for (int k = 0; k < seat.width(); ++k) {
      const auto values = static_cast<std::int64_t>(match.values_of(seat.place(k)));
      for (int i = 0; i < count; ++i) {
        seat.row(k)[i] = match.nth_value(seat.place(k), (first + i) / stride % values);
      }
      stride *= values;
    }
    f(count);
  }
}

Reply try_all(Seat& seat, const ConstView& start) {
  Reply reply{start, seat.payoff(start)};
  for_each_strategy(seat, [&](int count) { take_best(seat, count, reply); });
  return reply;
}

Reply polish(Seat& seat, const ConstView& start, std::span<const double> landmarks) {
  if (seat.match.strategies_of(seat.player()) <= (seat.match.frugal ? 64 : polish_evaluations)) {
    return try_all(seat, start);
  }
  Reply reply{start, seat.payoff(start)};
  if (reply.payoff == lost && !seat.limits().empty()) {
    descend(seat, reply);
  }
  if (!landmarks.empty()) {
    scan(seat, reply, landmarks);
  }
  if (seat.width() > 1 || landmarks.empty()) {
    climb(seat, reply);
  }
  return reply;
}

Reply reply_to(Seat& seat, const Vector& profile, std::span<const Vector> hints,
               std::span<const double> landmarks) {
  Reply start{seat.match.part(profile, seat.player())};
  hints = hints.last(std::min<std::size_t>(hints.size(), Seat::capacity - 1));
  if (!hints.empty()) {
    const int count = static_cast<int>(hints.size()) + 1;
    seat.fill(start.strategy, count);
    for (int i = 1; i < count; ++i) {
      for (int k = 0; k < seat.width(); ++k) {
        seat.row(k)[i] = seat.match.part(hints[i - 1], seat.player())[k];
      }
    }
    take_best(seat, count, start);
  }
  return polish(seat, start.strategy, landmarks);
}

}  // namespace skerry::games
