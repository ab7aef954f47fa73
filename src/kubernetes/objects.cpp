#include "kubernetes/objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <climits>
#include <utility>

#include "kubernetes/documents.hpp"

namespace skerry::kubernetes {
namespace {

std::string space_of(Field object) { return object["metadata"]["namespace"].text("default"); }

Name name_of(Field object) {
  const Field metadata = object["metadata"];
  const bool generated = !metadata["name"] && metadata["generateName"];
  return {space_of(object), metadata[generated ? "generateName" : "name"].required_text()};
}

std::optional<Reference> owner_of(Field object) {
  std::optional<Reference> found;
  for (const Field owner : object["metadata"]["ownerReferences"].items()) {
    // Objects written by hand often leave the flag out.
    if (owner["controller"].flag() || (!found && !owner["controller"])) {
      found = {{space_of(object), owner["name"].required_text()}, owner["kind"].required_text()};
    }
  }
  return found;
}

std::optional<bool> condition(Field object, std::string_view type) {
  for (const Field each : object["status"]["conditions"].items()) {
    if (each["type"].text() == type) {
      return each["status"].text() == "True";
    }
  }
  return std::nullopt;
}

Template template_of(Field pod, Spec spec, Objects& objects) {
  Template made{&*objects.specs.insert(std::move(spec)).first,
                &*objects.label_sets.insert(labels_of(pod["metadata"]["labels"])).first};
  for (const Field volume : pod["spec"]["volumes"].items()) {
    if (const Field claim = volume["persistentVolumeClaim"]) {
      made.claims.push_back(claim["claimName"].required_text());
    }
  }
  made.node = pod["spec"]["nodeName"].text();
  return made;
}

void read_node(Field object, Objects& objects) {
  constexpr int kubelet_max_pods = 110;
  const Field status = object["status"];
  const Field room =
      status[status["capacity"] && !status["allocatable"] ? "capacity" : "allocatable"];
  NodeObject node{name_of(object).name, labels_of(object["metadata"]["labels"]),
                  quantities_of(room)};
  node.ready = condition(object, "Ready").value_or(true);
  for (const char* resource : {"cpu", "memory"}) {
    if (node.ready && !node.allocatable.contains(resource)) {
      room[resource].fail("a node needs this, to say what fits on it");
    }
  }
  if (node.allocatable.emplace("pods", kubelet_max_pods).second) {
    objects.remarks["These nodes give no limit on pods, so they get the kubelet's 110"].insert(
        node.name);
  }
  if (node.labels.emplace(hostname_label, node.name).second) {
    objects.remarks["These nodes get the label " + hostname_label + ", as from a kubelet"].insert(
        node.name);
  }
  for (const Field taint : object["spec"]["taints"].items()) {
    static_cast<void>(taint["effect"].required_text());
    const auto effect = taint["effect"].one_of({"NoSchedule", "NoExecute", "PreferNoSchedule"});
    (effect == "PreferNoSchedule" ? node.soft_taints : node.taints)
        .push_back({taint["key"].required_text(), taint["value"].text(), effect});
  }
  node.cordoned = object["spec"]["unschedulable"].flag();
  const Field annotations = object["metadata"]["annotations"];
  node.kept =
      node.labels.contains("node-role.kubernetes.io/control-plane") ||
      node.labels.contains("node-role.kubernetes.io/master") ||
      annotations["cluster-autoscaler.kubernetes.io/scale-down-disabled"].text() == "true" ||
      annotations["karpenter.sh/do-not-disrupt"].text() == "true";
  const auto [place, fresh] = objects.node_index.emplace(node.name, objects.nodes.size());
  objects.nodes.resize(objects.node_index.size());
  if (!fresh) {
    objects.remarks["These are given twice, and the later holds"].insert("Node " + node.name);
  }
  objects.nodes[place->second] = std::move(node);
}

void read_pod(Field object, Objects& objects) {
  const Field metadata = object["metadata"];
  const std::string phase = object["status"]["phase"].text();
  PodObject pod;
  pod.owner = owner_of(object);
  pod.admitted = !phase.empty() || metadata["uid"];
  pod.finished = phase == "Succeeded" || phase == "Failed";
  pod.terminating = static_cast<bool>(metadata["deletionTimestamp"]);
  pod.mirror = metadata["annotations"]["kubernetes.io/config.mirror"] ||
               (pod.owner && pod.owner->kind == "Node");
  pod.ready =
      !pod.terminating && condition(object, "Ready").value_or(phase.empty() || phase == "Running");
  Spec spec = spec_of(object);
  std::string bound_for;
  if (pod.owner && pod.owner->kind == "DaemonSet") {
    // Its affinity names its node, which would also make every such pod's spec its own.
    for (const NodeTerm& term : std::exchange(spec.wishes.affinity, {})) {
      bound_for = term.name.empty() || term.name[0].values.empty() ? "" : term.name[0].values[0];
    }
  }
  static_cast<Template&>(pod) = template_of(object, std::move(spec), objects);
  pod.node = pod.node.empty() ? bound_for : pod.node;
  Name name = name_of(object);
  if (!metadata["name"]) {
    name.name += std::to_string(objects.pods.size());
  }
  if (!objects.pods.insert_or_assign(name, std::move(pod)).second) {
    objects.remarks["These are given twice, and the later holds"].insert("Pod " + name.text());
  }
}

Claim claim_of(Field object) {
  const Field spec = object["spec"];
  const Field storage_class = spec["storageClassName"];
  return {spec["volumeName"].text(),
          storage_class ? std::optional(storage_class.text()) : std::nullopt,
          std::ranges::none_of(spec["accessModes"].texts(),
                               [](const std::string& mode) { return mode.ends_with("Many"); })};
}

int pods_of_job(Field job) {
  const Field spec = job["spec"];
  if (spec["suspend"].flag() || !job["status"].members().empty()) {
    return job["status"]["active"].count(0, 0, max_pods);
  }
  return std::min(spec["parallelism"].count(1, 0, max_pods), spec["completions"].count(max_pods));
}

void read_controller(const std::string& kind, Field object, Objects& objects) {
  const Field spec = object["spec"];
  Controller controller;
  controller.pod = template_of(spec["template"], spec_of(spec["template"]), objects);
  controller.owner = owner_of(object);
  controller.selector = kind == "ReplicationController"
                            ? selector_of(labels_of(spec["selector"]))
                            : selector_of(spec["selector"]).value_or(Selector());
  controller.replicas =
      kind == "Job" ? pods_of_job(object) : spec["replicas"].count(1, 0, max_pods);
  controller.replicas = object["metadata"]["deletionTimestamp"] ? 0 : controller.replicas;
  controller.first_ordinal = spec["ordinals"]["start"].count(0);
  controller.recreates = spec["strategy"]["type"].text() == "Recreate";
  for (const Field claim : spec["volumeClaimTemplates"].items()) {
    controller.claim_templates[claim["metadata"]["name"].required_text()] = claim_of(claim);
  }
  const Reference self{name_of(object), kind};
  if (!objects.controllers.insert_or_assign(self, std::move(controller)).second) {
    objects.remarks["These are given twice, and the later holds"].insert(kind + " " +
                                                                         self.name.text());
  }
}

std::optional<Share> share_of(Field field) {
  if (!field.is_text()) {
    return field ? std::optional(Share{field.count(0)}) : std::nullopt;
  }
  const std::string text = field.text();
  int percent = -1;
  const char* stop = std::from_chars(text.data(), text.data() + text.size(), percent).ptr;
  if (std::string_view(stop) != "%" || percent < 0 || percent > 100) {
    field.fail(fmt::format("this must be a whole number or from 0% to 100%, but is '{}'", text));
  }
  return Share{percent, true};
}

void read_budget(Field object, Objects& objects) {
  const Field spec = object["spec"];
  BudgetObject budget{selector_of(spec["selector"]), share_of(spec["minAvailable"]),
                      share_of(spec["maxUnavailable"])};
  if (budget.least_available && budget.most_unavailable) {
    spec["maxUnavailable"].fail("a budget has this or minAvailable, but not both");
  }
  if (object["apiVersion"].text() == "policy/v1beta1" && budget.selector == Selector()) {
    budget.selector.reset();
  }
  objects.budgets[name_of(object)] = std::move(budget);
}

void read_volume(Field object, Objects& objects) {
  const Field spec = object["spec"];
  Volume volume{{}, spec["csi"]["driver"].text()};
  if (const Field required = spec["nodeAffinity"]["required"]) {
    volume.nodes.push_back(node_selector_of(required));
  }
  // Older volumes give their zones in labels, as a__b. Nodes may have the old key or the new.
  for (const auto& [key, value] : labels_of(object["metadata"]["labels"])) {
    for (const std::string level : {"zone", "region"}) {
      const std::string now = "topology.kubernetes.io/" + level;
      if (key == now || key == "failure-domain.beta.kubernetes.io/" + level) {
        std::vector<std::string> values;
        for (std::size_t at = 0, end = 0; end != std::string::npos; at = end + 2) {
          end = value.find("__", at);
          values.push_back(value.substr(at, end - at));
        }
        using enum Requirement::Test;
        volume.nodes.push_back({{{{key, in, values}}}, {{{key, absent}, {now, in, values}}}});
      }
    }
  }
  objects.volumes[name_of(object).name] = std::move(volume);
}

void read_storage_class(Field object, Objects& objects) {
  const Field annotations = object["metadata"]["annotations"];
  StorageClass made{{{}, object["provisioner"].text()}};
  made.follows_pod = object["volumeBindingMode"].text() == "WaitForFirstConsumer" &&
                     made.volume.driver != "kubernetes.io/no-provisioner";
  made.is_default = annotations["storageclass.kubernetes.io/is-default-class"].text() == "true";
  for (const Field topology : object["allowedTopologies"].items()) {
    made.volume.nodes.resize(1);
    Selector& labels = made.volume.nodes[0].emplace_back().labels;
    for (const Field item : topology["matchLabelExpressions"].items()) {
      labels.push_back(
          {item["key"].required_text(), Requirement::Test::in, item["values"].texts()});
    }
  }
  objects.storage_classes[name_of(object).name] = std::move(made);
}

void read_attach_limits(Field object, Objects& objects) {
  Quantities& limits = objects.attach_limits[name_of(object).name];
  for (const Field driver : object["spec"]["drivers"].items()) {
    if (const Field count = driver["allocatable"]["count"]) {
      limits[driver["name"].required_text()] = count.count(0);
    }
  }
}

void read_limit_range(Field object, Objects& objects) {
  for (const Field limit : object["spec"]["limits"].items()) {
    if (limit["type"].text() == "Container") {
      for (const std::string_view key : {"defaultRequest", "default", "max", "min"}) {
        objects.default_requests[space_of(object)].merge(quantities_of(limit[key]));
      }
    }
  }
}

void read_runtime_class(Field object, Objects& objects) {
  const Field scheduling = object["scheduling"];
  objects.runtime_classes[name_of(object).name] = {
      quantities_of(object["overhead"]["podFixed"]),
      {labels_of(scheduling["nodeSelector"]), {}, tolerations_of(scheduling["tolerations"])}};
}

void read_claim(Field object, Objects& objects) {
  objects.claims[name_of(object)] = claim_of(object);
}

void read_space(Field object, Objects& objects) {
  objects.spaces[name_of(object).name] = labels_of(object["metadata"]["labels"]);
}

void read_quota(Field object, Objects& objects) {
  bool& exceeded = objects.quotas[space_of(object)];
  const Quantities limits = quantities_of(object["status"]["hard"]);
  for (const auto& [name, used] : quantities_of(object["status"]["used"])) {
    const bool of_pods =
        name.ends_with("pods") || name.ends_with("cpu") || name.ends_with("memory");
    exceeded = exceeded || (of_pods && limits.contains(name) && used > limits.at(name));
  }
}

void read_priority_class(Field object, Objects& objects) {
  const Priority priority{object["value"].count(0, INT_MIN, INT_MAX),
                          object["preemptionPolicy"].text() != "Never"};
  objects.priorities[name_of(object).name] = priority;
  if (object["globalDefault"].flag()) {
    objects.priorities[""] = priority;
  }
}

/// Custom resources reuse kinds such as Node and StatefulSet.
bool is_built_in(Field object) {
  const std::string version = object["apiVersion"].text();
  const std::string group = version.substr(0, version.find('/'));
  return group.find('.') == std::string::npos || group == "storage.k8s.io" ||
         group == "node.k8s.io" || group == "scheduling.k8s.io";
}

bool makes_pods(Field object) {
  const std::string spec = object["spec"].json();
  return spec.find(R"("containers":)") != std::string::npos;
}

}  // namespace

bool same_letters(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

void read_objects(const placement::Manifest& manifest, Objects& objects) {
  static const std::map<std::string_view, void (*)(Field, Objects&)> readers{
      {"Node", read_node},
      {"Pod", read_pod},
      {"PodDisruptionBudget", read_budget},
      {"PersistentVolume", read_volume},
      {"PersistentVolumeClaim", read_claim},
      {"StorageClass", read_storage_class},
      {"CSINode", read_attach_limits},
      {"LimitRange", read_limit_range},
      {"RuntimeClass", read_runtime_class},
      {"Namespace", read_space},
      {"PriorityClass", read_priority_class},
      {"ResourceQuota", read_quota}};
  static const std::set<std::string_view> controllers{
      "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "ReplicationController"};
  const auto kind_like = [](std::string_view kind) {
    const auto alike = [&](std::string_view known) { return same_letters(known, kind); };
    const auto reader = std::ranges::find_if(readers, [&](auto each) { return alike(each.first); });
    const auto controller = std::ranges::find_if(controllers, alike);
    if (reader != readers.end()) {
      return reader->first;
    }
    return controller == controllers.end() ? std::string_view() : *controller;
  };
  each_object(manifest, [&](const std::string& kind, Field object) {
    const bool built_in = is_built_in(object);
    if (const auto reader = readers.find(kind); built_in && reader != readers.end()) {
      reader->second(object, objects);
    } else if (built_in && controllers.contains(kind)) {
      read_controller(kind, object, objects);
    } else if (const std::string_view meant = built_in ? kind_like(kind) : ""; !meant.empty()) {
      object["kind"].fail(fmt::format("Kubernetes spells this {}", meant));
    } else if (kind != "CustomResourceDefinition" && makes_pods(object)) {
      objects.remarks["No room is kept for pods that these have yet to make"].insert(
          kind + " " + name_of(object).text());
    }
  });
}

}  // namespace skerry::kubernetes
