// From Kubernetes' objects to the model, stage by stage.
#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "io/source.hpp"
#include "kubernetes/draft.hpp"
#include "kubernetes/yaml.hpp"

namespace skerry::kubernetes {
namespace {

using placement::Mobility;

void add_nodes(Draft& draft) {
  std::vector<std::string>& zones = draft.cluster.zones;
  std::map<std::string, int> known;
  for (const NodeObject& node : draft.objects.nodes) {
    std::string zone = "no zone";
    for (const char* key :
         {"failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"}) {
      zone = node.labels.contains(key) ? node.labels.at(key) : zone;
    }
    const auto [place, fresh] = known.emplace(zone, zones.size());
    if (fresh) {
      zones.push_back(zone);
    }
    placement::Node made{node.name, {}, place->second, 1, 0, node.kept, node.ready};
    for (const Taint& taint : node.soft_taints) {
      made.soft_tolerations.push_back(fmt::format(
          R"({{"effect":"PreferNoSchedule","key":{},"operator":"Exists"}})", json_text(taint.key)));
    }
    draft.cluster.nodes.push_back(std::move(made));
  }
}

/// A class that is not in the input counts as the highest that a user can make.
Priority priority_of(const Objects& objects, const Spec& spec) {
  constexpr int highest = 1'000'000'000;
  if (spec.priority) {
    return {*spec.priority, spec.preempts};
  }
  const auto found = objects.priorities.find(spec.priority_class);
  return found != objects.priorities.end()
             ? found->second
             : Priority{spec.priority_class.empty() ? 0 : highest, spec.preempts};
}

std::string why_it_stays(const Draft& draft, const Traits& traits) {
  const placement::Workload& workload = draft.cluster.workloads[traits.workload];
  const Controller* controller = draft.controllers[traits.workload];
  const Spec& spec = *traits.spec;
  for (const std::string* why : {&spec.unmodelled, &traits.storage->unmodelled}) {
    if (!why->empty()) {
      return *why;
    }
  }
  if (controller != nullptr && !controller->pod.node.empty()) {
    return "its template has a nodeName";
  }
  if (!traits.admitted && !spec.runtime_class.empty() &&
      !draft.objects.runtime_classes.contains(spec.runtime_class)) {
    return "its RuntimeClass is not in the input";
  }
  if (!traits.running) {
    return "";
  }
  if (workload.kind == "Pod") {
    return "it has no controller to replace it";
  }
  if (workload.kind == "Job") {
    return "a Job's pod would lose its work";
  }
  if (!scales(workload)) {
    return fmt::format("how a {} replaces its pods is not modelled", workload.kind);
  }
  if (traits.cut_off) {
    return "its node is not ready, and no other may take its place until it is known to have "
           "stopped";
  }
  if (const auto quota = draft.objects.quotas.find(workload.object.space);
      quota != draft.objects.quotas.end() && quota->second) {
    return "its ResourceQuota is exceeded, and might refuse its replacement";
  }
  return traits.squeezed && spec.held.empty()
             ? "it lacks requests, and its node is too full to show what it needs"
             : spec.held;
}

/// Pods with a priority above `ordinary` outrank some other.
Batch batch_of(Draft& draft, const Traits& traits, int ordinary) {
  const int w = traits.workload;
  const placement::Workload& workload = draft.cluster.workloads[w];
  const bool has_quota = draft.objects.quotas.contains(workload.object.space);
  Batch batch{traits, {w, traits.requests}};
  batch.group.mobility = traits.resident ? Mobility::resident : Mobility::free;
  batch.group.surges = scales(workload) && workload.kind != "StatefulSet" && !has_quota &&
                       !traits.storage->one_node &&
                       (draft.controllers[w] == nullptr || !draft.controllers[w]->recreates);
  batch.pin(why_it_stays(draft, traits));
  if (has_quota && !traits.resident) {
    draft.remark(
        "ResourceQuota is not modelled, so these never run a spare pod, and their quota "
        "may refuse new ones",
        w);
  }
  const Priority priority = priority_of(draft.objects, *traits.spec);
  batch.group.priority = priority.value;
  if (traits.running && priority.value > ordinary && priority.preempts &&
      !traits.spec->safe_to_evict) {
    batch.pin("its priority lets its replacement preempt other pods, which is not modelled");
  } else if (priority.value != 0 && !traits.resident) {
    draft.remark("These have a priority. Preemption is not modelled, so no plan counts on it", w);
  }
  return batch;
}

void add_batches(Draft& draft) {
  int lowest = INT_MAX;
  for (const Replica& replica : draft.replicas) {
    if (!replica.traits.resident) {
      lowest = std::min(lowest, priority_of(draft.objects, *replica.traits.spec).value);
    }
  }
  // Pods below the default are there to be preempted.
  const int ordinary = std::max(lowest, priority_of(draft.objects, {}).value);
  std::map<Traits, int> known;
  for (Replica& replica : draft.replicas) {
    replica.traits.running = replica.pod.node != nowhere;
    const auto [place, fresh] = known.try_emplace(replica.traits, draft.batches.size());
    if (fresh) {
      draft.batches.push_back(batch_of(draft, replica.traits, ordinary));
    }
    draft.batches[place->second].group.pods.push_back(std::move(replica.pod));
  }
}

/// What kubectl needs to find and to patch each workload.
void describe_objects(Draft& draft) {
  std::vector<std::optional<Labels>> shared(draft.controllers.size());
  for (const auto& [traits, group, owned, joined, budgets] : draft.batches) {
    if (group.mobility != Mobility::free) {
      continue;
    }
    placement::Object& object = draft.cluster.workloads[traits.workload].object;
    const Controller* controller = draft.controllers[traits.workload];
    std::optional<Labels>& labels = shared[traits.workload];
    if (!labels) {
      labels = *traits.labels;
      for (const char* key :
           {"pod-template-hash", "controller-revision-hash", "apps.kubernetes.io/pod-index",
            "statefulset.kubernetes.io/pod-name"}) {
        labels->erase(key);
      }
    }
    std::erase_if(*labels, [&, &own = *traits.labels](const auto& label) {
      return !own.contains(label.first) || own.at(label.first) != label.second;
    });
    const bool stated = controller != nullptr && !controller->selector.empty();
    object.selector = text_of(stated ? controller->selector : selector_of(*labels));
    const Spec& spec = *(controller == nullptr ? traits.spec : controller->pod.spec);
    object.preferences = spec.preferences;
    object.tolerations = spec.tolerations;
    if (traits.spec->has_scratch && traits.running) {
      object.has_scratch = true;
      draft.remark("A pod of these loses what is in its emptyDir if it moves", traits.workload);
    }
  }
}

void add_groups(Draft& draft) {
  placement::Cluster& cluster = draft.cluster;
  const auto key_of = [](const Batch* b) {
    const placement::Group& g = b->group;
    return std::tie(g.workload, g.requests, g.reach, g.mobility, g.why_pinned, g.surges, g.priority,
                    b->owned, b->joined, b->budgets);
  };
  std::vector<Batch*> order;
  for (Batch& batch : draft.batches) {
    std::ranges::sort(batch.owned);
    order.push_back(&batch);
  }
  std::ranges::sort(order, {}, [&](const Batch* b) { return std::pair(key_of(b), b); });
  for (const Batch* last = nullptr; Batch * batch : order) {
    std::vector<placement::Pod> pods = std::exchange(batch->group.pods, {});
    if (last == nullptr || key_of(last) != key_of(batch)) {
      const int group = static_cast<int>(cluster.groups.size());
      cluster.groups.push_back(batch->group);
      for (const int rule : batch->owned) {
        cluster.rules[rule].owners.push_back(group);
      }
      for (const int rule : batch->joined) {
        cluster.rules[rule].members.push_back(group);
      }
      for (const int budget : batch->budgets) {
        cluster.budgets[budget].groups.push_back(group);
      }
      if (batch->group.mobility == Mobility::pinned) {
        draft.remark("A pod of these is pinned, because " + batch->group.why_pinned,
                     batch->group.workload);
      }
    }
    std::ranges::move(pods, std::back_inserter(cluster.groups.back().pods));
    last = batch;
  }
}

void add_notes(Draft& draft) {
  constexpr std::ptrdiff_t max_names = 20;
  for (const auto& [text, names] : draft.objects.remarks) {
    const std::ptrdiff_t more = std::max<std::ptrdiff_t>(0, std::ssize(names) - max_names);
    draft.cluster.notes.push_back(io::printable(
        fmt::format("{}: {}{}.", text, fmt::join(names.begin(), std::prev(names.end(), more), ", "),
                    more > 0 ? fmt::format(" and {} more", more) : "")));
  }
}

}  // namespace
}  // namespace skerry::kubernetes

namespace skerry::placement {

Cluster cluster_of(std::vector<Manifest> manifests, const Tables& tables) {
  kubernetes::Draft draft;
  draft.cluster.title = manifests.empty() ? "" : manifests.front().name;
  for (Manifest& manifest : manifests) {
    const Manifest freed_soon = std::move(manifest);
    read_objects(freed_soon, draft.objects);
  }
  if (draft.objects.nodes.empty()) {
    throw Error("the input has no Node objects; add the output of kubectl get nodes -o json");
  }
  kubernetes::add_nodes(draft);
  add_workloads(draft);
  apply_tables(draft, tables);
  add_storage(draft);
  add_requests(draft);
  kubernetes::add_batches(draft);
  add_reaches(draft);
  add_rules(draft);
  kubernetes::describe_objects(draft);
  kubernetes::add_groups(draft);
  kubernetes::add_notes(draft);
  return std::move(draft.cluster);
}

}  // namespace skerry::placement
