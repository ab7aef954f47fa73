// A game's formulas as they were read, before anything is hoisted out of them.
#pragma once

#include <vector>

#include "formula/graph.hpp"

namespace skerry::formula {

/// A player, or a family whose member is the counter at `member_level`. Its formulas read the
/// player's own values from `Space::own`, and everybody else's from `Space::profile`.
struct PlayerFormulas {
  int first = 0;  ///< The number of its first player.
  int members = 1;
  int width = 1;
  Id payoff = no_node;        ///< With a cost negated.
  std::vector<Id> amounts{};  ///< In the order of `Rulebook::limits`.
};

struct GameFormulas {
  Graph graph;
  std::vector<PlayerFormulas> groups;
};

}  // namespace skerry::formula
