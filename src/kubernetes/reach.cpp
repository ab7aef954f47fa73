// The nodes at which a pod may arrive, whatever else is on them.
#include <fmt/core.h>

#include <algorithm>

#include "kubernetes/draft.hpp"

namespace skerry::kubernetes {
namespace {

struct Demands {
  Wishes wishes;
  std::vector<NodeSelector> volumes;
  std::set<std::string> keys;  ///< Of the topologies that its rules need.

  auto operator<=>(const Demands&) const = default;
};

std::string refusal_of(const Demands& demands, const NodeObject& node) {
  static const Taint cordon{"node.kubernetes.io/unschedulable", "", "NoSchedule"};
  static const Taint trouble{"node.kubernetes.io/not-ready", "", "NoSchedule"};
  const Wishes& wishes = demands.wishes;
  if (node.cordoned && !tolerates(wishes.tolerations, cordon)) {
    return "are cordoned";
  }
  if (!node.ready && !tolerates(wishes.tolerations, trouble)) {
    return "are not ready";
  }
  if (const Taint* taint = untolerated(wishes, node)) {
    return fmt::format("have the taint {}{}{}:{}", taint->key, taint->value.empty() ? "" : "=",
                       taint->value, taint->effect);
  }
  if (!is_wanted(wishes, node)) {
    for (const auto& [key, value] : wishes.labels) {
      if (!node.labels.contains(key) || node.labels.at(key) != value) {
        return fmt::format("lack the label {}={} of its nodeSelector", key, value);
      }
    }
    return "do not match its node affinity";
  }
  for (const NodeSelector& selector : demands.volumes) {
    if (!matches(selector, node.name, node.labels)) {
      return "cannot reach its volume";
    }
  }
  for (const std::string& key : demands.keys) {
    if (!node.labels.contains(key)) {
      return "lack the topology label " + key;
    }
  }
  return "";
}

placement::Reach reach_of(const Demands& demands, const std::vector<NodeObject>& nodes) {
  constexpr std::size_t max_reasons = 255;
  placement::Reach reach;
  std::vector<std::string>& reasons = reach.reasons;
  for (const NodeObject& node : nodes) {
    std::string reason = refusal_of(demands, node);
    std::size_t place = 0;
    if (!reason.empty()) {
      place = std::min<std::size_t>(max_reasons,
                                    std::ranges::find(reasons, reason) - reasons.begin() + 1);
      if (place > reasons.size()) {
        reasons.push_back(place == max_reasons ? "refuse it for other reasons" : std::move(reason));
      }
    }
    reach.refusals.push_back(static_cast<std::uint8_t>(place));
  }
  return reach;
}

}  // namespace

Wishes wishes_of(const Objects& objects, const Spec& spec) {
  Wishes wishes = spec.wishes;
  if (const auto found = objects.runtime_classes.find(spec.runtime_class);
      found != objects.runtime_classes.end()) {
    const Wishes& more = found->second.wishes;
    wishes.labels.insert(more.labels.begin(), more.labels.end());
    std::ranges::copy(more.tolerations, std::back_inserter(wishes.tolerations));
  }
  return wishes;
}

bool is_wanted(const Wishes& wishes, const NodeObject& node) {
  const auto has = [&](const auto& label) {
    const auto found = node.labels.find(label.first);
    return found != node.labels.end() && found->second == label.second;
  };
  return std::ranges::all_of(wishes.labels, has) &&
         (wishes.affinity.empty() || matches(wishes.affinity, node.name, node.labels));
}

const Taint* untolerated(const Wishes& wishes, const NodeObject& node) {
  const auto found = std::ranges::find_if_not(
      node.taints, [&](const Taint& taint) { return tolerates(wishes.tolerations, taint); });
  return found == node.taints.end() ? nullptr : &*found;
}

void add_reaches(Draft& draft) {
  std::vector<placement::Reach>& reaches = draft.cluster.reaches;
  std::map<Demands, int> by_demands;
  std::map<std::pair<std::vector<std::uint8_t>, std::vector<std::string>>, int> by_outcome;
  for (Batch& batch : draft.batches) {
    const Spec& spec = *batch.traits.spec;
    Demands demands{wishes_of(draft.objects, spec), batch.traits.storage->nodes, {}};
    for (const PodTerm& term : spec.affinity) {
      demands.keys.insert(term.topology);
    }
    for (const Spread& spread : spec.spreads) {
      demands.keys.insert(spread.term.topology);
    }
    const auto [place, fresh] = by_demands.try_emplace(std::move(demands));
    if (fresh) {
      placement::Reach reach = reach_of(place->first, draft.objects.nodes);
      const auto [same, novel] =
          by_outcome.try_emplace({reach.refusals, reach.reasons}, reaches.size());
      if (novel) {
        reaches.push_back(std::move(reach));
      }
      place->second = same->second;
    }
    batch.group.reach = place->second;
  }
}

}  // namespace skerry::kubernetes
