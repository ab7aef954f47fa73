// Which workload each pod belongs to, and which pods are still to be made.
#include <fmt/core.h>

#include <algorithm>

#include "kubernetes/draft.hpp"
#include "skerry/error.hpp"

namespace skerry::kubernetes {
namespace {

const std::string hash_label = "pod-template-hash";

/// The controller's own, and those that the DaemonSet controller adds.
Wishes wishes_of_daemon(const Objects& objects, const Spec& spec) {
  Wishes wishes = wishes_of(objects, spec);
  for (const std::string trouble : {"not-ready", "unreachable"}) {
    wishes.tolerations.push_back({"node.kubernetes.io/" + trouble, true, "", "NoExecute"});
  }
  for (const std::string trouble : {"disk-pressure", "memory-pressure", "pid-pressure",
                                    "unschedulable", "network-unavailable"}) {
    if (spec.host_network || trouble != "network-unavailable") {
      wishes.tolerations.push_back({"node.kubernetes.io/" + trouble, true, "", "NoSchedule"});
    }
  }
  return wishes;
}

class Census {
 public:
  explicit Census(Draft& draft) : draft_(draft), objects_(draft.objects) {
    for (const auto& [reference, controller] : objects_.controllers) {
      if (top_of(reference) == reference) {
        workload_of(reference);
      }
    }
  }

  void run() {
    for (const auto& [name, pod] : objects_.pods) {
      if (!pod.finished && !(pod.terminating && pod.node.empty())) {
        add_pod(name, pod);
      }
    }
    // ReplicaSets stand in for a Deployment of which there is no other sign.
    for (const auto& [reference, controller] : objects_.controllers) {
      if (const Reference top = top_of(reference); top != reference && controller.replicas > 0) {
        const int workload = workload_of(top);
        if (draft_.controllers[workload] == nullptr && live_[workload] == 0) {
          draft_.controllers[workload] = &controller;
        }
      }
    }
    for (int w = 0; w < std::ssize(live_); ++w) {
      complete(w);
    }
  }

 private:
  [[nodiscard]] Reference top_of(const Reference& reference) const {
    const auto found = objects_.controllers.find(reference);
    const bool managed = reference.kind == "ReplicaSet" && found != objects_.controllers.end();
    return managed ? found->second.owner.value_or(reference) : reference;
  }

  [[nodiscard]] Reference top_of(const Name& name, const PodObject& pod) const {
    const auto without = [](const Name& whole, const std::string& end) {
      const bool has = whole.name.ends_with("-" + end);
      return Name{whole.space,
                  whole.name.substr(0, whole.name.size() - (has ? end.size() + 1 : 0))};
    };
    if (pod.mirror) {
      return {without(name, pod.node), "static Pod"};
    }
    if (!pod.owner) {
      return {name, "Pod"};
    }
    const Reference& owner = *pod.owner;
    if (owner.kind != "ReplicaSet" || objects_.controllers.contains(owner)) {
      return top_of(owner);
    }
    if (const auto hash = pod.labels->find(hash_label); hash != pod.labels->end()) {
      if (const Name stem = without(owner.name, hash->second); stem != owner.name) {
        return {stem, "Deployment"};
      }
    }
    const Reference stem{{name.space, owner.name.name.substr(0, owner.name.name.rfind('-'))},
                         "Deployment"};
    const auto found = objects_.controllers.find(stem);
    return found != objects_.controllers.end() && matches(found->second.selector, *pod.labels)
               ? stem
               : owner;
  }

  int workload_of(const Reference& reference) {
    const auto [place, fresh] = workloads_.emplace(reference, live_.size());
    if (fresh) {
      const auto& [name, kind] = reference;
      std::string title = name.text();
      while (!titles_.insert(title).second) {
        title += fmt::format(" ({})", kind);
      }
      placement::Workload workload{title, kind};
      workload.object = {name.space, name.name};
      const auto found = objects_.controllers.find(reference);
      const Controller* controller = found == objects_.controllers.end() ? nullptr : &found->second;
      draft_.cluster.workloads.push_back(std::move(workload));
      draft_.controllers.push_back(controller);
      draft_.scales.push_back(0);
      live_.push_back(0);
    }
    return place->second;
  }

  void add_pod(const Name& name, const PodObject& pod) {
    const int workload = workload_of(top_of(name, pod));
    live_[workload] += pod.terminating ? 0 : 1;
    Replica replica{{workload, pod.spec, pod.labels}, {name.name, nowhere, pod.ready}, pod.claims};
    replica.traits.admitted = pod.admitted;
    replica.traits.terminating = pod.terminating;
    replica.traits.resident =
        pod.terminating || pod.mirror || draft_.cluster.workloads[workload].kind == "DaemonSet";
    const auto node = objects_.node_index.find(pod.node);
    if (node != objects_.node_index.end() && !objects_.nodes[node->second].ready &&
        !replica.traits.resident) {
      cut_off(replica);
    }
    add(std::move(replica), pod.node);
  }

  /// Kubernetes soon evicts a pod whose node is not ready, and it then lingers as terminating. Its
  /// replacement needs room, unless that must wait for its name or its volume.
  void cut_off(Replica& replica) {
    placement::Workload& workload = draft_.cluster.workloads[replica.traits.workload];
    const Spec& spec = *replica.traits.spec;
    replica.pod.ready = false;
    if (!scales(workload) || workload.kind == "StatefulSet" || !replica.claims.empty() ||
        !spec.held.empty() || !spec.unmodelled.empty()) {
      replica.traits.cut_off = true;
      return;
    }
    add({replica.traits, {}}, "");
    replica.traits.terminating = replica.traits.resident = true;
    workload.object.lost.push_back(replica.pod.name);
    draft_.remark(
        "Pods of these are on nodes that are not ready, so plans place their replacements",
        replica.traits.workload);
  }

  void add(Replica replica, const std::string& node) {
    const int workload = replica.traits.workload;
    if (const auto found = objects_.node_index.find(node); found != objects_.node_index.end()) {
      replica.pod.node = found->second;
    } else if (!node.empty() || replica.traits.resident) {
      draft_.remark("Pods of these are left out, as their nodes are not in the input", workload);
      if (!node.empty()) {
        draft_.objects.remarks["Pods name these nodes, which are not in the input"].insert(node);
      }
      return;
    }
    if (replica.traits.resident && !replica.traits.terminating) {
      served_.emplace(workload, replica.pod.node);
    }
    if (std::ssize(draft_.replicas) == max_pods) {
      throw Error(fmt::format("with {}, there are more pods than the limit of {}",
                              draft_.cluster.workloads[workload].name, max_pods));
    }
    draft_.replicas.push_back(std::move(replica));
  }

  void complete(int workload) {
    const Controller* controller = draft_.controllers[workload];
    const std::string& kind = draft_.cluster.workloads[workload].kind;
    draft_.scales[workload] = live_[workload];
    if (controller == nullptr) {
      return;
    }
    if (kind == "DaemonSet") {
      const Wishes wishes = wishes_of_daemon(objects_, *controller->pod.spec);
      for (int n = 0; const NodeObject& node : objects_.nodes) {
        if (controller->replicas > 0 && !served_.contains({workload, n++}) &&
            is_wanted(wishes, node) && untolerated(wishes, node) == nullptr) {
          Replica replica = new_replica(draft_, workload, 0);
          replica.traits.resident = true;
          add(std::move(replica), node.name);
        }
      }
      return;
    }
    draft_.scales[workload] = controller->replicas;
    for (int i = 0; live_[workload] == 0 && i < controller->replicas; ++i) {
      add(new_replica(draft_, workload, i), controller->pod.node);
    }
    if (live_[workload] != 0 && live_[workload] != controller->replicas && kind != "Job") {
      draft_.remark("These have more or fewer pods than replicas, and their pods are what count",
                    workload);
    }
  }

  Draft& draft_;
  const Objects& objects_;
  std::map<Reference, int> workloads_;
  std::set<std::string> titles_;
  std::vector<int> live_;
  std::set<std::pair<int, int>> served_;  ///< Daemons and their nodes.
};

}  // namespace

void add_workloads(Draft& draft) { Census(draft).run(); }

Replica new_replica(Draft& draft, int workload, int ordinal) {
  const Controller& controller = *draft.controllers[workload];
  const std::string& kind = draft.cluster.workloads[workload].kind;
  const std::string& name = draft.cluster.workloads[workload].object.name;
  Replica replica{{workload, controller.pod.spec}, {}, controller.pod.claims};
  // Rules may choose by the labels that controllers add.
  Labels labels = *controller.pod.labels;
  if (kind == "Deployment") {
    labels.emplace(hash_label, name);
  } else if (kind == "Job") {
    labels.insert({{"job-name", name}, {"batch.kubernetes.io/job-name", name}});
  } else if (kind == "StatefulSet") {
    const std::string index = std::to_string(controller.first_ordinal + ordinal);
    labels.insert({{"controller-revision-hash", name},
                   {"apps.kubernetes.io/pod-index", index},
                   {"statefulset.kubernetes.io/pod-name", name + "-" + index}});
    for (const auto& [prefix, claim] : controller.claim_templates) {
      replica.claims.push_back(fmt::format("{}-{}-{}", prefix, name, index));
      draft.objects.claims.emplace(
          Name{draft.cluster.workloads[workload].object.space, replica.claims.back()}, claim);
    }
  }
  replica.traits.labels = &*draft.objects.label_sets.insert(std::move(labels)).first;
  return replica;
}

bool scales(const placement::Workload& workload) {
  return workload.kind == "Deployment" || workload.kind == "ReplicaSet" ||
         workload.kind == "StatefulSet" || workload.kind == "ReplicationController";
}

}  // namespace skerry::kubernetes
