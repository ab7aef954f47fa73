#include "kubernetes/spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <set>

namespace skerry::kubernetes {
namespace {

constexpr std::string_view required = "requiredDuringSchedulingIgnoredDuringExecution";

void read_containers(Field pod, bool init, Spec& spec) {
  const Field list = pod["spec"][init ? "initContainers" : "containers"];
  const std::vector<Field> containers = list.items();
  if (!init && containers.empty()) {
    list.fail("a pod needs at least one container");
  }
  const auto statuses = pod["status"][init ? "initContainerStatuses" : "containerStatuses"].items();
  for (const Field field : containers) {
    using Role = Container::Role;
    const Role early = field["restartPolicy"].text() == "Always" ? Role::sidecar : Role::init;
    const Field resources = field["resources"];
    for (const Field member : resources.members()) {
      if (member.key() != "requests" && member.key() != "limits" && member.key() != "claims") {
        member.fail("resources have only requests, limits and claims");
      }
    }
    Container container{init ? early : Role::app, quantities_of(resources["requests"])};
    container.requests.merge(quantities_of(resources["limits"]));
    // One that is being resized holds the larger of its old and new requests.
    for (const Field status : statuses) {
      if (status["name"].text() == field["name"].text()) {
        raise_to(container.requests, quantities_of(status["allocatedResources"]));
        raise_to(container.requests, quantities_of(status["resources"]["requests"]));
      }
    }
    for (const Field port : field["ports"].items()) {
      constexpr int max_port = 65535;
      int number = port["hostPort"].count(0, 0, max_port);
      if (number == 0 && spec.host_network) {
        number = port["containerPort"].count(0, 0, max_port);
      }
      if (number > 0 && container.role != Role::init) {
        const std::string address = port["hostIP"].text();
        spec.ports.push_back({number, port["protocol"].one_of({"TCP", "UDP", "SCTP"}),
                              address == "0.0.0.0" ? "" : address});
      }
    }
    spec.containers.push_back(std::move(container));
  }
}

PodTerm term_of(Field term) {
  return {term["topologyKey"].required_text(), selector_of(term["labelSelector"]),
          term["matchLabelKeys"].texts(),      term["mismatchLabelKeys"].texts(),
          term["namespaces"].texts(),          selector_of(term["namespaceSelector"])};
}

/// A misspelt rule would otherwise be passed over.
Field with_only(Field mapping, std::initializer_list<std::string_view> keys) {
  for (const Field member : mapping.members()) {
    if (std::ranges::find(keys, member.key()) == keys.end()) {
      member.fail("Kubernetes has no such field");
    }
  }
  return mapping;
}

void read_rules(Field field, Spec& spec) {
  constexpr std::string_view preferred = "preferredDuringSchedulingIgnoredDuringExecution";
  const Field affinity =
      with_only(field["affinity"], {"nodeAffinity", "podAffinity", "podAntiAffinity"});
  const auto part = [&](std::string_view key) {
    return with_only(affinity[key], {required, preferred});
  };
  spec.wishes = {labels_of(field["nodeSelector"]), node_selector_of(part("nodeAffinity")[required]),
                 tolerations_of(field["tolerations"])};
  for (const Field term : affinity["nodeAffinity"][preferred].items()) {
    spec.preferences.push_back(term.json());
  }
  for (const Field toleration : field["tolerations"].items()) {
    spec.tolerations.push_back(toleration.json());
  }
  for (const Field term : part("podAffinity")[required].items()) {
    spec.affinity.push_back(term_of(term));
  }
  for (const Field term : part("podAntiAffinity")[required].items()) {
    spec.anti_affinity.push_back(term_of(term));
  }
  for (const Field spread : field["topologySpreadConstraints"].items()) {
    if (spread["whenUnsatisfiable"].one_of({"DoNotSchedule", "ScheduleAnyway"}) ==
        "DoNotSchedule") {
      if (!spread["maxSkew"]) {
        spread["maxSkew"].fail("this is missing");
      }
      spec.spreads.push_back({term_of(spread), spread["maxSkew"].count(1, 1),
                              spread["minDomains"].count(1, 1),
                              spread["nodeAffinityPolicy"].one_of({"Honor", "Ignore"}) == "Honor",
                              spread["nodeTaintsPolicy"].one_of({"Ignore", "Honor"}) == "Honor"});
    }
  }
}

void read_volumes(Field list, Spec& spec) {
  static const std::set<std::string_view> anywhere{
      "name", "configMap", "secret", "projected", "downwardAPI",
      "nfs",  "csi",       "image",  "gitRepo",   "persistentVolumeClaim"};
  for (const Field volume : list.items()) {
    for (const Field source : volume.members()) {
      if (source.key() == "emptyDir") {
        spec.has_scratch =
            spec.has_scratch || (!spec.safe_to_evict && source["medium"].text().empty());
      } else if (source.key() == "hostPath") {
        spec.held = spec.safe_to_evict ? spec.held : "its hostPath volume stays with the node";
      } else if (source && !anywhere.contains(source.key())) {
        spec.unmodelled = fmt::format("volumes of the type {} are not modelled", source.key());
      }
    }
  }
}

}  // namespace

std::vector<Toleration> tolerations_of(Field list) {
  std::vector<Toleration> tolerations;
  for (const Field item : list.items()) {
    tolerations.push_back(
        {item["key"].text(), item["operator"].one_of({"Equal", "Exists"}) == "Exists",
         item["value"].text(),
         item["effect"].one_of({"", "NoSchedule", "NoExecute", "PreferNoSchedule"})});
  }
  return tolerations;
}

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& each) {
    return (each.effect.empty() || each.effect == taint.effect) &&
           (each.key.empty() || each.key == taint.key) &&
           (each.any_value || each.value == taint.value);
  });
}

Spec spec_of(Field pod) {
  const Field field = pod["spec"];
  Spec spec;
  spec.host_network = field["hostNetwork"].flag();
  read_containers(pod, true, spec);
  read_containers(pod, false, spec);
  spec.pod_requests = quantities_of(field["resources"]["requests"]);
  spec.pod_limits = quantities_of(field["resources"]["limits"]);
  spec.overhead = quantities_of(field["overhead"]);
  spec.runtime_class = field["runtimeClassName"].text();
  spec.priority_class = field["priorityClassName"].text();
  if (const Field priority = field["priority"]) {
    spec.priority = priority.count(0, INT_MIN, INT_MAX);
  }
  spec.preempts = field["preemptionPolicy"].text() != "Never";
  read_rules(field, spec);

  const Field annotations = pod["metadata"]["annotations"];
  const std::string safe = annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"].text();
  spec.safe_to_evict = safe == "true";
  read_volumes(field["volumes"], spec);
  if (safe == "false" || annotations["karpenter.sh/do-not-disrupt"].text() == "true") {
    spec.held = "an annotation forbids its eviction";
  }
  if (const auto name = field["schedulerName"].text("default-scheduler");
      name != "default-scheduler") {
    spec.unmodelled = fmt::format("the rules of its schedulerName, {}, are not modelled", name);
  }
  for (const std::string_view key : {"schedulingGates", "resourceClaims"}) {
    if (!field[key].items().empty()) {
      spec.unmodelled = fmt::format("{} are not modelled", key);
    }
  }
  return spec;
}

}  // namespace skerry::kubernetes
