// What a placement achieves, worked out plainly and apart from the search's running totals.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "skerry/place.hpp"

namespace skerry::placement {
namespace {

/// One workload's share of its replicas in each node or zone.
using Shares = std::map<int, double>;

template <class Place>
std::vector<Shares> shares_of(const Cluster& cluster, const Assignment& nodes, Place place_of,
                              std::vector<int>& replicas) {
  std::vector<Shares> shares(cluster.workloads.size());
  replicas.assign(shares.size(), 0);
  for (std::size_t g = 0; g < nodes.size(); ++g) {
    for (const int node : nodes[g]) {
      if (const int workload = cluster.groups[g].workload; node != nowhere) {
        ++shares[workload][place_of(node)];
        ++replicas[workload];
      }
    }
  }
  for (std::size_t w = 0; w < shares.size(); ++w) {
    for (auto& [place, share] : shares[w]) {
      share /= replicas[w];
    }
  }
  return shares;
}

double kept_traffic(const Cluster& cluster, const std::vector<Shares>& shares) {
  double kept = 0;
  double total = 0;
  for (const auto [from, to, amount] : cluster.traffic) {
    total += amount;
    for (const auto& [place, share] : shares[from]) {
      if (const auto other = shares[to].find(place); other != shares[to].end()) {
        kept += amount * std::min(share, other->second);
      }
    }
  }
  return total > 0 ? std::min(1.0, kept / total) : 0;
}

double mean_loss(const Cluster& cluster, const std::vector<Shares>& shares,
                 const std::vector<int>& replicas) {
  std::vector<char> counted(shares.size());
  for (const Group& group : cluster.groups) {
    if (group.mobility != Mobility::resident && replicas[group.workload] > 1) {
      counted[group.workload] = 1;
    }
  }
  double sum = 0;
  for (std::size_t w = 0; w < shares.size(); ++w) {
    if (counted[w] != 0) {
      sum += std::ranges::max_element(shares[w], {}, &Shares::value_type::second)->second;
    }
  }
  return sum / std::max(1.0, static_cast<double>(std::ranges::count(counted, 1)));
}

void add_use(const Cluster& cluster, const Assignment& nodes, std::span<const int> drain,
             Figures& figures) {
  const std::size_t resources = std::min<std::size_t>(2, cluster.resources.size());
  for (std::size_t r = 0; r < resources; ++r) {
    std::vector<double> use(cluster.nodes.size());
    for (std::size_t g = 0; g < nodes.size(); ++g) {
      for (const int node : nodes[g]) {
        if (node != nowhere) {
          use[node] += static_cast<double>(cluster.groups[g].requests[r]);
        }
      }
    }
    std::vector<double> shares;
    for (int n = 0; n < std::ssize(use); ++n) {
      if (cluster.nodes[n].capacity[r] > 0 && !std::ranges::binary_search(drain, n)) {
        shares.push_back(use[n] / static_cast<double>(cluster.nodes[n].capacity[r]));
      }
    }
    const double count = std::max(1.0, static_cast<double>(shares.size()));
    double mean = 0;
    double variance = 0;
    for (const double share : shares) {
      mean += share / count;
      figures.peak = std::max(figures.peak, share);
    }
    for (const double share : shares) {
      variance += (share - mean) * (share - mean) / count;
    }
    figures.imbalance += std::sqrt(variance) / static_cast<double>(resources);
  }
}

}  // namespace

std::string_view name(Goal goal) {
  constexpr std::array names{"nodes", "traffic", "balance", "resilience"};
  return names.at(static_cast<std::size_t>(goal));
}

Assignment today(const Cluster& cluster) {
  Assignment nodes;
  for (const Group& group : cluster.groups) {
    std::ranges::transform(group.pods, std::back_inserter(nodes.emplace_back()), &Pod::node);
  }
  return nodes;
}

std::vector<int> unused_nodes(const Cluster& cluster, const Assignment& nodes) {
  std::vector<char> used(cluster.nodes.size());
  for (std::size_t g = 0; g < nodes.size(); ++g) {
    for (const int node : nodes[g]) {
      if (node != nowhere && cluster.groups[g].mobility != Mobility::resident) {
        used[node] = 1;
      }
    }
  }
  std::vector<int> unused;
  for (int n = 0; n < std::ssize(used); ++n) {
    if (used[n] == 0 && !cluster.nodes[n].kept) {
      unused.push_back(n);
    }
  }
  return unused;
}

Figures figures_of(const Cluster& cluster, const Assignment& nodes, std::span<const int> drain) {
  Figures figures;
  const std::vector<int> unused = unused_nodes(cluster, nodes);
  for (int n = 0; n < std::ssize(cluster.nodes); ++n) {
    if (!std::ranges::binary_search(unused, n)) {
      ++figures.nodes_used;
      figures.cost += cluster.nodes[n].price;
    }
  }
  std::vector<int> replicas;
  const auto by_node = shares_of(cluster, nodes, std::identity(), replicas);
  const auto zone_of = [&](int node) { return cluster.nodes[node].zone; };
  const auto by_zone = shares_of(cluster, nodes, zone_of, replicas);
  figures.node_traffic = kept_traffic(cluster, by_node);
  figures.zone_traffic = kept_traffic(cluster, by_zone);
  figures.node_loss = mean_loss(cluster, by_node, replicas);
  figures.zone_loss = mean_loss(cluster, by_zone, replicas);
  add_use(cluster, nodes, drain, figures);
  return figures;
}

}  // namespace skerry::placement
