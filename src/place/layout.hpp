// One island's placement. Moving a pod costs time only for the rules and traffic that it has.
#pragma once

#include <vector>

#include "place/breaches.hpp"

namespace skerry::placement {

/// Traffic that leaves its node is this much cheaper if it stays in its zone.
inline constexpr double zone_discount = 0.25;

/// What each thing adds to a layout's cost.
struct Weights {
  double traffic = 0;    ///< All of it leaving its node.
  double imbalance = 0;  ///< A variance of 1 in the nodes' use.
  double crowding = 0;   ///< Every workload's replicas sharing one node and one zone.
  double nodes = 0;      ///< Each unit of price.
};

class Layout {
 public:
  Layout(const Board& its_board, const Weights& weights, const Seats& seats);

  [[nodiscard]] const Seats& seats() const { return seats_; }
  [[nodiscard]] const std::vector<int>& pods_on(int node) const { return pods_on_[node]; }
  [[nodiscard]] const double* free_on(int node) const {
    return &free_[static_cast<std::size_t>(node) * dims_];
  }
  [[nodiscard]] bool in_use(int node) const {
    return board.forced[node] != 0 || !pods_on_[node].empty();
  }

  /// Up to a constant.
  [[nodiscard]] double cost() const { return cost_; }
  [[nodiscard]] int moves() const { return moves_; }
  [[nodiscard]] const Subset& overfull() const { return overfull_; }
  [[nodiscard]] bool sound() const { return overfull_.all().empty() && breaches.broken().empty(); }

  /// A pod may take the place of one of its group that has left, wherever that is.
  [[nodiscard]] bool may_go(int pod, int node) const {
    const int group = board.group[pod];
    return open.contains(node) && (board.admits(group, node) || away_[cell_of(group, node)] > 0);
  }
  [[nodiscard]] bool fits(int pod, int node) const {
    const double* size = board.size_of(board.group[pod]);
    const double* free = free_on(node);
    bool all = true;
    for (int d = 0; d < dims_; ++d) {
      all &= size[d] <= free[d];
    }
    return all;
  }
  /// What `shift` would add to `cost` through traffic between nodes alone.
  [[nodiscard]] double traffic_cost_of(int pod, int node) const;
  /// The node of one of the group's pods, which may have none.
  [[nodiscard]] int node_of_any(int group, Random& random) const;

  void shift(int pod, int node);
  /// Forgets the shifts so far, so that `undo` goes back to here.
  void keep();
  void undo();
  void adopt(const Seats& seats);

  const Board& board;
  Breaches breaches;
  Subset open;  ///< The nodes that pods may be on.

 private:
  [[nodiscard]] std::size_t cell_of(int row, int node) const {
    return static_cast<std::size_t>(row) * board.nodes + node;
  }
  void relocate(int pod, int node);
  void count(int group, int node, int change);
  void count_use(int group, int node, int change);
  void count_replica(int workload, int node, int change);
  [[nodiscard]] double traffic_kept_by(const Cells<int>& counts, int workload, int place,
                                       int others) const;

  Weights weights_;
  int dims_;
  int zones_;
  Seats seats_;
  std::vector<std::vector<int>> pods_on_;
  std::vector<int> places_;  ///< Each pod's, among those on its node.
  std::vector<double> free_;
  Subset overfull_;
  Cells<int> away_;  ///< For each group and node: today's pods, less those there now.
  int moves_ = 0;
  double cost_ = 0;

  Cells<int> on_node_;  ///< For each node and workload, if its cost depends on that.
  Cells<int> in_zone_;
  std::vector<double> shares_;   ///< One over its replicas.
  std::vector<double> targets_;  ///< For each dimension, the use of the cluster as a whole.
  double replicated_ = 1;

  std::vector<std::pair<int, int>> journal_;  ///< Pods, and where they were.
  std::vector<char> journalled_;
};

}  // namespace skerry::placement
