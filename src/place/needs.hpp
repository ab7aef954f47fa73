// What any set of nodes must supply to hold the pods. That bounds their number and cost from below,
// and says which nodes are worth keeping.
#pragma once

#include <vector>

#include "place/board.hpp"

namespace skerry::placement {

/// Each node's supply, as a share of the need. Those in use must sum to 1 or more.
using Need = std::vector<double>;

inline constexpr double need_met = 1 - 1e-9;

/// Of the pods that have a seat.
std::vector<Need> needs_of(const Board& board, const Seats& seats);

struct LowerBound {
  int nodes = 0;
  double cost = 0;
};

LowerBound lower_bound_of(const Board& board, const std::vector<Need>& needs);

}  // namespace skerry::placement
