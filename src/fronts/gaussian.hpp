// What stands for CMA-ES along a front, where no one covariance suits every part.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "engine/strategy.hpp"

namespace skerry::detail {

/// Moves child `i` by a Gaussian step with the covariance of its mother's neighbours about her. A
/// sum of their offsets with normal weights has just that, and needs no decomposition.
inline void take_gaussian_step(const Space& space, const Rows& parents, int count, int mother,
                               Random& random, Rows& children, int i) {
  constexpr int sample = 40;
  constexpr int neighbours = 10;
  std::vector<std::pair<double, int>> near(sample);
  for (auto& [distance, other] : near) {
    other = random.below(count);
    for (const int k : space.free) {
      distance += std::abs(parents[k][other] - parents[k][mother]) / space.range(k);
    }
  }
  std::ranges::partial_sort(near, near.begin() + neighbours);
  near.resize(neighbours);
  const double scale = std::exp2(random.uniform(-2, 1)) / std::sqrt(neighbours);
  for (auto& [weight, other] : near) {
    weight = scale * random.normal();
  }
  for (const int k : space.free) {
    if (space.locus(k).kind != VariableKind::permutation) {
      double x = children[k][i];
      for (const auto& [weight, other] : near) {
        x += weight * (parents[k][other] - parents[k][mother]);
      }
      children[k][i] = std::clamp(x, space.lowers[k], space.uppers[k]);
    }
  }
}

}  // namespace skerry::detail
