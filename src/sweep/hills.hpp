// Shows for a whole box of games at once that a player's payoff, less the prices of its
// constraints, is one hill: it is concave round all the games' strategies, and has its top there.
#pragma once

#include <span>
#include <vector>

#include "proof/region.hpp"
#include "sweep/conditions.hpp"

namespace skerry::sweeps {

class Hills {
 public:
  explicit Hills(const Conditions& conditions);

  /// The box: of the system's inputs, and of the same numbers as a profile. Both must stay.
  void set(std::span<const proof::Interval> inputs, std::span<const proof::Interval> profile);

  /// It looks at up to `cells` parts of the player's bounds. If it succeeds, no move `d` from a
  /// strategy in the box gains more than the sum of `slope*d - bend*d^2/2` over the player's
  /// variables. `bends` has an entry for every variable of the game.
  bool prove(int player, int cells, std::span<double> bends);

 private:
  using Sides = proof::Sides;

  [[nodiscard]] std::span<const proof::Interval> sides(const Sides& box) const {
    return {box.data(), static_cast<std::size_t>(width_)};
  }
  [[nodiscard]] bool is_in_cap(const Sides& cell) const;
  bool is_concave(const Sides& box, std::span<double> bends);
  bool find_cap(std::span<double> bends);
  /// Narrows the cell to where the top could be. Returns false if that is nowhere.
  bool may_hold_top(Sides& cell, double least);
  bool split(Sides cell);

  const Conditions& conditions_;
  /// For each player. Prices are given after the steps of the whole game.
  std::vector<proof::Tape> tapes_;
  std::span<const proof::Interval> inputs_;
  proof::Enclosure whole_;
  std::vector<proof::Range> givens_;

  // Of the player in hand.
  const proof::Aim* aim_ = nullptr;
  int width_ = 0;
  proof::Enclosure over_;
  Sides strategies_;
  Sides lowers_;  ///< Where its bounds are, from game to game.
  Sides uppers_;
  Sides outer_;  ///< All that any game allows.
  Sides cap_;    ///< Where it is concave.
  std::vector<Sides> cells_;
};

}  // namespace skerry::sweeps
