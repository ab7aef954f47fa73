// A game at one profile.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "nash/seat.hpp"

namespace skerry::games {

/// A profile with its context prepared for every player.
class Board {
 public:
  explicit Board(Match& the_match) : match(the_match), context_(match.objective.context_size()) {}

  void set(const Vector& profile);
  [[nodiscard]] const Vector& profile() const { return profile_; }
  [[nodiscard]] std::span<const double> context() const { return context_; }

  /// Calls `f` for each player, on many threads. Each call makes about `evaluations`.
  void each_player(double evaluations, const std::function<void(Seat&)>& f) const;

  /// Each player's payoff and slopes if it alone plays its part of `moves`, whatever the limits
  /// say. Discrete variables must be in their domains.
  [[nodiscard]] Vector payoffs(const Vector& moves) const;
  [[nodiscard]] Vector slopes(const Vector& moves) const;
  /// Every limit at the profile: the shared ones, and then each player's own by its own variables.
  [[nodiscard]] std::vector<Tangent> tangents() const;

  Match& match;

 private:
  Vector profile_;
  std::vector<double> context_;
};

}  // namespace skerry::games
