#include "sweep/lattice.hpp"

#include <algorithm>

namespace skerry::sweeps {
namespace {

constexpr int tile_points = 2048;
constexpr int tile_side = 48;

int parts(int whole, int each) { return (whole - 1) / each + 1; }

}  // namespace

Lattice::Lattice(std::span<const SweepAxis> axes)
    : steps_{axes.size() > 1 ? axes.front().steps : 1, axes.back().steps} {
  const int most_anchors = std::ranges::min(steps_) > 1 ? 8 : 32;
  for (int axis = 0; axis < 2; ++axis) {
    while (parts(steps_[axis], 1 << halvings_[axis]) > most_anchors) {
      ++halvings_[axis];
    }
  }
  levels_ = 1 + std::ranges::max(halvings_);
}

Lattice::Place Lattice::strides(int level) const {
  return {1 << std::max(0, halvings_[0] - level), 1 << std::max(0, halvings_[1] - level)};
}

Lattice::Place Lattice::tile_sides(int level) const {
  const Place stride = strides(level);
  const Place points{parts(steps_[0], stride[0]), parts(steps_[1], stride[1])};
  const int across = std::min(points[1], tile_points / std::min(points[0], tile_side));
  return {std::min(points[0], tile_points / across) * stride[0], across * stride[1]};
}

std::size_t Lattice::tiles(int level) const {
  const Place sides = tile_sides(level);
  return static_cast<std::size_t>(parts(steps_[0], sides[0])) * parts(steps_[1], sides[1]);
}

void Lattice::add_tile(int level, std::size_t tile, std::vector<GameId>& games) const {
  const Place sides = tile_sides(level);
  const Place stride = strides(level);
  const Place coarse = strides(level - 1);
  const int across = parts(steps_[1], sides[1]);
  const int top = static_cast<int>(tile) / across * sides[0];
  const int left = static_cast<int>(tile) % across * sides[1];
  for (int i = top; i < std::min(top + sides[0], steps_[0]); i += stride[0]) {
    for (int j = left; j < std::min(left + sides[1], steps_[1]); j += stride[1]) {
      if (level == 0 || ((i & (coarse[0] - 1)) | (j & (coarse[1] - 1))) != 0) {
        games.push_back(game_at(i, j));
      }
    }
  }
}

Lattice::Parents Lattice::parents(int level, GameId game) const {
  Parents found;
  const auto add = [&](int i, int j) {
    if (i >= 0 && j >= 0 && i < steps_[0] && j < steps_[1]) {
      found.games[found.count++] = game_at(i, j);
    }
  };
  const auto [i, j] = place(game);
  const Place stride = strides(std::max(0, level - 1));
  if (level == 0) {
    add(i, j - stride[1]);
    add(i - stride[0], j);
    return found;
  }
  const int down = i & (stride[0] - 1);
  const int back = j & (stride[1] - 1);
  for (int row = i - down; row <= i + down; row += stride[0]) {
    for (int column = j - back; column <= j + back; column += stride[1]) {
      add(row, column);
    }
  }
  return found;
}

}  // namespace skerry::sweeps
