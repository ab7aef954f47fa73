// The stages by which objects become a cluster, and what they hand on.
#pragma once

#include "kubernetes/objects.hpp"

namespace skerry::kubernetes {

using placement::nowhere;

/// What a pod's claims ask of it.
struct Storage {
  std::vector<NodeSelector> nodes;
  Quantities attachments;  ///< By driver.
  std::string unmodelled;
  bool one_node = false;

  auto operator<=>(const Storage&) const = default;
};

/// All that the rules can see of a pod.
struct Traits {
  int workload = 0;
  const Spec* spec = nullptr;
  const Labels* labels = nullptr;
  const Storage* storage = nullptr;
  placement::Amounts requests{};
  bool admitted = false;
  bool running = false;
  bool terminating = false;
  bool resident = false;
  bool cut_off = false;   ///< Its node is not ready.
  bool squeezed = false;  ///< It has no request, and its node has no room for an assumed one.

  auto operator<=>(const Traits&) const = default;
};

struct Replica {
  Traits traits;
  placement::Pod pod;
  std::vector<std::string> claims{};
};

/// Pods with the same traits.
struct Batch {
  Traits traits;
  placement::Group group;
  /// Its parts in rules and budgets. Batches that agree on these, and on `group`, become one.
  std::vector<int> owned{};
  std::vector<int> joined{};
  std::vector<int> budgets{};

  /// The first reason holds, and a resident needs none.
  void pin(const std::string& why) {
    if (group.mobility == placement::Mobility::free && !why.empty()) {
      group.mobility = placement::Mobility::pinned;
      group.why_pinned = why;
    }
  }
};

struct Draft {
  Objects objects;
  placement::Cluster cluster;
  std::vector<const Controller*> controllers;  ///< For each workload, if it is in the input.
  std::vector<int> scales;  ///< For each workload, the replicas that its budgets expect.
  std::vector<Replica> replicas;
  std::set<Storage> storages;
  std::vector<Batch> batches;

  void remark(const std::string& text, int workload) {
    objects.remarks[text].insert(cluster.workloads[workload].name);
  }
};

/// Gives each pod its workload, and makes those that templates call for.
void add_workloads(Draft& draft);
/// A pod from the workload's template.
Replica new_replica(Draft& draft, int workload, int ordinal);
bool scales(const placement::Workload& workload);

void apply_tables(Draft& draft, const placement::Tables& tables);
void add_storage(Draft& draft);
/// Also sets the cluster's resources and the nodes' capacities.
void add_requests(Draft& draft);

/// The spec's own, with those of its RuntimeClass.
Wishes wishes_of(const Objects& objects, const Spec& spec);
bool is_wanted(const Wishes& wishes, const NodeObject& node);
const Taint* untolerated(const Wishes& wishes, const NodeObject& node);
void add_reaches(Draft& draft);
/// Budgets too. Their lists of groups are left empty: each batch lists its own parts.
void add_rules(Draft& draft);

}  // namespace skerry::kubernetes
