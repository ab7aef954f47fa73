// The order of a sweep's games: a coarse lattice first, and then ever finer ones. So each game can
// start from a near neighbour, while all the games of a level are independent.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "skerry/sweep.hpp"

namespace skerry::sweeps {

/// A game's number is its row in the result.
using GameId = std::size_t;

class Lattice {
 public:
  explicit Lattice(std::span<const SweepAxis> axes);

  /// Level 0 has the anchors, which follow one another.
  [[nodiscard]] int levels() const { return levels_; }
  /// The games of a level that no coarser one has, in tiles of neighbours.
  [[nodiscard]] std::size_t tiles(int level) const;
  void add_tile(int level, std::size_t tile, std::vector<GameId>& games) const;

  /// Nearby games that come before this one, with the one to follow first.
  struct Parents {
    std::array<GameId, 4> games{};
    std::size_t count = 0;

    [[nodiscard]] auto begin() const { return games.begin(); }
    [[nodiscard]] auto end() const { return games.begin() + count; }
  };
  [[nodiscard]] Parents parents(int level, GameId game) const;

  using Place = std::array<int, 2>;
  [[nodiscard]] Place place(GameId game) const {
    const auto number = static_cast<unsigned>(game);
    return {static_cast<int>(number / steps_[1]), static_cast<int>(number % steps_[1])};
  }

 private:
  [[nodiscard]] Place strides(int level) const;
  /// A tile's sides, in steps.
  [[nodiscard]] Place tile_sides(int level) const;
  [[nodiscard]] GameId game_at(int i, int j) const {
    return static_cast<GameId>(i) * steps_[1] + j;
  }

  Place steps_;
  Place halvings_{};
  int levels_ = 1;
};

}  // namespace skerry::sweeps
