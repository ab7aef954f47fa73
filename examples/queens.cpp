// Sixteen queens that leave each other in peace. The genome is trivially copyable, so nvcc builds
// the same file for the GPU.
#include <array>
#include <cstdio>
#include <skerry/skerry.hpp>

using skerry::Island;
using skerry::Random;

constexpr int size = 16;
using Board = std::array<unsigned char, size>;  // Each column's row.

int main() {  // NOLINT(bugprone-exception-escape): the settings are fixed.
  const auto spawn = [] __host__ __device__(Island, Random & random) {
    Board board{};
    for (auto& row : board) {
      row = random.below<unsigned char>(size);
    }
    return board;
  };
  const auto evaluate = [] __host__ __device__(Island, const Board& board, Random&) {
    int attacks = 0;
    for (int a = 0; a < size; ++a) {
      for (int b = 0; b < a; ++b) {
        const int rise = board[a] - board[b];
        attacks += rise == 0 || rise == a - b || rise == b - a ? 1 : 0;
      }
    }
    return -attacks;
  };
  const auto mutate = [] __host__ __device__(Island, Board & board, Random & random) {
    const int column = random.below(size);
    board[column] = random.below<unsigned char>(size);
  };
  const auto cross = [] __host__ __device__(Island, Board child, const Board& other,
                                            Random& random) {
    for (int column = random.below(size); column < size; ++column) {
      child[column] = other[column];
    }
    return child;
  };

  const auto result = skerry::evolve({.stop = {.generations = 10'000, .target = 0}}, spawn,
                                     evaluate, mutate, cross);

  for (const int row : result.best()) {
    std::printf("%d ", row);
  }
  std::printf("\n%d attacks\n", static_cast<int>(-result.fitness()));
}
