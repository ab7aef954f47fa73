// A search over whole profiles, in which fitness is minus the regret.
#include <algorithm>
#include <cmath>

#include "nash/evolve_profiles.hpp"
#include "nash/local.hpp"
#include "nash/methods.hpp"

namespace skerry::games {
namespace {

/// For each player, the spread of its payoff over random profiles. Gains are compared in these.
Vector spreads(Match& match) {
  constexpr int samples = 33;
  Random random = match.fresh_random();
  Board board(match);
  std::vector<std::vector<double>> payoffs(match.players);
  for (int sample = 0; sample < samples; ++sample) {
    board.set(match.random_profile(random));
    const Vector now = board.payoffs(board.profile());
    for (int player = 0; player < match.players; ++player) {
      if (now[player] != lost) {
        payoffs[player].push_back(now[player]);
      }
    }
  }
  return Vector::NullaryExpr(match.players, [&](Eigen::Index player) {
    std::vector<double>& values = payoffs[player];
    std::ranges::sort(values);
    for (const std::size_t trimmed : {values.size() / 4, std::size_t{0}}) {
      if (!values.empty() && values[values.size() - 1 - trimmed] > values[trimmed]) {
        return values[values.size() - 1 - trimmed] - values[trimmed];
      }
    }
    return 1.0;
  });
}

class Regret final : public detail::Objective {
 public:
  /// A genome of `size` is repeated to fill the profile.
  Regret(Match& match, std::span<const Vector> hints, int size)
      : match_(match), hints_(hints), size_(size), spreads_(spreads(match)) {}

  void score(const detail::Batch<double>& batch) const override {
    Seat seat(match_);
    std::vector<double> context(match_.objective.context_size());
    for (int i = 0; i < batch.count; ++i) {
      const Vector profile = profile_of(match_, batch, i, size_);
      const std::vector<double> landmarks = landmarks_of(match_, profile);
      // Squares, so that the greatest gain matters most and the others still show the way.
      double squares = 0;
      for (int player = 0; player < match_.players; player += 1 + match_.players / max_sampled) {
        match_.objective.prepare(player, profile.data(), context.data());
        seat.sit(player, profile.data(), context.data(), true);
        const double gain = reply_to(seat, profile, hints_, landmarks).payoff -
                            seat.payoff(match_.part(profile, player));
        squares += std::pow(gain / spreads_[player], 2);
      }
      batch.fitness[i] = -std::sqrt(squares);
    }
  }

  [[nodiscard]] double nanoseconds() const override {
    return polish_evaluations * match_.box.size() * (match_.objective.nanoseconds() + 2);
  }

 private:
  static constexpr int max_sampled = 13;  ///< Among many alike, a few players speak for all.

  Match& match_;
  std::span<const Vector> hints_;
  int size_;
  Vector spreads_;
};

}  // namespace

Vector minimize_regret(Match& match, const Vector& start, std::span<const Vector> hints,
                       const Vector& reach) {
  const auto size = static_cast<int>(start.size());
  const Options options{
      .population = std::min(16 + 4 * size, 48),
      .stop = {.generations = 150 * size, .target = -1e-14, .stall = 20 + 10 * size}};
  return evolve_profiles(match, Regret(match, hints, size), start, options, "minimising regret",
                         reach);
}

}  // namespace skerry::games
