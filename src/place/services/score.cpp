// The objectives, worked out plainly and apart from the search's running totals.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "place/services/model.hpp"

namespace skerry::placement {
namespace {

using Counts = std::map<int, int>;

double network_of(const Services& services, const Assignment& nodes) {
  std::vector<Counts> racks(nodes.size());
  for (std::size_t s = 0; s < nodes.size(); ++s) {
    for (const int machine : nodes[s]) {
      ++racks[s][services.cluster.nodes[machine].zone];
    }
  }
  double network = 0;
  for (const Traffic& call : services.cluster.traffic) {
    double sum = 0;
    for (const auto& [here, callers] : racks[call.from]) {
      for (const auto& [there, callees] : racks[call.to]) {
        sum += callers * callees * (here == there ? services.within_rack : services.between_racks);
      }
    }
    const std::size_t pairs = nodes[call.from].size() * nodes[call.to].size();
    network += sum / std::max(1.0, static_cast<double>(pairs));
  }
  return network;
}

int moves_of(const Group& group, Counts planned, std::size_t replicas) {
  int stay = 0;
  for (const Pod& pod : group.pods) {
    stay += planned[pod.node]-- > 0 ? 1 : 0;
  }
  return static_cast<int>(std::min(group.pods.size(), replicas)) - stay;
}

}  // namespace

std::string_view name(Objective objective) {
  constexpr std::array names{"threshold", "balance",  "failure", "network",
                             "machines",  "weighted", "front"};
  return names.at(static_cast<std::size_t>(objective));
}

double Services::weighted(const Objectives& objectives) const {
  return std::inner_product(weights.begin(), weights.end(), objectives.begin(), 0.0);
}

ServicePlan score(const Services& services, Assignment nodes, double headroom) {
  const Cluster& cluster = services.cluster;
  ServicePlan plan;
  auto& [threshold, balance, failure, network] = plan.objectives;
  std::map<int, double> loads;
  for (int s = 0; s < std::ssize(nodes); ++s) {
    const Demand demand = demand_of(cluster, s);
    const double load = demand.load / std::max(1.0, static_cast<double>(nodes[s].size()));
    Counts counts;
    for (const int machine : nodes[s]) {
      ++counts[machine];
      loads[machine] += load;
    }
    double lost = 1;
    for (const auto& [machine, count] : counts) {
      lost *= cluster.nodes[machine].failure + std::pow(cluster.workloads[s].failure, count);
    }
    threshold += std::abs(load - demand.threshold);
    failure += lost;
    plan.moves += moves_of(cluster.groups[s], counts, nodes[s].size());
  }
  plan.nodes_used = static_cast<int>(loads.size());
  double mean = 0;
  for (const auto& [machine, load] : loads) {
    mean += load / services.capacity(machine) / plan.nodes_used;
    if (load > room_of(services, machine, headroom)) {
      plan.overloaded.push_back(machine);
    }
  }
  for (const auto& [machine, load] : loads) {
    balance += std::pow(load / services.capacity(machine) - mean, 2) / plan.nodes_used;
  }
  balance = std::sqrt(balance);
  network = network_of(services, nodes);
  plan.nodes = std::move(nodes);
  return plan;
}

}  // namespace skerry::placement
