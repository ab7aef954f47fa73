// What each pod takes of a node, and what each node has.
#include <algorithm>
#include <array>
#include <bit>

#include "kubernetes/draft.hpp"

namespace skerry::kubernetes {
namespace {

using placement::Amounts;

/// For CPU and memory. kube-scheduler scores a pod that has no request by the same.
constexpr std::array<std::int64_t, 2> assumed{100, std::int64_t{200} << 20};
constexpr std::int64_t unstated = -1;
const std::string attached = "attached volumes of ";

Quantities requests_of(const Objects& objects, const Traits& traits, const std::string& space) {
  const Spec& spec = *traits.spec;
  const auto defaults = objects.default_requests.find(space);
  // A LimitRange that is newer than a pod still applies to its replacement.
  const bool defaulted =
      defaults != objects.default_requests.end() && !(traits.admitted && traits.resident);
  Quantities total;
  Quantities peak;
  for (auto [role, requests] : spec.containers) {
    if (defaulted) {
      requests.insert(defaults->second.begin(), defaults->second.end());
    }
    if (role == Container::Role::init) {
      add_to(requests, total);
      raise_to(peak, requests);
    } else {
      add_to(total, requests);
    }
  }
  raise_to(total, peak);
  total.insert(spec.pod_limits.begin(), spec.pod_limits.end());
  for (const auto& [name, amount] : spec.pod_requests) {
    total[name] = amount;
  }
  const auto runtime = objects.runtime_classes.find(spec.runtime_class);
  const bool inherits = spec.overhead.empty() && runtime != objects.runtime_classes.end();
  add_to(total, inherits ? runtime->second.overhead : spec.overhead);
  for (const auto& [driver, count] : traits.storage->attachments) {
    if (std::ranges::any_of(objects.attach_limits, [&, &name = driver](const auto& limits) {
          return limits.second.contains(name);
        })) {
      total[attached + driver] = count;
    }
  }
  total["pods"] = 1;
  return total;
}

std::int64_t capacity_of(const Objects& objects, const NodeObject& node, const std::string& name) {
  if (name.starts_with(attached)) {
    const auto limits = objects.attach_limits.find(node.name);
    const std::string driver = name.substr(attached.size());
    const bool limited = limits != objects.attach_limits.end() && limits->second.contains(driver);
    return limited ? limits->second.at(driver) : max_pods;
  }
  return node.allocatable.contains(name) ? node.allocatable.at(name) : 0;
}

/// Sums over a million pods must not overflow, so a vast resource is counted in larger units.
void fit_in_sums(Draft& draft, std::size_t r) {
  constexpr int max_bits = 43;
  std::int64_t largest = 0;
  for (const placement::Node& node : draft.cluster.nodes) {
    largest = std::max(largest, node.capacity[r]);
  }
  const int bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(largest)));
  const std::int64_t unit = std::int64_t{1} << std::max(0, bits - max_bits);
  draft.cluster.resources[r].unit /= static_cast<double>(unit);
  for (placement::Node& node : draft.cluster.nodes) {
    node.capacity[r] /= unit;
  }
  for (Replica& replica : draft.replicas) {
    if (std::int64_t& amount = replica.traits.requests[r]; amount > 0) {
      amount = std::min((amount - 1) / unit + 1, std::int64_t{1} << max_bits);
    }
  }
}

/// Pods that run today do fit, so where the assumed requests would not, they share what is left.
void assume_requests(Draft& draft, std::size_t r) {
  std::vector<std::int64_t> spare;
  spare.reserve(draft.cluster.nodes.size());
  for (const placement::Node& node : draft.cluster.nodes) {
    spare.push_back(node.capacity[r]);
  }
  std::vector<int> sharers(spare.size());
  for (const auto& [traits, pod, claims] : draft.replicas) {
    if (pod.node != nowhere) {
      spare[pod.node] -= std::max<std::int64_t>(0, traits.requests[r]);
      sharers[pod.node] += traits.requests[r] == unstated ? 1 : 0;
    }
  }
  for (auto& [traits, pod, claims] : draft.replicas) {
    if (std::int64_t& amount = traits.requests[r]; amount == unstated) {
      amount = pod.node == nowhere
                   ? assumed[r]
                   : std::clamp<std::int64_t>(spare[pod.node] / sharers[pod.node], 0, assumed[r]);
      traits.squeezed = traits.squeezed || amount < assumed[r] / 10;
      draft.remark(std::string("These have no ") + (r == 0 ? "CPU" : "memory") +
                       " requests, so each pod counts as " + (r == 0 ? "100m" : "200Mi") +
                       ", or as its share of what its node has left",
                   traits.workload);
    }
  }
}

}  // namespace

void add_requests(Draft& draft) {
  using Key = std::tuple<int, const Spec*, const Storage*, bool>;
  const auto key_of = [](const Traits& t) {
    return Key{t.workload, t.spec, t.storage, t.admitted && t.resident};
  };
  std::map<Key, Quantities> known;
  std::set<std::string> others;
  for (const Replica& replica : draft.replicas) {
    const Traits& traits = replica.traits;
    if (const auto [place, fresh] = known.try_emplace(key_of(traits)); fresh) {
      place->second =
          requests_of(draft.objects, traits, draft.cluster.workloads[traits.workload].object.space);
      for (const auto& [name, amount] : place->second) {
        if (amount > 0 && name != "cpu" && name != "memory" && name != "pods") {
          others.insert(name);
        }
      }
    }
  }
  constexpr double gibibyte = 1 << 30;
  std::vector<placement::Resource>& resources = draft.cluster.resources;
  resources = {{"cpu", 1000}, {"memory", gibibyte}, {"pods", 1}};
  for (const std::string& name : others) {
    const bool bytes = name == "ephemeral-storage" || name.starts_with("hugepages-");
    resources.push_back({name, bytes ? gibibyte : 1});
  }
  for (std::size_t r = 0; r < resources.size(); ++r) {
    const std::string& name = resources[r].name;
    for (int n = 0; const NodeObject& node : draft.objects.nodes) {
      draft.cluster.nodes[n++].capacity.push_back(capacity_of(draft.objects, node, name));
    }
    for (Replica& replica : draft.replicas) {
      const Quantities& requests = known.at(key_of(replica.traits));
      const std::int64_t otherwise = r < assumed.size() ? unstated : 0;
      replica.traits.requests.push_back(requests.contains(name) ? requests.at(name) : otherwise);
    }
    fit_in_sums(draft, r);
    if (r < assumed.size()) {
      assume_requests(draft, r);
    }
  }
}

}  // namespace skerry::kubernetes
