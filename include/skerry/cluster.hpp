// Machines, the containers to be placed on them, and the rules that bind those. Kubernetes objects
// and TOML descriptions both become this. Everything refers to another thing by its place in a
// list.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace skerry::placement {

inline constexpr int nowhere = -1;

/// One for each of `Cluster::resources`.
using Amounts = std::vector<std::int64_t>;

struct Node {
  std::string name;
  Amounts capacity;
  int zone = 0;  ///< Or rack.
  double price = 1;
  double failure = 0;  ///< Its chance.
  bool kept = false;   ///< It counts as in use even when it is empty, as a control plane's does.
  bool ready = true;
  /// For each of its PreferNoSchedule taints, a toleration as JSON.
  std::vector<std::string> soft_tolerations{};
};

/// What sets a workload's number of replicas.
struct Demand {
  double load = 0;       ///< Shared equally among them.
  double threshold = 1;  ///< What one should carry.
  int least = 1;
  int most = 1;
};

/// A workload as kubectl knows it.
struct Object {
  std::string space;
  std::string name;
  std::string selector{};                  ///< Of its pods.
  std::vector<std::string> preferences{};  ///< Its terms of preferred node affinity, as JSON.
  std::vector<std::string> tolerations{};  ///< Likewise.
  std::vector<std::string> lost{};  ///< Its pods on nodes that are not ready, to be replaced.
  bool has_scratch = false;         ///< Whether a pod that moves loses an emptyDir.
};

struct Workload {
  std::string name;  ///< Such as `shop/cart`. No two have the same.
  std::string kind;  ///< Such as `Deployment`.
  std::optional<Demand> demand{};
  double failure = 0;  ///< The chance for one replica.
  Object object{};
};

struct Pod {
  std::string name;  ///< Empty for one that does not exist yet.
  int node = nowhere;
  bool ready = true;     ///< Whether disruption budgets count it, while it is where it started.
  bool surplus = false;  ///< It goes, because its workload shrinks.
};

enum class Mobility : unsigned char {
  free,
  pinned,    ///< It stays, and keeps its node in use. One that has no node gets none.
  resident,  ///< It stays, but goes with its node, as a DaemonSet's or a terminating one does.
};

/// Pods of one workload that no rule tells apart.
struct Group {
  int workload = 0;
  Amounts requests;  ///< With 1 for the resource `pods`, if there is one.
  int reach = 0;
  Mobility mobility = Mobility::free;
  std::string why_pinned{};
  bool surges = true;  ///< Whether a replacement can start before the old pod stops.
  std::vector<Pod> pods{};
  int priority = 0;  ///< Where not all waiting pods fit, those with more go first.
};

/// The nodes at which a pod may arrive, whatever else is on them. It may stay on any.
struct Reach {
  /// For each node: 0, or else the place from 1 of its reason.
  std::vector<std::uint8_t> refusals;
  /// Each completes "3 nodes ...", as "have the taint gpu=true:NoSchedule" does.
  std::vector<std::string> reasons{};

  [[nodiscard]] bool allows(int node) const { return refusals[node] == 0; }
};

struct Topology {
  std::vector<int> domains;  ///< For each node. A rule passes over one that has `nowhere`.
  int count = 0;
};

/// A rule among pods, which holds as each arrives. A group may be both an owner and a member.
struct Rule {
  enum class Kind : unsigned char {
    /// An owner does not join a member's domain, nor a member an owner's. Host ports are such.
    apart,
    /// An owner joins only a domain with a member, unless it is a member and there is no other.
    together,
    /// An owner joins only a domain whose members, with it if it is one, are at most `skew` more
    /// than the fewest in any domain.
    spread,
  };

  Kind kind = Kind::apart;
  int topology = 0;
  std::vector<int> owners;   ///< Groups, in order.
  std::vector<int> members;  ///< Likewise.
  int skew = 1;
  bool from_zero = false;  ///< Whether the fewest counts as 0, as under `minDomains`.
  std::string name{};      ///< Such as "the anti-affinity of shop/cart".
};

/// A PodDisruptionBudget.
struct Budget {
  std::string name;
  std::vector<int> groups;  ///< In order.
  int least_ready = 0;      ///< No eviction may leave fewer of their pods ready.
};

struct Traffic {
  int from = 0;  ///< A workload.
  int to = 0;
  double amount = 1;
};

struct Resource {
  std::string name;  ///< Such as `cpu`.
  double unit = 1;   ///< The amount that people call 1: 1,000 for a core.
};

struct Cluster {
  std::string title;
  std::vector<Resource> resources;  ///< From Kubernetes: `cpu`, `memory`, `pods`, and any others.
  std::vector<std::string> zones;
  std::vector<Node> nodes;
  std::vector<Workload> workloads;
  std::vector<Group> groups;
  std::vector<Reach> reaches;
  std::vector<Topology> topologies;
  std::vector<Rule> rules;
  std::vector<Budget> budgets;
  std::vector<Traffic> traffic;
  bool priced = false;             ///< Whether the user gave the prices.
  std::vector<std::string> notes;  ///< Sentences on what was assumed, pinned or left out.
};

/// For each group, the node of each of its pods.
using Assignment = std::vector<std::vector<int>>;

}  // namespace skerry::placement
