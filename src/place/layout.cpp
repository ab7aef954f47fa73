#include "place/layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace skerry::placement {

Layout::Layout(const Board& its_board, const Weights& weights, const Seats& seats)
    : board(its_board),
      breaches(board),
      open(board.nodes),
      weights_(weights),
      dims_(board.dims),
      zones_(static_cast<int>(board.cluster.zones.size())),
      seats_(board.home),
      pods_on_(board.nodes),
      places_(board.pods()),
      free_(board.rooms),
      overfull_(board.nodes),
      away_(cell_of(static_cast<int>(board.links.size()), 0)),
      journalled_(board.pods()) {
  free_.push_back(0);
  if (weights.traffic > 0 || weights.crowding > 0) {
    on_node_ = Cells<int>(board.replicas.size() * board.nodes);
    in_zone_ = Cells<int>(board.replicas.size() * zones_);
  }
  for (const int replicas : board.replicas) {
    shares_.push_back(1.0 / std::max(1, replicas));
  }
  replicated_ = std::max(1.0, static_cast<double>(std::ranges::count(board.replicated, 1)));
  for (int d = 0; d < dims_; ++d) {
    double use = 0;
    double capacity = 0;
    for (int n = 0; n < board.nodes; ++n) {
      use += board.limits[n * dims_ + d] - board.rooms[n * dims_ + d];
      capacity += static_cast<double>(board.cluster.nodes[n].capacity[board.resources[d]]);
    }
    for (const int group : board.group) {
      use += board.size_of(group)[d];
    }
    targets_.push_back(capacity > 0 ? use / capacity : 0);
  }

  for (int n = 0; n < board.nodes; ++n) {
    open.set(n, true);
  }
  for (const auto& [group, node] : board.fixed) {
    count_replica(board.cluster.groups[group].workload, node, 1);
  }
  for (int p = 0; p < board.pods(); ++p) {
    if (const int node = seats_[p]; node != nowhere) {
      places_[p] = static_cast<int>(pods_on_[node].size());
      pods_on_[node].push_back(p);
      count_use(board.group[p], node, 1);
      count_replica(board.workload[p], node, 1);
    }
  }
  adopt(seats);
}

double Layout::traffic_kept_by(const Cells<int>& counts, int workload, int place,
                               int others) const {
  const double share = shares_[workload];
  const double before = others * share;
  const std::size_t first = place * shares_.size();
  double twice = 0;
  for (const auto [peer, weight] : board.peers[workload]) {
    // The peer's share beyond `before`, up to `share`, with no branch to be mispredicted.
    const double beyond = counts[first + peer] * shares_[peer] - before;
    twice += weight * (std::abs(beyond) - std::abs(beyond - share) + share);
  }
  return twice / 2;
}

double Layout::traffic_cost_of(int pod, int node) const {
  const int workload = board.workload[pod];
  if (weights_.traffic == 0 || board.peers[workload].empty()) {
    return 0;
  }
  const auto kept_on = [&](int where, int self) {
    const int others = on_node_[where * shares_.size() + workload] - self;
    return traffic_kept_by(on_node_, workload, where, others);
  };
  return weights_.traffic * (kept_on(seats_[pod], 1) - kept_on(node, 0));
}

void Layout::count_replica(int workload, int node, int change) {
  const bool talks = weights_.traffic > 0 && !board.peers[workload].empty();
  const bool crowds = weights_.crowding > 0 && board.replicated[workload] != 0;
  if (!talks && !crowds) {
    return;
  }
  const auto count_in = [&](Cells<int>& counts, int place, double traffic) {
    const std::size_t cell = place * shares_.size() + workload;
    const int before = counts[cell];
    const int others = std::min(before, before + change);
    counts.set(cell, before + change);
    if (talks) {
      cost_ -= change * traffic * traffic_kept_by(counts, workload, place, others);
    }
    if (crowds) {
      // The sum of squared shares is least just where the greatest is, and has a slope everywhere.
      const double square = shares_[workload] * shares_[workload] * (2 * others + 1);
      cost_ += change * weights_.crowding / replicated_ * square / 2;
    }
  };
  count_in(on_node_, node, weights_.traffic);
  if (zones_ > 1) {
    count_in(in_zone_, board.cluster.nodes[node].zone, zone_discount * weights_.traffic);
  }
}

void Layout::count_use(int group, int node, int change) {
  const double* size = board.size_of(group);
  double* free = &free_[static_cast<std::size_t>(node) * dims_];
  for (int d = 0; weights_.imbalance > 0 && d < dims_ && board.resources[d] < 2; ++d) {
    const auto capacity =
        static_cast<double>(board.cluster.nodes[node].capacity[board.resources[d]]);
    if (capacity > 0) {
      const double off = (board.limits[node * dims_ + d] - free[d]) / capacity - targets_[d];
      const double step = change * size[d] / capacity;
      cost_ += weights_.imbalance * step * (2 * off + step) / (2 * board.nodes);
    }
  }
  bool over = false;
  for (int d = 0; d < dims_; ++d) {
    free[d] -= change * size[d];
    over |= free[d] < 0;
  }
  overfull_.set(node, over);
  if (board.forced[node] == 0 && std::ssize(pods_on_[node]) == (change > 0 ? 1 : 0)) {
    cost_ += change * weights_.nodes * board.cluster.nodes[node].price;
  }
}

void Layout::count(int group, int node, int change) {
  const int away = away_[cell_of(group, node)];
  away_.set(cell_of(group, node), away - change);
  const bool newcomer = std::min(away, away - change) < 0;
  moves_ -= newcomer ? 0 : change;
  count_use(group, node, change);
  count_replica(board.cluster.groups[group].workload, node, change);
  if (!board.links[group].empty()) {
    breaches.count(group, node, change, newcomer);
  }
}

void Layout::relocate(int pod, int node) {
  const int from = std::exchange(seats_[pod], node);
  if (from == node) {
    return;
  }
  if (from != nowhere) {
    std::vector<int>& pods = pods_on_[from];
    places_[pods.back()] = places_[pod];
    pods[places_[pod]] = pods.back();
    pods.pop_back();
    count(board.group[pod], from, -1);
  }
  if (node != nowhere) {
    places_[pod] = static_cast<int>(pods_on_[node].size());
    pods_on_[node].push_back(pod);
    count(board.group[pod], node, 1);
  }
}

void Layout::shift(int pod, int node) {
  if (std::exchange(journalled_[pod], 1) == 0) {
    journal_.emplace_back(pod, seats_[pod]);
  }
  relocate(pod, node);
}

void Layout::keep() {
  for (const auto& [pod, node] : journal_) {
    journalled_[pod] = 0;
  }
  journal_.clear();
}

void Layout::undo() {
  for (const auto& [pod, node] : journal_) {
    relocate(pod, node);
  }
  keep();
}

void Layout::adopt(const Seats& seats) {
  for (int p = 0; p < board.pods(); ++p) {
    relocate(p, seats[p]);
  }
  keep();
}

int Layout::node_of_any(int group, Random& random) const {
  const int first = board.first_pod[group];
  if (const int count = board.first_pod[group + 1] - first; count > 0) {
    return seats_[first + below(count, random)];
  }
  const std::vector<Pod>& pods = board.cluster.groups[group].pods;
  return pods.empty() ? nowhere : pods[below(pods.size(), random)].node;
}

}  // namespace skerry::placement
