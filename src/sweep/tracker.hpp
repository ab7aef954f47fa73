// One game at a time, for those that the batch leaves: it follows a neighbour's equilibrium to the
// game, and proves the result by branch and bound.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "proof/prover.hpp"
#include "sweep/ledger.hpp"
#include "sweep/roots.hpp"

namespace skerry::sweeps {

/// A thread keeps one.
class Tracker {
 public:
  Tracker(const Conditions& conditions, Ledger& ledger, const detail::Run& run, double tolerance);

  /// Fills in a record's inputs, from the first parent that leads. Returns false if there is none,
  /// or if the game is faulty.
  bool start(GameId game, const Lattice::Parents& parents, double* record);

  /// Brings a record to rest by following the first parent that leads, if it can.
  bool trace(GameId game, const Lattice::Parents& parents, std::span<double> record);

  /// Returns whether it wrote the game down. `tried` is what became of a record from `start`.
  bool settle(GameId game, const Lattice::Parents& parents, std::span<const double> tried = {});
  /// After a failure, a profile that was neither proved nor refuted, or else nothing.
  [[nodiscard]] const std::vector<double>& doubtful() const { return doubtful_; }

  /// Finds the blends of a game that was solved alone, so that others can start from it.
  void adopt(GameId game);

  CpuRoots roots;
  std::uint64_t boxes = 0;

 private:
  enum class Finding : std::uint8_t { proved, open, refuted };

  bool place(const std::array<double, 2>& settings, double* record);
  /// Whether `record_` comes to rest at the game, by steps from a parent that are short enough to
  /// stay on its branch.
  bool follow(GameId parent, GameId game);
  /// Of `record_`. A deviation that refutes it takes its player's place there.
  Finding examine();
  /// Whether `record_` is proved, and so written down.
  bool accept(GameId game);
  bool repair(GameId game);

  const Conditions& conditions_;
  Ledger& ledger_;
  double tolerance_;
  proof::Prover prover_;
  std::vector<double> record_;
  std::vector<double> saved_;
  std::vector<double> profile_;
  std::vector<double> lowers_;
  std::vector<double> uppers_;
  std::vector<double> doubtful_;
  int next_player_ = 0;
  double regret_ = 0;
  double bound_ = 0;
};

}  // namespace skerry::sweeps
