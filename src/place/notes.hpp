// What a plan leaves amiss.
#pragma once

#include <string>
#include <vector>

#include "place/board.hpp"

namespace skerry::placement {

/// The nodes with a pod that could move, and could not be started there again.
std::vector<int> stranded_on(const Cluster& cluster, const Assignment& nodes);

std::vector<std::string> notes_on(const Board& board, const std::vector<int>& excused,
                                  const Plan& plan);

}  // namespace skerry::placement
