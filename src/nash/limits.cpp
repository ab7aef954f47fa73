#include "nash/limits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "nash/evolve_profiles.hpp"

namespace skerry::games {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// Minus the sum by which all limits are broken.
class Violation final : public detail::Objective {
 public:
  explicit Violation(Match& match) : match_(match) {}

  void score(const detail::Batch<double>& batch) const override {
    Seat seat(match_);
    std::vector<double> context(match_.objective.context_size());
    for (int i = 0; i < batch.count; ++i) {
      const Vector profile = profile_of(match_, batch, i, match_.box.size());
      double sum = 0;
      for (int player = 0; player < match_.players; ++player) {
        const auto limits = match_.rules.limits_of(player);
        const int first = player == 0 ? 0 : match_.rules.shared;
        if (first == std::ssize(limits)) {
          continue;
        }
        match_.objective.prepare(player, profile.data(), context.data());
        seat.sit(player, profile.data(), context.data(), true);
        seat.fill(match_.part(profile, player), 1);
        seat.measure(1);
        for (int j = first; j < std::ssize(limits); ++j) {
          const double amount = *seat.amount_row(j);
          sum += limits[j].equality ? std::abs(amount) : std::max(amount, 0.0);
        }
      }
      batch.fitness[i] = -sum;
    }
    match_.evaluations += batch.count;
  }

 private:
  Match& match_;
};

}  // namespace

/// Hildreth's method: each price in turn moves to where its tangent is met. It costs only as much
/// as the tangents are long, which matters where a thousand players have limits of their own.
Projection project(std::span<const Tangent> tangents, const Vector& push, const Room& room,
                   double max_sweeps) {
  const Vector weight = room.scale.square();
  Vector free = weight * push;
  Vector prices = Vector::Zero(std::ssize(tangents));
  const auto part = [](auto& all, const Tangent& tangent) {
    return all.segment(tangent.first, tangent.slopes.size());
  };
  bool settled = false;
  for (int sweep = 0; !settled && sweep < max_sweeps; ++sweep) {
    settled = true;
    for (Eigen::Index j = 0; const Tangent& t : tangents) {
      double& price = prices[j++];
      const auto step = part(free, t).max(part(room.below, t)).min(part(room.above, t));
      const double excess = t.amount + (t.slopes * step).sum();
      const double noise = 4 * epsilon * (std::abs(t.amount) + t.reach(free));
      if (!(std::abs(excess) > noise) || (excess < 0 && price == 0 && !t.equality)) {
        continue;
      }
      // A variable that this would only press harder against its bound takes no part.
      const auto stuck = (excess * t.slopes > 0 && part(free, t) <= part(room.below, t)) ||
                         (excess * t.slopes < 0 && part(free, t) >= part(room.above, t));
      const double stiffness = stuck.select(0, t.slopes.square() * part(weight, t)).sum();
      const double rise = t.equality ? excess / stiffness : std::max(excess / stiffness, -price);
      if (std::isfinite(rise) && price + rise != price) {
        price += rise;
        part(free, t) -= rise * t.slopes * part(weight, t);
        settled = false;
      }
    }
  }
  return {free.max(room.below).min(room.above), prices};
}

Vector restore(Vector point, const ConstView& lower, const ConstView& upper,
               const std::function<std::vector<Tangent>(const Vector&)>& tangents_at) {
  constexpr int max_steps = 60;
  constexpr int max_nudges = 8;
  constexpr double max_sweeps = 300;
  const Vector scale = (upper - lower) / std::max((upper - lower).maxCoeff(), 1e-300);
  for (int steps = 0, nudges = 0; steps < max_steps && nudges < max_nudges; ++steps) {
    std::vector<Tangent> tangents = tangents_at(point);
    bool met = true;
    bool nearly = true;
    bool slight = true;
    for (Tangent& tangent : tangents) {
      const double rounding = epsilon * tangent.reach(point);
      met = met && tangent.excess() <= (tangent.equality ? 2 * rounding : 0);
      nearly = nearly && tangent.excess() <= 64 * rounding;
      slight = slight && tangent.excess() <= 1e-6 * tangent.reach(point);
      // Aiming at the very edge may round to the wrong side for ever.
      tangent.amount += tangent.equality || nudges == 0 ? 0 : std::ldexp(rounding, nudges - 1);
    }
    if (met) {
      break;
    }
    // A small slip is first mended without leaving any bound, as an optimum often lies on one.
    const auto held = (point == lower || point == upper) &&
                      Vector::Constant(point.size(), slight && steps < 4 ? 1 : 0) > 0;
    const Room room{held.select(0, lower - point), held.select(0, upper - point), scale};
    const Vector next =
        (point + project(tangents, 0 * point, room, max_sweeps).step).max(lower).min(upper);
    if (!next.isFinite().all() || (!slight && (next == point).all())) {
      break;
    }
    nudges += nearly ? 1 : 0;
    point = next;
  }
  return point;
}

std::vector<std::pair<int, std::optional<int>>> sources_of(const Match& match) {
  std::vector<std::pair<int, std::optional<int>>> sources;
  for (int player = 0; player < match.players; ++player) {
    const auto limits = match.rules.limits_of(player);
    for (int j = player == 0 ? 0 : match.rules.shared; j < std::ssize(limits); ++j) {
      sources.emplace_back(limits[j].source,
                           j < match.rules.shared ? std::nullopt : std::optional(player));
    }
  }
  return sources;
}

std::vector<Breach> breaches(const Board& board) {
  const Match& match = board.match;
  if (match.rules.limits.empty()) {
    return {};
  }
  const auto sources = sources_of(match);
  std::vector<Breach> found;
  for (std::size_t j = 0; const Tangent& tangent : board.tangents()) {
    if (!(tangent.excess() <= last_digits(match) * tangent.reach(board.profile()))) {
      found.push_back({sources[j].first, sources[j].second, tangent.excess()});
    }
    ++j;
  }
  return found;
}

Vector made_lawful(Match& match, const Vector& profile) {
  if (match.rules.limits.empty()) {
    return match.clamp(profile);
  }
  Board board(match);
  return restore(match.clamp(profile), match.lower, match.upper, [&](const Vector& at) {
    board.set(at);
    return board.tangents();
  });
}

Vector least_unlawful(Match& match, const Vector& start) {
  const int size = std::min(match.box.size(), 100);
  const Options options{
      .population = match.frugal ? 8 : 32,
      .stop = {
          .generations = match.rules.costly ? 20 : 100 + 30 * size, .target = 0.0, .stall = 100}};
  return made_lawful(
      match, evolve_profiles(match, Violation(match), start, options, "meeting the constraints"));
}

bool limits_couple_players(Match& match) {
  constexpr int trials = 4;
  if (match.rules.limits.empty() || match.rules.shared > 0) {
    return match.rules.shared > 0;
  }
  Random random = match.fresh_random();
  const Vector moves = match.random_profile(random);
  Board board(match);
  std::vector<std::vector<double>> first(match.players);
  std::atomic<bool> coupled = false;
  for (int trial = 0; trial < trials && !coupled; ++trial) {
    const Vector& corner = trial == 0 ? match.lower : match.upper;
    board.set(trial < 2 ? corner : match.random_profile(random));
    board.each_player(1, [&](Seat& seat) {
      seat.fill(match.part(moves, seat.player()), 1);
      seat.measure(1);
      for (int j = 0; j < std::ssize(seat.limits()); ++j) {
        const double amount = std::fmin(*seat.amount_row(j), -lost);
        if (trial == 0) {
          first[seat.player()].push_back(amount);
        } else if (first[seat.player()][j] != amount) {
          coupled = true;
        }
      }
    });
  }
  return coupled;
}

}  // namespace skerry::games
