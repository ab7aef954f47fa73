#include "place/services/model.hpp"

#include <algorithm>
#include <climits>

namespace skerry::placement {

ServiceModel::ServiceModel(const Services& described, const PlaceOptions& options)
    : description(described),
      racks(described.cluster.zones.size()),
      home(today(described.cluster)),
      max_moves(options.max_moves.value_or(INT_MAX)) {
  const Cluster& cluster = described.cluster;
  for (int m = 0; const Node& node : cluster.nodes) {
    machines.push_back({room_of(described, m, options.headroom), 1 / described.capacity(m),
                        node.failure, node.zone});
    racks[node.zone].push_back(m++);
  }
  for (std::vector<int>& rack : racks) {
    std::ranges::sort(rack, {}, [&](int m) { return std::pair(-machines[m].room, m); });
  }
  for (int s = 0; const Workload& workload : cluster.workloads) {
    services.push_back({demand_of(cluster, s++), workload.failure});
  }
  for (const Traffic& call : cluster.traffic) {
    services[call.from].peers.push_back(call.to);
    services[call.to].peers.push_back(call.from);
  }
}

}  // namespace skerry::placement
