// A cluster as the search sees it: flat arrays, the pods that may move, and who cares about whom.
#pragma once

#include <span>
#include <vector>

#include "skerry/place.hpp"

namespace skerry::placement {

class Referee;

/// The node of each pod that may move.
using Seats = std::vector<int>;

struct Board {
  struct Terms {
    double headroom = 0;
    bool detours = true;  ///< Whether there are moves to spare for going by way of a third node.
    std::vector<int> excused{};  ///< Nodes, in order, that may stay as full as they are today.
    std::vector<int> stuck{};    ///< Groups whose running pods must stay.
  };
  struct Link {
    int rule;
    bool owner;
    bool member;
  };
  struct Peer {
    int workload;
    double weight;  ///< A share of all traffic.
  };

  Board(const Cluster& its_cluster, const Terms& terms);

  [[nodiscard]] int pods() const { return static_cast<int>(group.size()); }
  [[nodiscard]] const double* size_of(int g) const {
    return &sizes[static_cast<std::size_t>(g) * dims];
  }
  /// The sum of a group's requests, each in typical pods.
  [[nodiscard]] double bulk_of(int g) const;
  [[nodiscard]] bool admits(int g, int node) const {
    return sealed[node] == 0 && cluster.reaches[cluster.groups[g].reach].allows(node) &&
           (barred[g].empty() || barred[g][node] == 0);
  }
  [[nodiscard]] Assignment assignment_of(const Seats& seats) const;

  const Cluster& cluster;
  int nodes;
  int dims = 0;
  std::vector<int> resources;  ///< The cluster's, for each dimension.
  std::vector<double> scales;  ///< One over a typical request.
  std::vector<double> sizes;   ///< For each group and dimension.
  std::vector<double> limits;  ///< For each node and dimension.
  std::vector<double> rooms;   ///< Those, less what the fixed pods take.
  std::vector<char> forced;    ///< In use, whatever moves.
  std::vector<char> sealed;    ///< It stays over its capacity, so that nothing may arrive.
  /// For a group that never stops whole: the nodes that its old pods keep replacements from.
  std::vector<std::vector<char>> barred;
  std::vector<int> blocked;  ///< The groups that a budget keeps where they are.

  std::vector<int> group;  ///< For each pod that may move, as the next three are.
  std::vector<int> workload;
  std::vector<int> index;  ///< Within that group.
  Seats home;
  std::vector<int> first_pod;              ///< For each group, and then the end.
  std::vector<std::pair<int, int>> fixed;  ///< The group and node of each other pod.

  std::vector<std::vector<Link>> links;      ///< For each group.
  std::vector<std::vector<int>> companions;  ///< For each group: those it must share a domain with.
  std::vector<std::vector<Peer>> peers;      ///< For each workload, as the next three are.
  std::vector<int> replicas;
  std::vector<char> replicated;  ///< Whether it counts towards resilience.
  std::vector<std::vector<int>> groups_of;

 private:
  void add_pods(const Terms& terms);
  /// Returns whether its running pods have a way to move.
  bool find_way(const Referee& referee, int g, bool detours);
  void add_resources(const Terms& terms);
  void add_relations();
};

}  // namespace skerry::placement
