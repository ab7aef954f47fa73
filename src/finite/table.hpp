// A finite game in floating point.
#pragma once

#include <cstddef>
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
Supports supports_of(const std::vector<std::vector<Number>>& profile) {
  Supports supports(profile.size());
  for (std::size_t player = 0; player < profile.size(); ++player) {
    for (std::size_t strategy = 0; strategy < profile[player].size(); ++strategy) {
      if (profile[player][strategy] > 0) {
        supports[player].push_back(static_cast<int>(strategy));
      }
    }
  }
  return supports;
}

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
