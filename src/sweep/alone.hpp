// A sweep's games one by one, each read afresh with its own values and solved by `nash`.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "formula/variation.hpp"
#include "sweep/ledger.hpp"

namespace skerry::sweeps {

/// A sweep's file. Any number of threads may read games from it.
class GameFile {
 public:
  GameFile(const std::string& text, const std::string& name, const Sweep& sweep)
      : text_(text), name_(name), sweep_(sweep) {}

  /// An error says for which values it arose.
  [[nodiscard]] Game read(GameId game) const;
  /// All the games as one, or nothing if their shapes may differ or they are too large.
  [[nodiscard]] std::unique_ptr<const Family> read_family(const Game& first) const;
  /// Such as "where a = 2, b = 0.5".
  [[nodiscard]] std::string describe(GameId game) const;

 private:
  [[nodiscard]] formula::Variation variation_for(GameId game) const;

  const std::string& text_;
  const std::string& name_;
  const Sweep& sweep_;
};

class Alone {
 public:
  /// Once `halt` is set, games end at once and are not written down.
  Alone(const GameFile& file, Ledger& ledger, NashOptions options, const std::atomic<bool>& halt);

  /// A `guess` that passes the check is taken. The first game's faults are thrown, as they are
  /// likely to be those of all, and any other's is written down.
  void solve(GameId id, int threads, std::span<const double> guess = {});

  std::atomic<std::uint64_t> evaluations = 0;
  std::atomic<std::uint64_t> generations = 0;

 private:
  const GameFile& file_;
  Ledger& ledger_;
  NashOptions options_;
};

}  // namespace skerry::sweeps
