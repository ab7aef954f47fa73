#include "place/needs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace skerry::placement {
namespace {

constexpr std::size_t max_pools = 24;
constexpr std::size_t max_rules = 24;
constexpr int max_sizes = 6;
constexpr int shapes = 16;

using Mask = std::vector<char>;

class Surveyor {
 public:
  Surveyor(const Board& board, const Seats& seats) : board_(board), counts_(board.links.size()) {
    for (int p = 0; p < board.pods(); ++p) {
      counts_[board.group[p]] += seats[p] == nowhere ? 0 : 1;
    }
  }

  std::vector<Need> needs() {
    add_pool(Mask(board_.nodes, 1));
    add_shapes();
    std::map<int, int> pods_by_reach;
    for (const int g : board_.group) {
      ++pods_by_reach[board_.cluster.groups[g].reach];
    }
    for (const int reach : largest(pods_by_reach, max_pools)) {
      Mask pool(board_.nodes);
      for (int n = 0; n < board_.nodes; ++n) {
        pool[n] = board_.cluster.reaches[reach].allows(n) ? 1 : 0;
      }
      for (int p = 0; p < board_.pods(); ++p) {
        if (board_.cluster.groups[board_.group[p]].reach == reach && board_.home[p] != nowhere) {
          pool[board_.home[p]] = 1;
        }
      }
      if (std::ranges::count(pool, 0) > 0) {
        add_pool(pool);
      }
    }
    add_rules();
    return std::move(needs_);
  }

 private:
  static std::vector<int> largest(const std::map<int, int>& sizes, std::size_t most) {
    std::vector<int> keys;
    keys.reserve(sizes.size());
    for (const auto& [key, size] : sizes) {
      keys.push_back(key);
    }
    std::ranges::sort(keys, {}, [&](int key) { return std::pair(-sizes.at(key), key); });
    keys.resize(std::min(most, keys.size()));
    return keys;
  }

  template <class Supply>
  void add(double demand, Supply supply) {
    if (demand > 0) {
      Need& need = needs_.emplace_back(board_.nodes);
      for (int n = 0; n < board_.nodes; ++n) {
        need[n] = std::min(1.0, supply(n) / demand);
      }
    }
  }

  /// For the groups that can only be in the pool.
  void add_pool(const Mask& pool) {
    const Cluster& cluster = board_.cluster;
    Mask reach_within(cluster.reaches.size(), 1);
    for (std::size_t r = 0; r < reach_within.size(); ++r) {
      for (int n = 0; n < board_.nodes && reach_within[r] != 0; ++n) {
        reach_within[r] = pool[n] != 0 || !cluster.reaches[r].allows(n) ? 1 : 0;
      }
    }
    std::vector<int> counts = counts_;
    for (int p = 0; p < board_.pods(); ++p) {
      const int g = board_.group[p];
      if (reach_within[cluster.groups[g].reach] == 0 ||
          (board_.home[p] != nowhere && pool[board_.home[p]] == 0)) {
        counts[g] = 0;
      }
    }
    for (int d = 0; d < board_.dims; ++d) {
      const auto room = [&](int n) { return pool[n] != 0 ? board_.rooms[n * board_.dims + d] : 0; };
      std::map<double, double, std::greater<>> sizes;
      double demand = 0;
      for (int g = 0; g < std::ssize(counts); ++g) {
        if (const double size = board_.size_of(g)[d]; counts[g] > 0 && size > 0) {
          sizes[size] += counts[g];
          demand += size * counts[g];
        }
      }
      add(demand, room);
      // Large pods waste what is left beside them, so they are also counted whole.
      double pods = 0;
      for (int added = 0; const auto& [size, count] : sizes) {
        pods += count;
        if (pods * size > 0.5 * demand && added++ < max_sizes) {
          add(pods, [&](int n) { return std::floor(room(n) / size); });
        }
      }
    }
  }

  /// A node with much memory for its CPU can only use it for pods that are like that. The lesser of
  /// two resources, at any rate of exchange, sums to no more than a node has of it.
  void add_shapes() {
    const auto ratio_of = [&](int g) { return board_.size_of(g)[1] / board_.size_of(g)[0]; };
    std::vector<double> ratios;
    for (const int g : board_.dims < 2 ? std::vector<int>() : board_.group) {
      if (board_.size_of(g)[0] > 0 && board_.size_of(g)[1] > 0) {
        ratios.push_back(ratio_of(g));
      }
    }
    std::ranges::sort(ratios);
    double last = 0;
    for (int i = 0; i < shapes && !ratios.empty(); ++i) {
      const double rate = ratios[ratios.size() * (2 * i + 1) / (std::size_t{2} * shapes)];
      const auto lesser = [&](const double* amounts) {
        return std::min(rate * amounts[0], amounts[1]);
      };
      double demand = 0;
      for (int g = 0; g < std::ssize(counts_); ++g) {
        demand += counts_[g] * lesser(board_.size_of(g));
      }
      add(std::exchange(last, rate) == rate ? 0 : demand,
          [&](int n) { return lesser(&board_.rooms[static_cast<std::size_t>(n) * board_.dims]); });
    }
  }

  /// A node holds one pod of those that keep apart, or as many as it does today.
  void add_rules() {
    const Cluster& cluster = board_.cluster;
    const auto selves_of = [&](const Rule& rule) {
      std::vector<int> selves;
      std::ranges::set_intersection(rule.owners, rule.members, std::back_inserter(selves));
      return selves;
    };
    std::map<int, int> pods_by_rule;
    for (int r = 0; r < std::ssize(cluster.rules); ++r) {
      for (const int g : selves_of(cluster.rules[r])) {
        pods_by_rule[r] += cluster.rules[r].kind == Rule::Kind::apart ? counts_[g] : 0;
      }
    }
    for (const int r : largest(pods_by_rule, max_rules)) {
      const std::vector<int> selves = selves_of(cluster.rules[r]);
      std::vector<double> today(board_.nodes);
      for (const int g : selves) {
        for (int p = board_.first_pod[g]; p < board_.first_pod[g + 1]; ++p) {
          if (board_.home[p] != nowhere) {
            ++today[board_.home[p]];
          }
        }
      }
      add(pods_by_rule[r], [&](int n) -> double {
        if (std::ranges::none_of(selves, [&](int g) { return board_.admits(g, n); })) {
          return today[n];
        }
        const bool exempt = cluster.topologies[cluster.rules[r].topology].domains[n] == nowhere;
        return exempt ? pods_by_rule[r] : std::max(1.0, today[n]);
      });
    }
  }

  const Board& board_;
  std::vector<int> counts_;
  std::vector<Need> needs_;
};

/// Beyond the nodes that are in use in any case.
LowerBound bound_from(const Board& board, const Need& need) {
  std::vector<int> nodes;
  double given = 0;
  for (int n = 0; n < board.nodes; ++n) {
    if (board.forced[n] != 0) {
      given += need[n];
    } else if (need[n] > 0) {
      nodes.push_back(n);
    }
  }
  const auto price_of = [&](int n) { return board.cluster.nodes[n].price; };
  LowerBound bound;
  std::ranges::sort(nodes, std::greater(), [&](int n) { return need[n]; });
  for (double met = given; met < need_met && bound.nodes < std::ssize(nodes);) {
    met += need[nodes[bound.nodes++]];
  }
  std::ranges::sort(nodes, {}, [&](int n) { return price_of(n) / need[n]; });
  for (double met = given; const int n : nodes) {
    bound.cost += price_of(n) * std::clamp((need_met - met) / need[n], 0.0, 1.0);
    met += need[n];
  }
  std::ranges::sort(nodes, {}, price_of);
  const double cheapest =
      std::transform_reduce(nodes.begin(), nodes.begin() + bound.nodes, 0.0, std::plus(), price_of);
  bound.cost = std::max(bound.cost, cheapest);
  return bound;
}

/// A weighted mean of needs is one too. The one that is dearest to meet gives the bound of the
/// linear relaxation, and is found by raising the weights of those that the cheapest nodes miss.
Need blend_of(const Board& board, const std::vector<Need>& needs, bool priced) {
  constexpr int rounds = 120;
  const auto price_of = [&](int n) { return priced ? board.cluster.nodes[n].price : 1; };
  std::vector<int> nodes(board.nodes);
  std::iota(nodes.begin(), nodes.end(), 0);
  std::vector<double> weights(needs.size(), 1);
  Need best;
  double dearest = -1;
  for (int round = 0; round < rounds; ++round) {
    const double total = std::reduce(weights.begin(), weights.end());
    Need blend(board.nodes);
    for (std::size_t k = 0; k < needs.size(); ++k) {
      for (int n = 0; n < board.nodes; ++n) {
        blend[n] += weights[k] / total * needs[k][n];
      }
    }
    std::ranges::sort(nodes, {}, [&](int n) {
      return board.forced[n] != 0 ? -1 : price_of(n) / (blend[n] + 1e-100);
    });
    std::vector<double> taken(board.nodes);
    double cost = 0;
    for (double met = 0; const int n : nodes) {
      taken[n] = board.forced[n] != 0 ? 1 : std::clamp((1 - met) / (blend[n] + 1e-100), 0.0, 1.0);
      met += taken[n] * blend[n];
      cost += taken[n] * price_of(n);
    }
    if (cost > dearest) {
      dearest = cost;
      best = std::move(blend);
    }
    for (std::size_t k = 0; k < needs.size(); ++k) {
      const double met = std::inner_product(taken.begin(), taken.end(), needs[k].begin(), 0.0);
      weights[k] *= std::exp(4 * std::pow(0.96, round) * std::max(-1.0, 1 - met)) / total;
    }
  }
  return best;
}

}  // namespace

std::vector<Need> needs_of(const Board& board, const Seats& seats) {
  std::vector<Need> needs = Surveyor(board, seats).needs();
  if (needs.size() > 1) {
    Need by_number = blend_of(board, needs, false);
    needs.push_back(blend_of(board, needs, true));
    needs.push_back(std::move(by_number));
  }
  return needs;
}

LowerBound lower_bound_of(const Board& board, const std::vector<Need>& needs) {
  std::vector<std::pair<LowerBound, const Need*>> bounds;
  bounds.reserve(needs.size());
  for (const Need& need : needs) {
    bounds.emplace_back(bound_from(board, need), &need);
  }
  std::ranges::sort(bounds, {},
                    [](const auto& each) { return std::pair(-each.first.nodes, each.second); });
  // Needs that no node serves two of add up. Each in turn is the first to be taken.
  LowerBound best;
  for (std::size_t first = 0; first < bounds.size(); ++first) {
    LowerBound sum;
    Mask taken(board.nodes);
    for (const auto& [bound, need] : std::span(bounds).subspan(first)) {
      bool apart = true;
      for (int n = 0; n < board.nodes && apart; ++n) {
        apart = taken[n] == 0 || (*need)[n] == 0;
      }
      for (int n = 0; n < board.nodes && apart; ++n) {
        taken[n] = taken[n] != 0 || ((*need)[n] > 0 && board.forced[n] == 0) ? 1 : 0;
      }
      sum = apart ? LowerBound{sum.nodes + bound.nodes, sum.cost + bound.cost} : sum;
    }
    best = {std::max(best.nodes, sum.nodes), std::max(best.cost, sum.cost)};
  }
  for (int n = 0; n < board.nodes; ++n) {
    if (board.forced[n] != 0) {
      best = {best.nodes + 1, best.cost + board.cluster.nodes[n].price};
    }
  }
  return best;
}

}  // namespace skerry::placement
