// Traffic, prices and loads, which Kubernetes' objects do not hold.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/suggest.hpp"
#include "io/table.hpp"
#include "kubernetes/draft.hpp"

namespace skerry::kubernetes {
namespace {

using placement::Cluster;

int column_of(const io::Table& table, std::string_view name) {
  const auto found = std::ranges::find_if(
      table.names(), [&](const std::string& each) { return same_letters(each, name); });
  return table.column(found == table.names().end() ? name : *found);
}

class Directory {
 public:
  explicit Directory(const Cluster& cluster) : cluster_(cluster) {
    for (int w = 0; const placement::Workload& workload : cluster.workloads) {
      named_[workload.name].push_back(w);
      named_[workload.object.name].push_back(w++);
    }
  }

  [[nodiscard]] int at(const io::Table& table, int row, int column) const {
    const std::string name = table.text(row, column);
    const auto found = named_.find(name);
    if (found == named_.end()) {
      std::vector<std::string_view> known;
      known.reserve(cluster_.workloads.size());
      for (const placement::Workload& workload : cluster_.workloads) {
        known.emplace_back(name.find('/') == std::string::npos ? workload.object.name
                                                               : workload.name);
      }
      table.fail(row, column,
                 fmt::format("there is no workload '{}'; {}", name, io::suggest(name, known)));
    }
    const std::vector<int>& all = found->second;
    if (all.size() > 1) {
      table.fail(row, column,
                 fmt::format("'{}' could be {} or {}; write the one that is meant", name,
                             cluster_.workloads[all[0]].name, cluster_.workloads[all[1]].name));
    }
    return all[0];
  }

 private:
  const Cluster& cluster_;
  std::map<std::string, std::vector<int>> named_;
};

std::vector<double> amounts_in(const io::Table& table, std::string_view name, bool whole = false) {
  constexpr double max_amount = 1e30;
  const int column = column_of(table, name);
  std::vector<double> values = table.complete_numbers(column);
  for (int row = 0; const double value : values) {
    if (value < 0 || value > (whole ? max_pods : max_amount) ||
        (whole && value != std::floor(value))) {
      table.fail(row, column,
                 fmt::format("{} must be a {}number from 0 to {}", name, whole ? "whole " : "",
                             whole ? max_pods : max_amount));
    }
    ++row;
  }
  return values;
}

void read_traffic(Draft& draft, const io::Table& table) {
  const Directory directory(draft.cluster);
  const int from = column_of(table, "from");
  const int to = column_of(table, "to");
  std::map<std::pair<int, int>, double> sums;
  for (int row = 0; const double amount : amounts_in(table, "traffic")) {
    const int caller = directory.at(table, row, from);
    sums[{caller, directory.at(table, row, to)}] += amount;
    ++row;
  }
  for (const auto& [ends, amount] : sums) {
    if (ends.first == ends.second) {
      draft.remark("Traffic from each of these to itself is left out", ends.first);
    } else if (amount > 0) {
      draft.cluster.traffic.push_back({ends.first, ends.second, amount});
    }
  }
}

void read_prices(Draft& draft, const io::Table& table, const std::string& file) {
  const int column = column_of(table, "node");
  std::map<std::string, double> prices;
  for (int row = 0; const double price : amounts_in(table, "price")) {
    if (prices.emplace(table.text(row, column), price).first->second != price) {
      table.fail(row, column, "this already has another price");
    }
    ++row;
  }
  for (int n = 0; const NodeObject& node : draft.objects.nodes) {
    auto found = prices.find(node.name);
    for (const char* key :
         {"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"}) {
      if (found == prices.end() && node.labels.contains(key)) {
        found = prices.find(node.labels.at(key));
      }
    }
    if (found == prices.end()) {
      throw Error(io::printable(fmt::format(
          "{} has no price for the node {}; add a row with its name or its instance type", file,
          node.name)));
    }
    draft.cluster.nodes[n++].price = found->second;
  }
  draft.cluster.priced = true;
}

/// Marks those that go first: the ones with no node, then those on the nodes with the fewest pods.
/// A StatefulSet can only lose its last.
void shrink(Draft& draft, std::vector<int> pods, int keep, bool ordered, std::vector<int>& crowds) {
  const auto rank = [&](int index) {
    const placement::Pod& pod = draft.replicas[index].pod;
    const int crowd = pod.node == nowhere ? 0 : crowds[pod.node];
    // A ReplicaSet drops pods that are not ready first, whatever it is told.
    return ordered ? std::tuple(-static_cast<int>(pod.name.size()), -index, 0)
                   : std::tuple(pod.node != nowhere && pod.ready ? 1 : 0, crowd, pod.node);
  };
  std::ranges::sort(pods, {}, [&](int index) { return std::pair(rank(index), index); });
  pods.resize(pods.size() - keep);
  for (const int index : pods) {
    placement::Pod& pod = draft.replicas[index].pod;
    pod.surplus = true;
    if (pod.node != nowhere) {
      --crowds[pod.node];
    }
  }
}

void read_loads(Draft& draft, const io::Table& table) {
  const Directory directory(draft.cluster);
  const int column = column_of(table, "workload");
  const std::vector<double> loads = amounts_in(table, "load");
  const std::vector<double> each = amounts_in(table, "per_replica");
  const std::vector<double> least = amounts_in(table, "min", true);
  const std::vector<double> most = amounts_in(table, "max", true);
  std::vector<std::vector<int>> pods(draft.cluster.workloads.size());
  std::vector<int> crowds(draft.cluster.nodes.size());
  for (int i = 0; const Replica& replica : draft.replicas) {
    if (!replica.traits.resident) {
      pods[replica.traits.workload].push_back(i);
      if (replica.pod.node != nowhere) {
        ++crowds[replica.pod.node];
      }
    }
    ++i;
  }
  for (int row = 0; row < table.rows(); ++row) {
    const int w = directory.at(table, row, column);
    placement::Workload& workload = draft.cluster.workloads[w];
    const auto require = [&](bool holds, std::string_view name, const std::string& message) {
      if (!holds) {
        table.fail(row, column_of(table, name), message);
      }
    };
    require(!workload.demand, "workload", "this workload already has a row");
    require(scales(workload), "workload", "a " + workload.kind + " has no replicas to set");
    require(each[row] > 0, "per_replica", "per_replica must be more than 0");
    require(least[row] <= most[row], "max", "max must be at least min");
    workload.demand = {loads[row], each[row], static_cast<int>(least[row]),
                       static_cast<int>(most[row])};
    // 2.1 / 0.3 is a little over 7 in binary.
    const double needed = std::ceil(loads[row] / each[row] * (1 - 1e-12));
    const int wanted = static_cast<int>(std::clamp(needed, least[row], most[row]));
    const int have = static_cast<int>(pods[w].size());
    const bool ordered = workload.kind == "StatefulSet";
    const bool copies = have > 0 && !(ordered && draft.controllers[w] != nullptr);
    require(wanted <= have || copies || draft.controllers[w] != nullptr, "workload",
            "the input has no pod or template for this workload");
    require(std::ssize(draft.replicas) + wanted - have <= max_pods, "max",
            fmt::format("this makes more pods than the limit of {}", max_pods));
    draft.scales[w] = wanted;
    shrink(draft, pods[w], std::min(wanted, have), ordered, crowds);
    for (int i = have; i < wanted; ++i) {
      // A live pod also shows the sidecars that are injected.
      Replica replica = copies ? draft.replicas[pods[w].back()] : new_replica(draft, w, i);
      replica.pod = {};
      draft.replicas.push_back(std::move(replica));
    }
  }
}

}  // namespace

void apply_tables(Draft& draft, const placement::Tables& tables) {
  if (tables.traffic) {
    read_traffic(draft, io::Table::read(*tables.traffic));
  }
  if (tables.prices) {
    read_prices(draft, io::Table::read(*tables.prices), tables.prices->string());
  }
  if (tables.loads) {
    read_loads(draft, io::Table::read(*tables.loads));
  }
}

}  // namespace skerry::kubernetes
