// A game's formulas, called directly.
#pragma once

#include <algorithm>
#include <vector>

#include "skerry/detail/host_islands.hpp"
#include "skerry/game.hpp"

namespace skerry::test {

/// A player's fitness for each of `candidates`, against `profile`.
inline std::vector<double> fitness_of(const Game& game, int player,
                                      const std::vector<double>& profile,
                                      const std::vector<std::vector<double>>& candidates) {
  const detail::Objective& objective = game.objective();
  std::vector<double> context(objective.context_size());
  objective.prepare(player, profile.data(), context.data());
  const auto count = static_cast<int>(candidates.size());
  const int stride = kernel::round_up(count, kernel::row_multiple);
  const detail::Array<double> rows(candidates.front().size() * stride, 0);
  const detail::Array<double> fitness(stride, 0);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    for (std::size_t k = 0; k < candidates[i].size(); ++k) {
      rows.data()[k * stride + i] = candidates[i][k];
    }
  }
  objective.score(
      {{{player, 0}, profile.data(), context.data()}, rows.data(), stride, count, fitness.data()});
  return {fitness.data(), fitness.data() + count};
}

inline std::vector<double> slopes_of(const Game& game, int player,
                                     const std::vector<double>& profile,
                                     const std::vector<double>& own) {
  std::vector<double> context(game.objective().context_size());
  detail::Run run(1, {});
  game.objective().prepare_all(profile.data(), context.data(), run);
  std::vector<double> slopes(own.size());
  game.objective().slopes({{player, 0}, profile.data(), context.data()}, own.data(), slopes.data());
  return slopes;
}

}  // namespace skerry::test
