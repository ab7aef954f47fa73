// Patches that lead a free scheduler to a plan, and the order in which to apply them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "skerry/place.hpp"

namespace skerry::kubernetes {

/// What a plan does with one workload.
struct Seating {
  std::map<int, int> planned;  ///< Replicas by node.
  std::vector<int> groups;
  int replicas = 0;
  bool moved = false;   ///< Some pod gets a new node.
  bool pinned = false;  ///< Some pod must not restart.
  bool surges = false;  ///< Its budget allows no eviction.
  bool clings = false;  ///< Its pods must be near each other.
};

std::vector<Seating> seats_of(const placement::Cluster& cluster, const placement::Plan& plan);

struct Patch {
  int workload = 0;
  bool restarts = false;  ///< Else it only sets the replicas.
  std::string json;
};

std::vector<Patch> patches_of(const placement::Cluster& cluster, const placement::Plan& plan,
                              const std::vector<Seating>& seats);

}  // namespace skerry::kubernetes
