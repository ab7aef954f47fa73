#include "place/board.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "place/referee.hpp"

namespace skerry::placement {

Board::Board(const Cluster& its_cluster, const Terms& terms)
    : cluster(its_cluster),
      nodes(static_cast<int>(cluster.nodes.size())),
      forced(nodes),
      sealed(nodes),
      barred(cluster.groups.size()),
      links(cluster.groups.size()),
      companions(cluster.groups.size()),
      peers(cluster.workloads.size()),
      replicas(cluster.workloads.size()),
      replicated(cluster.workloads.size()),
      groups_of(cluster.workloads.size()) {
  add_pods(terms);
  add_resources(terms);
  add_relations();
}

bool Board::find_way(const Referee& referee, int g, bool detours) {
  const Group& all = cluster.groups[g];
  bool evicted = true;
  for (int p = 0; p < std::ssize(all.pods); ++p) {
    evicted = evicted && (all.pods[p].node == nowhere || referee.may_evict(g, p));
  }
  // A pod that is yet to start will make room in the budget.
  evicted = evicted || std::ranges::count(all.pods, nowhere, &Pod::node) > 0;
  if (!evicted && !all.surges) {
    return false;
  }
  if (evicted && !referee.clings(g)) {
    return true;
  }
  std::vector<char>& bars = barred[g];
  for (int n = 0; n < nodes; ++n) {
    bars.push_back(referee.allows_sibling(g, n) ? 0 : 1);
  }
  const auto open = std::ranges::count(bars, 0);
  const auto holds_the_way = [&](const Pod& pod) {
    return pod.node != nowhere && bars[pod.node] == 0;
  };
  const bool way = open > 1 || (open == 1 && !std::ranges::all_of(all.pods, holds_the_way));
  if (open == nodes || !way || (detours && !referee.clings(g))) {
    bars = std::vector<char>();
  }
  return way;
}

void Board::add_pods(const Terms& terms) {
  std::vector<char> stuck(cluster.groups.size());
  for (const int g : terms.stuck) {
    stuck[g] = 1;
  }
  for (int n = 0; n < nodes; ++n) {
    forced[n] = cluster.nodes[n].kept ? 1 : 0;
  }
  const Referee referee(cluster);
  for (int g = 0; g < std::ssize(cluster.groups); ++g) {
    const Group& all = cluster.groups[g];
    const bool may_stop =
        all.mobility == Mobility::free && stuck[g] == 0 && find_way(referee, g, terms.detours);
    if (!may_stop && all.mobility == Mobility::free && !all.pods.empty()) {
      blocked.push_back(g);
    }
    first_pod.push_back(pods());
    groups_of[all.workload].push_back(g);
    for (int p = 0; p < std::ssize(all.pods); ++p) {
      const Pod& pod = all.pods[p];
      if (pod.surplus) {
        continue;
      }
      if (all.mobility == Mobility::free && (pod.node == nowhere || may_stop)) {
        group.push_back(g);
        workload.push_back(all.workload);
        index.push_back(p);
        home.push_back(pod.node);
      } else if (pod.node != nowhere) {
        fixed.emplace_back(g, pod.node);
        forced[pod.node] = forced[pod.node] != 0 || all.mobility != Mobility::resident ? 1 : 0;
      }
      if (++replicas[all.workload] > 1 && all.mobility != Mobility::resident) {
        replicated[all.workload] = 1;
      }
    }
  }
  first_pod.push_back(pods());
}

void Board::add_resources(const Terms& terms) {
  for (int r = 0; r < std::ssize(cluster.resources); ++r) {
    double total = 0;
    double held = 0;
    int askers = 0;
    for (const int g : group) {
      total += static_cast<double>(cluster.groups[g].requests[r]);
      askers += cluster.groups[g].requests[r] > 0 ? 1 : 0;
    }
    for (const auto& [g, node] : fixed) {
      held += static_cast<double>(cluster.groups[g].requests[r]);
    }
    const auto fills = [&](const Node& node) {
      return total + held > static_cast<double>(node.capacity[r]);
    };
    if (askers > 0 && (r < 2 || std::ranges::any_of(cluster.nodes, fills))) {
      resources.push_back(r);
      scales.push_back(askers / total);
    }
  }
  dims = static_cast<int>(resources.size());
  for (const Group& all : cluster.groups) {
    for (const int r : resources) {
      sizes.push_back(static_cast<double>(all.requests[r]));
    }
  }
  sizes.push_back(0);  // So that there is an address even with no dimension.
  std::vector<double> taken(static_cast<std::size_t>(nodes) * dims);
  const auto take = [&](std::vector<double>& use, int g, int node) {
    for (int d = 0; d < dims && node != nowhere; ++d) {
      use[node * dims + d] += size_of(g)[d];
    }
  };
  for (const auto& [g, node] : fixed) {
    take(taken, g, node);
  }
  std::vector<double> used = taken;
  for (int p = 0; p < pods(); ++p) {
    take(used, group[p], home[p]);
  }
  for (int n = 0, i = 0; n < nodes; ++n) {
    for (const int r : resources) {
      const auto capacity = static_cast<double>(cluster.nodes[n].capacity[r]);
      const double usable = std::floor(capacity * (1 - (r < 2 ? terms.headroom : 0)) + 1e-6);
      const bool excused = std::ranges::binary_search(terms.excused, n);
      const bool over = excused && used[i] > capacity;
      sealed[n] = sealed[n] != 0 || (over && used[i] > taken[i]) ? 1 : 0;
      limits.push_back(std::max(usable, excused ? used[i] : taken[i]));
      rooms.push_back(limits.back() - taken[i++]);
    }
  }
}

void Board::add_relations() {
  constexpr std::size_t max_companions = 32;
  for (int r = 0; r < std::ssize(cluster.rules); ++r) {
    const Rule& rule = cluster.rules[r];
    for (const int g : rule.members) {
      links[g].push_back({r, false, true});
    }
    for (const int g : rule.owners) {
      if (links[g].empty() || links[g].back().rule != r) {
        links[g].push_back({r, false, false});
      }
      links[g].back().owner = true;
    }
    const auto introduce = [&](const std::vector<int>& some, const std::vector<int>& others) {
      for (const int g : some) {
        std::copy_n(others.begin(), std::min(max_companions, others.size()),
                    std::back_inserter(companions[g]));
      }
    };
    if (rule.kind == Rule::Kind::together) {
      introduce(rule.owners, rule.members);
      introduce(rule.members, rule.owners);
    }
  }
  double total = 0;
  std::map<std::pair<int, int>, double> edges;
  for (const auto [from, to, amount] : cluster.traffic) {
    total += amount;
    if (from != to && amount > 0 && replicas[from] > 0 && replicas[to] > 0) {
      edges[{from, to}] += amount;
      edges[{to, from}] += amount;
    }
  }
  for (const auto& [ends, amount] : edges) {
    peers[ends.first].push_back({ends.second, amount / total});
  }
}

double Board::bulk_of(int g) const {
  double bulk = 0;
  for (int d = 0; d < dims; ++d) {
    bulk += size_of(g)[d] * scales[d];
  }
  return bulk;
}

Assignment Board::assignment_of(const Seats& seats) const {
  Assignment all = today(cluster);
  for (std::size_t g = 0; g < all.size(); ++g) {
    for (std::size_t p = 0; p < all[g].size(); ++p) {
      all[g][p] = cluster.groups[g].pods[p].surplus ? nowhere : all[g][p];
    }
  }
  for (int p = 0; p < pods(); ++p) {
    all[group[p]][index[p]] = seats[p];
  }
  return all;
}

}  // namespace skerry::placement
