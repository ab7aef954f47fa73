// A finite game in floating point.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace skerry::finite {

/// Every player maximises.
struct Table {
  std::vector<int> sizes;
  /// At `player * profiles + index`, where the first player's strategy varies fastest.
  std::vector<double> payoffs;
};

/// Each player's probabilities.
using Mixed = std::vector<std::vector<double>>;

/// Some of each player's strategies.
using Supports = std::vector<std::vector<int>>;

/// How far apart a player's strategies lie in a table. One more entry counts the profiles.
inline std::vector<std::size_t> strides_of(const std::vector<int>& sizes) {
  std::vector<std::size_t> strides{1};
  for (const int size : sizes) {
    strides.push_back(strides.back() * size);
  }
  return strides;
}

/// Calls `f(index)` for each profile in which `player` has its first strategy, until one gives
/// true.
template <class F>
bool any_line(const std::vector<std::size_t>& strides, std::size_t player, F f) {
  for (std::size_t high = 0; high < strides.back(); high += strides[player + 1]) {
    for (std::size_t low = 0; low < strides[player]; ++low) {
      if (f(high + low)) {
        return true;
      }
    }
  }
  return false;
}

/// The profiles in which `player` has its first strategy and the others keep to their supports.
inline std::vector<std::size_t> lines_within(const std::vector<std::size_t>& strides,
                                             const Supports& supports, std::size_t player) {
  std::vector<std::size_t> lines{0};
  for (std::size_t other = 0; other < supports.size(); ++other) {
    if (other != player) {
      std::vector<std::size_t> more;
      more.reserve(lines.size() * supports[other].size());
      for (const int strategy : supports[other]) {
        for (const std::size_t line : lines) {
          more.push_back(line + strategy * strides[other]);
        }
      }
      lines = std::move(more);
    }
  }
  return lines;
}

/// The strategies that have some probability.
template <class Number>
std::vector<int> support_of(const std::vector<Number>& mixture) {
  std::vector<int> support;
  for (std::size_t strategy = 0; strategy < mixture.size(); ++strategy) {
    if (mixture[strategy] != Number{}) {
      support.push_back(static_cast<int>(strategy));
    }
  }
  return support;
}

inline Supports supports_of(const Mixed& profile) {
  Supports supports(profile.size());
  std::ranges::transform(profile, supports.begin(), support_of<double>);
  return supports;
}

/// Every strategy.
inline Supports all_of(const std::vector<int>& sizes) {
  Supports supports;
  for (const int size : sizes) {
    supports.emplace_back(size);
    std::iota(supports.back().begin(), supports.back().end(), 0);
  }
  return supports;
}

inline std::vector<int> sizes_of(const Supports& supports) {
  std::vector<int> sizes(supports.size());
  std::ranges::transform(supports, sizes.begin(), std::ranges::ssize);
  return sizes;
}

/// A variable of one player's polytope is a row of the other's. Each numbers its variables first.
inline int across(int label, int variables, int rows) {
  return label < variables ? rows + label : label - variables;
}

/// The `i`th of a fixed sample of places below `count`. The factor is prime, so no stride aliases
/// it.
inline std::size_t scattered(std::size_t i, std::size_t count) { return i * 2654435761 % count; }

/// The players who have a choice.
inline std::vector<int> movers_of(const std::vector<int>& sizes) {
  std::vector<int> movers;
  for (std::size_t player = 0; player < sizes.size(); ++player) {
    if (sizes[player] > 1) {
      movers.push_back(static_cast<int>(player));
    }
  }
  return movers;
}

}  // namespace skerry::finite
