#include "present/place.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "skerry/error.hpp"

namespace skerry::present {
namespace {

using namespace placement;

ServicesOutcome place_services(const PlaceRequest& request, Manifest input) {
  const Tables& tables = request.tables;
  if (tables.traffic || tables.prices || tables.loads) {
    throw Error(fmt::format(
        "tables of traffic, prices and loads go with Kubernetes objects, and {} gives its own",
        input.name));
  }
  Services services = Services::parse(std::move(input.text), std::move(input.name));
  ServicesResult result = place(services, request, request.search);
  return {request, std::move(services), std::move(result)};
}

ClusterOutcome place_pods(const PlaceRequest& request, std::vector<Manifest> inputs) {
  const ServiceSearch& search = request.search;
  if (search.objective || search.method != ServiceMethod::automatic || search.population ||
      search.crossovers || search.mutants || request.stop.generations || request.stop.target) {
    throw Error(
        "objective, algorithm, population, crossovers, mutants, generations and target are for a "
        "TOML description of services; for Kubernetes objects give a goal, a time or evaluations");
  }
  Cluster cluster = cluster_of(std::move(inputs), request.tables);
  PlaceResult result = place(cluster, request);
  result.notes.insert(result.notes.begin(), cluster.notes.begin(), cluster.notes.end());
  return {request, std::move(cluster), std::move(result)};
}

}  // namespace

bool ClusterOutcome::running() const {
  return std::ranges::any_of(cluster.groups, [](const Group& group) {
    return group.mobility != Mobility::resident &&
           std::ranges::any_of(group.pods, [](const Pod& pod) { return pod.node != nowhere; });
  });
}

bool describes_services(const Manifest& input) {
  // Neither JSON nor a manifest's YAML has a line that starts so.
  const std::string start =
      '\n' + input.text.substr(input.text.starts_with("\ufeff") ? 3 : 0, 1 << 16);
  return input.name.ends_with(".toml") || start.find("\n[services") != std::string::npos ||
         start.find("\n[machines") != std::string::npos;
}

PlaceOutcome answer(const PlaceRequest& request, std::vector<Manifest> inputs) {
  if (request.device == Device::cuda) {
    throw Error("placement is searched on the CPU alone; leave out the device, or make it cpu");
  }
  const auto description = std::ranges::find_if(inputs, describes_services);
  if (description == inputs.end()) {
    return place_pods(request, std::move(inputs));
  }
  if (inputs.size() > 1) {
    throw Error(fmt::format("{} describes services and machines, so it must be the only input",
                            description->name));
  }
  return place_services(request, std::move(*description));
}

}  // namespace skerry::present
