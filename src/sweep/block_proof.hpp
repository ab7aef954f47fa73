// Proves many neighbouring games at once. The costly part, that every player has one hill, is done
// once for the box that holds them all. Each game's bound then follows from its computed slopes.
#pragma once

#include <span>
#include <vector>

#include "sweep/hills.hpp"
#include "sweep/ledger.hpp"
#include "sweep/rounding.hpp"

namespace skerry::sweeps {

class BlockProof {
 public:
  struct Root {
    GameId game;
    const double* record;  ///< At rest, and lawful.
    Lattice::Place place;
  };

  BlockProof(const Conditions& conditions, Ledger& ledger, double tolerance);

  /// Reorders `roots` into blocks of neighbours, and adds those to `blocks`.
  static void divide(std::span<Root> roots, std::size_t most, std::vector<std::span<Root>>& blocks);

  /// Writes down those that it proves. It reorders `roots`.
  void prove(std::span<Root> roots);

 private:
  /// The players before `player` have been shown to have hills, with these `bends`.
  void prove(std::span<Root> roots, int player, std::vector<double> bends);
  void enclose(std::span<const Root> roots);
  /// On the regret, or infinite if that may count.
  [[nodiscard]] double bound(const double* record, std::span<const double> bends,
                             std::span<const double> errors) const;

  const Conditions& conditions_;
  Ledger& ledger_;
  double digits_;  ///< The share of the variables within which a constraint counts as met.
  Hills hills_;
  Rounding rounding_;
  std::vector<proof::Interval> inputs_;
  std::vector<proof::Interval> profile_;
};

}  // namespace skerry::sweeps
