// All the games of a sweep as one, whose formulas read the swept parameters from the profile.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "formula/table.hpp"
#include "formula/variation.hpp"
#include "proof/circuit.hpp"
#include "skerry/sweep.hpp"

namespace skerry::sweeps {

/// The numbers that differ from game to game are its *givens*: swept parameters, those derived from
/// them, and bounds.
class Family {
 public:
  /// `game` was read with `variation` open.
  Family(Game game, const formula::Variation& variation);

  /// A profile with room for the players' variables, and the entries that stand still.
  [[nodiscard]] const std::vector<double>& blank() const { return blank_; }
  /// Fills in the rest of such a profile's entries, and `givens`. Returns false if a file with
  /// these settings would be refused.
  bool place(std::span<const double> settings, std::span<double> profile, double* givens) const;

  [[nodiscard]] int givens() const { return static_cast<int>(givens_.size()); }
  [[nodiscard]] int entry_of(int given) const { return givens_[given].entry; }

  /// The number of the price that a player pays for one of its restrictions.
  [[nodiscard]] int price_of(int player, int restriction) const {
    return restriction + (restriction < game.rules().shared ? 0 : own_prices_before_[player]);
  }

  Game game;
  std::unique_ptr<const proof::Circuit> circuit;  ///< None if the formulas are too long.
  std::vector<SweepPrice> prices;
  /// For each variable's lower and upper bound: which given it is, or -1.
  std::vector<int> bound_givens;
  std::vector<double> bound_values;

 private:
  struct Given {
    int entry = 0;  ///< Its place in the profile.
    int member = 0;
    int source = 0;  ///< The earlier entry that it copies, unless it has a formula.
    std::optional<formula::Table> formula{};
  };

  void list_prices();

  const formula::Graph& graph_;
  std::vector<double> blank_;
  std::vector<Given> givens_;
  std::vector<int> own_prices_before_;
};

}  // namespace skerry::sweeps
