// What a pod's spec says about where it can run.
#pragma once

#include "kubernetes/quantity.hpp"
#include "kubernetes/selector.hpp"

namespace skerry::kubernetes {

struct Container {
  enum class Role : unsigned char { init, sidecar, app };

  Role role = Role::app;
  Quantities requests;  ///< With the limits that stand for them.

  auto operator<=>(const Container&) const = default;
};

struct Taint {
  std::string key;
  std::string value;
  std::string effect;
};

struct Toleration {
  std::string key;
  bool any_value = false;
  std::string value{};
  std::string effect{};

  auto operator<=>(const Toleration&) const = default;
};

std::vector<Toleration> tolerations_of(Field list);
bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint);

/// What a pod asks of a node, whatever else is on it.
struct Wishes {
  Labels labels;
  NodeSelector affinity;  ///< Empty if there is none.
  std::vector<Toleration> tolerations;

  auto operator<=>(const Wishes&) const = default;
};

/// A term of affinity, of anti-affinity or of spread.
struct PodTerm {
  std::string topology;
  std::optional<Selector> selector;
  std::vector<std::string> same_keys;
  std::vector<std::string> other_keys;
  std::vector<std::string> spaces;
  std::optional<Selector> space_selector;

  auto operator<=>(const PodTerm&) const = default;
};

struct Spread {
  PodTerm term;
  int skew = 1;
  int least_domains = 1;
  bool honours_affinity = true;
  bool honours_taints = false;

  auto operator<=>(const Spread&) const = default;
};

struct HostPort {
  int port = 0;
  std::string protocol;
  std::string address;  ///< Empty for all.

  auto operator<=>(const HostPort&) const = default;
};

struct Spec {
  std::vector<Container> containers;  ///< In the order in which they start.
  Quantities pod_requests;
  Quantities pod_limits;
  Quantities overhead;
  std::string runtime_class;
  Wishes wishes;
  std::vector<PodTerm> affinity;
  std::vector<PodTerm> anti_affinity;
  std::vector<Spread> spreads;
  std::vector<HostPort> ports;
  std::vector<std::string> preferences;  ///< The terms of preferred node affinity, as JSON.
  std::vector<std::string> tolerations;  ///< Likewise.
  std::string unmodelled;                ///< Why it can be given no node.
  std::string held;                      ///< Why it must not be stopped once it runs.
  bool host_network = false;
  std::string priority_class;
  std::optional<int> priority;  ///< A live pod has its class's.
  bool preempts = true;
  bool safe_to_evict = false;
  bool has_scratch = false;  ///< An emptyDir on disk.

  auto operator<=>(const Spec&) const = default;
};

/// Of a Pod, or of a template for one.
Spec spec_of(Field pod);

}  // namespace skerry::kubernetes
