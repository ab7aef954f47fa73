#pragma once

#include "cuda/arena.hpp"
#include "skerry/cuda/standings.hpp"

namespace skerry::cuda {

inline int pairs_of(int objectives) { return (objectives + 1) / 2; }

inline void reserve_standings(Arena& arena, Standings& s, int count, int objectives) {
  s = {count, objectives, pairs_of(objectives)};
  const auto reserve = [&](std::size_t entries, auto*&... arrays) {
    (arena.reserve(arrays, entries * sizeof(*arrays)), ...);
  };
  const auto pairs = static_cast<std::size_t>(count) * s.pairs;
  reserve(count, s.dominators, s.rank, s.twin, s.room, s.key, s.place, s.sizes, s.listed,
          s.seniority);
  reserve(pairs, s.scaled);
  reserve(objectives + 1, s.lows, s.highs, s.champions);
  arena.reserve(s.listed_points, pairs * sizeof(Pair<double>));
}

}  // namespace skerry::cuda
