// A profile of mixed strategies, against which each player has a pure problem: its expected payoff.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "nash/examined.hpp"

namespace skerry::games {

using Mixtures = std::vector<Mixture>;

/// Each player's one atom.
Mixtures as_mixtures(const Match& match, const Vector& profile);
bool is_pure(const Mixtures& mixtures);
/// Makes the probabilities add up to 1.
void normalise(Mixture& mixture);

class Standoff {
 public:
  /// Whether the rivals' atoms combine in few enough ways.
  static bool is_affordable(const Match& match, const Mixtures& mixtures);

  Standoff(Match& match, Mixtures mixtures);

  /// Its game is that of expected payoffs, and its profile has each player's likeliest atom.
  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] const Mixtures& mixtures() const { return mixtures_; }
  /// What each player gets from its own mixture.
  [[nodiscard]] Vector payoffs() const;
  /// How much each player's own choice matters: of one atom or another, or of a small move. What
  /// its rivals' draws alone do to its payoff is no part of that.
  [[nodiscard]] Vector stakes() const { return scales().stakes; }

  /// Deviations from a search, or with no effort from polishing alone.
  Examined examine(std::optional<Effort> effort);
  /// The full check. A profile that is `approximate` has its regret proved, whatever it is.
  Examined check(bool approximate = false);

 private:
  class Expected;
  struct Scales {
    Vector stakes;
    Vector sizes;  ///< Of the outcomes, whose rounding is in every expectation.
  };

  [[nodiscard]] Scales scales() const;
  [[nodiscard]] Vector allowances(const Vector& payoffs) const;
  void polish_atoms(Seat& seat, Responses& responses) const;
  void outbid(Seat& seat, Responses& responses) const;

  Match& parent_;
  Mixtures mixtures_;
  std::shared_ptr<const Expected> expected_;
  Match match_;
  Board board_;
};

}  // namespace skerry::games
