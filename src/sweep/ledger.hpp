// A sweep's result as it fills. Threads may write different games at once.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "sweep/conditions.hpp"
#include "sweep/lattice.hpp"

namespace skerry::sweeps {

class Ledger {
 public:
  /// `conditions` are null if the games are no batch.
  Ledger(Sweep& sweep, const Game& first, const Conditions* conditions);

  /// Whether a game has a pure equilibrium, or a draft, that others can start from.
  [[nodiscard]] bool leads(GameId game) const {
    const SweepRow& row = sweep_.rows[game];
    return conditions_ != nullptr &&
           (row.done ? row.equilibrium && !row.mixed : drafted_[game] != 0);
  }
  /// Such a game's unknowns.
  void read(GameId game, double* record) const;
  [[nodiscard]] std::array<double, 2> settings(GameId game) const {
    return {sweep_.parameter(game, 0), sweep_.parameter(game, sweep_.axes.size() - 1)};
  }
  [[nodiscard]] std::size_t axes() const { return sweep_.axes.size(); }

  /// A record at rest that has had no check. It leads until it is withdrawn.
  void draft(GameId game, const double* record);
  void withdraw(GameId game);
  /// A record that is proved to be an equilibrium.
  void write(GameId game, const double* record, double regret, double bound);
  void write_blends(GameId game, const double* record);
  void write(GameId id, const Game& game, Assessment assessment);
  void fail(GameId game, const std::string& why);
  /// Lays out the rows of games whose shapes were not known beforehand.
  void close();

  std::atomic<std::size_t> done = 0;  ///< The caller counts the records that it writes.

 private:
  struct Solved {
    std::vector<Role> roles;
    Assessment assessment;
  };

  void allocate();
  void write_numbers(GameId game, const double* record);
  void lay_out(GameId game, const Solved& solved);
  void lay_out_prices(GameId game, const Solved& solved);

  Sweep& sweep_;
  const Conditions* conditions_;
  std::size_t blends_each_ = 0;
  std::vector<double> blends_;
  std::vector<char> drafted_;
  std::mutex mutex_;
  std::map<GameId, Solved> waiting_;
};

}  // namespace skerry::sweeps
