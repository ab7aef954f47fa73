// From a placement that the search found to an order of steps that reaches it.
#pragma once

#include <optional>
#include <vector>

#include "skerry/place.hpp"

namespace skerry::placement {

struct Route {
  std::vector<Step> steps;
  Assignment nodes;  ///< Where they lead.
  int moves = 0;
  std::vector<int> stuck;  ///< The groups with a pod that could not get there, and so stays.
};

/// Which of a group's pods has which node in `target` does not matter.
Route route_to(const Cluster& cluster, const Assignment& target, std::optional<int> max_moves);

/// Why those pods have no node that still lack one after `steps`.
std::vector<Unplaced> unplaced_after(const Cluster& cluster, const std::vector<Step>& steps);

}  // namespace skerry::placement
