// A description, laid out for the search. A genome is an `Assignment`: for each service, the
// machine of each of its replicas.
#pragma once

#include <vector>

#include "skerry/services.hpp"

namespace skerry::placement {

inline Demand demand_of(const Cluster& cluster, int service) {
  return cluster.workloads[service].demand.value_or(Demand());
}

/// The load that a machine may carry. Three thirds must fit, whatever their rounding.
inline double room_of(const Services& services, int machine, double headroom) {
  return services.capacity(machine) * (1 - headroom) * (1 + 1e-10);
}

struct ServiceModel {
  struct Machine {
    double room;
    double inverse;  ///< Of its capacity.
    double failure;
    int rack;
  };

  struct Service : Demand {
    double failure;
    std::vector<int> peers{};  ///< One for each call, whichever way it goes.
  };

  ServiceModel(const Services& described, const PlaceOptions& options);

  [[nodiscard]] bool placed() const { return !home.front().empty(); }

  const Services& description;
  std::vector<Machine> machines;
  std::vector<Service> services;
  std::vector<std::vector<int>> racks;  ///< The machines of each, largest first.
  Assignment home;                      ///< Today's.
  int max_moves;
};

}  // namespace skerry::placement
