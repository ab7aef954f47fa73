// A game as the numerical methods see it: each payoff less the best against the same rivals, in
// units of a typical such loss. That has the same equilibria, whatever the payoffs' scale and
// offset.
#pragma once

#include <span>
#include <vector>

#include "finite/table.hpp"

namespace skerry::finite {

class Regrets {
 public:
  /// A payoff that is not finite is the worst there is.
  explicit Regrets(const Table& table);

  /// With no loss above `limit`.
  [[nodiscard]] Regrets capped(double limit) const;

  [[nodiscard]] const std::vector<int>& sizes() const { return sizes_; }
  [[nodiscard]] int players() const { return static_cast<int>(sizes_.size()); }
  [[nodiscard]] std::size_t profiles() const { return profiles_; }
  /// Where a player's strategies start in a vector of everybody's.
  [[nodiscard]] int first(int player) const { return firsts_[player]; }
  [[nodiscard]] int strategies() const { return firsts_.back(); }
  [[nodiscard]] double greatest_loss(int player) const { return greatest_[player]; }

  /// None is above 0. The player's own strategy varies fastest, and then the others' in order.
  [[nodiscard]] std::span<const double> of(int player) const {
    return std::span(values_).subspan(player * profiles_, profiles_);
  }

  /// What each strategy earns against `point`, which has everybody's probabilities. `slopes`, if
  /// given, gets the derivatives, a column for each probability. Gives the operations done.
  double expect(std::span<const double> point, std::span<double> earnings,
                std::vector<double>* slopes = nullptr) const;

  /// The most that any player gains by deviating. It is relative to the loss that the player
  /// expects even from its best strategy, where that is above 1.
  [[nodiscard]] double regret(const Mixed& profile) const;

  [[nodiscard]] Mixed split(std::span<const double> point) const;

 private:
  const double* average(const double* block, std::size_t& size, int rival,
                        std::span<const double> point, double*& room) const;

  std::vector<int> sizes_;
  std::vector<int> firsts_{0};
  std::size_t profiles_;
  std::vector<double> values_;
  std::vector<double> greatest_;
  mutable std::vector<double> room_;
  mutable double operations_ = 0;
};

/// Everybody's probabilities in one vector.
std::vector<double> joined(const Mixed& profile);

}  // namespace skerry::finite
