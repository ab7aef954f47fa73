// The rules among pods: affinity, anti-affinity, spread, host ports and disruption budgets.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "kubernetes/draft.hpp"

namespace skerry::kubernetes {
namespace {

using Kind = placement::Rule::Kind;
using Batches = std::vector<int>;  ///< In order.

const std::string space_label = "kubernetes.io/metadata.name";

/// Which nodes a topology counts, and by what label it parts them.
struct Partition {
  std::string key;  ///< Empty for each node alone.
  std::set<std::string> needed_keys{};
  std::optional<Wishes> wanted{};
  std::optional<Wishes> tolerated{};

  auto operator<=>(const Partition&) const = default;
};

class Legislator {
 public:
  explicit Legislator(Draft& draft) : draft_(draft), batches_(draft.batches) {
    for (int b = 0; b < std::ssize(batches_); ++b) {
      in_space_[space_of(b)].push_back(b);
      for (const auto& [key, value] : *batches_[b].traits.labels) {
        labelled_[{key, value}].push_back(b);
      }
      for (const HostPort& port : batches_[b].traits.spec->ports) {
        on_port_[{port.port, port.protocol}].emplace_back(b, port.address);
      }
    }
  }

  void run() {
    for (int b = 0; b < std::ssize(batches_); ++b) {
      const Spec& spec = *batches_[b].traits.spec;
      for (const PodTerm& term : spec.anti_affinity) {
        enact(b, {Kind::apart, topology_of({term.topology})}, chosen_by(term, b), "anti-affinity");
      }
      for (const HostPort& port : spec.ports) {
        add_port(b, port);
      }
      // The others bind a pod only as it arrives.
      if (!batches_[b].traits.resident) {
        add_affinity(b);
        for (const Spread& spread : spec.spreads) {
          add_spread(b, spread);
        }
      }
    }
    for (const auto& [name, budget] : draft_.objects.budgets) {
      add_budget(name, budget);
    }
  }

 private:
  [[nodiscard]] const std::string& space_of(int batch) const {
    return draft_.cluster.workloads[batches_[batch].traits.workload].object.space;
  }

  [[nodiscard]] Batches chosen_by(const Selector& selector, const std::set<std::string>& spaces) {
    Batches found;
    const Batches* fewest = nullptr;
    for (const auto& [key, test, values] : selector) {
      if (test == Requirement::Test::in && values.size() == 1) {
        const Batches& some = labelled_[{key, values[0]}];
        fewest = fewest == nullptr || some.size() < fewest->size() ? &some : fewest;
      }
    }
    const auto sift = [&](const Batches& some) {
      std::ranges::copy_if(some, std::back_inserter(found), [&](int b) {
        return spaces.contains(space_of(b)) && matches(selector, *batches_[b].traits.labels);
      });
    };
    if (fewest != nullptr) {
      sift(*fewest);
      return found;
    }
    for (const auto& [space, some] : in_space_) {
      if (spaces.contains(space)) {
        sift(some);
      }
    }
    std::ranges::sort(found);
    return found;
  }

  /// A namespace whose labels are unknown counts as chosen, so that others keep away from the
  /// owner.
  std::set<std::string> spaces_of(const PodTerm& term, int owner) {
    std::set<std::string> spaces(term.spaces.begin(), term.spaces.end());
    if (!term.space_selector) {
      return spaces.empty() ? std::set{space_of(owner)} : spaces;
    }
    const bool by_name = std::ranges::all_of(
        *term.space_selector, [](const Requirement& each) { return each.key == space_label; });
    for (const auto& [space, some] : in_space_) {
      const auto known = draft_.objects.spaces.find(space);
      const bool unknown = known == draft_.objects.spaces.end();
      Labels labels = unknown ? Labels() : known->second;
      labels[space_label] = space;
      if (unknown && !by_name) {
        batches_[owner].pin("its namespaceSelector needs Namespaces that are not in the input");
      }
      if ((unknown && !by_name) || matches(*term.space_selector, labels)) {
        spaces.insert(space);
      }
    }
    return spaces;
  }

  [[nodiscard]] std::optional<Selector> narrowed(const PodTerm& term, int owner) const {
    std::optional<Selector> selector = term.selector;
    const Labels& labels = *batches_[owner].traits.labels;
    const auto narrow = [&](const std::vector<std::string>& keys, Requirement::Test test) {
      for (const std::string& key : keys) {
        if (selector && labels.contains(key)) {
          selector->push_back({key, test, {labels.at(key)}});
        }
      }
    };
    narrow(term.same_keys, Requirement::Test::in);
    narrow(term.other_keys, Requirement::Test::not_in);
    return selector;
  }

  Batches chosen_by(const PodTerm& term, int owner) {
    const std::optional<Selector> selector = narrowed(term, owner);
    if (!selector) {
      return {};
    }
    const auto [place, fresh] = choices_.try_emplace({*selector, spaces_of(term, owner)});
    if (fresh) {
      place->second = chosen_by(*selector, place->first.second);
    }
    return place->second;
  }

  int topology_of(const Partition& partition) {
    const auto [place, fresh] = partitions_.try_emplace(partition);
    if (!fresh) {
      return place->second;
    }
    placement::Topology topology;
    std::map<std::string_view, int> domains;
    for (const NodeObject& node : draft_.objects.nodes) {
      const auto has = [&](const std::string& key) { return node.labels.contains(key); };
      const auto& [key, needed_keys, wanted, tolerated] = partition;
      const bool counted = (key.empty() || has(key)) && std::ranges::all_of(needed_keys, has) &&
                           (!wanted || is_wanted(*wanted, node)) &&
                           (!tolerated || untolerated(*tolerated, node) == nullptr);
      topology.domains.push_back(nowhere);
      if (counted) {
        const std::string& value = key.empty() ? node.name : node.labels.at(key);
        topology.domains.back() = domains.emplace(value, domains.size()).first->second;
      }
    }
    topology.count = static_cast<int>(domains.size());
    std::vector<placement::Topology>& all = draft_.cluster.topologies;
    const auto [same, novel] = topologies_.try_emplace(topology.domains, all.size());
    if (novel) {
      all.push_back(std::move(topology));
    }
    return place->second = same->second;
  }

  struct Terms {
    Kind kind;
    int topology;
    int skew = 1;
    bool from_zero = false;

    auto operator<=>(const Terms&) const = default;
  };

  void enact(int owner, const Terms& terms, Batches members, std::string_view what) {
    const auto resident = [&](int b) { return batches_[b].traits.resident; };
    if ((members.empty() && terms.kind != Kind::together) ||
        (resident(owner) && std::ranges::all_of(members, resident))) {
      return;
    }
    std::vector<placement::Rule>& rules = draft_.cluster.rules;
    const auto [place, fresh] = rules_.try_emplace({terms, std::move(members)}, rules.size());
    if (fresh) {
      const std::string& name = draft_.cluster.workloads[batches_[owner].traits.workload].name;
      rules.push_back({terms.kind,
                       terms.topology,
                       {},
                       {},
                       terms.skew,
                       terms.from_zero,
                       fmt::format("the {} of {}", what, name)});
      for (const int member : place->first.second) {
        batches_[member].joined.push_back(place->second);
      }
    }
    if (std::ranges::count(batches_[owner].owned, place->second) == 0) {
      batches_[owner].owned.push_back(place->second);
    }
  }

  void add_port(int owner, const HostPort& port) {
    Batches members;
    for (const auto& [batch, address] : on_port_.at({port.port, port.protocol})) {
      if ((address.empty() || port.address.empty() || address == port.address) &&
          (members.empty() || members.back() != batch)) {
        members.push_back(batch);
      }
    }
    enact(owner, {Kind::apart, topology_of({})}, std::move(members),
          fmt::format("host port {}/{}", port.port, port.protocol));
  }

  /// The scheduler counts only pods that match all of the terms.
  void add_affinity(int owner) {
    const std::vector<PodTerm>& terms = batches_[owner].traits.spec->affinity;
    Batches members = terms.empty() ? Batches() : chosen_by(terms[0], owner);
    std::set<std::string> keys;
    for (const PodTerm& term : terms) {
      const Batches chosen = chosen_by(term, owner);
      std::erase_if(members, [&](int b) { return !std::ranges::binary_search(chosen, b); });
      keys.insert(term.topology);
    }
    for (const std::string& key : keys) {
      const int topology = topology_of({key});
      // Whether it is the first of its kind would then differ from one key to the next.
      if (keys.size() > 1 && std::ranges::binary_search(members, owner) &&
          topology != topology_of({key, keys})) {
        batches_[owner].pin(
            "affinity to its own kind by labels that some nodes lack is not modelled");
      }
      enact(owner, {Kind::together, topology}, members, "affinity");
    }
  }

  void add_spread(int owner, const Spread& spread) {
    const Spec& spec = *batches_[owner].traits.spec;
    const Wishes wishes = wishes_of(draft_.objects, spec);
    Partition partition{spread.term.topology};
    for (const Spread& each : spec.spreads) {
      partition.needed_keys.insert(each.term.topology);
    }
    if (spread.honours_affinity) {
      partition.wanted = {wishes.labels, wishes.affinity, {}};
    }
    if (spread.honours_taints) {
      partition.tolerated = {{}, {}, wishes.tolerations};
    }
    // Here alone, an empty selector counts no pod.
    Batches members =
        narrowed(spread.term, owner) == Selector() ? Batches() : chosen_by(spread.term, owner);
    std::erase_if(members, [&](int b) { return batches_[b].traits.terminating; });
    const int topology = topology_of(partition);
    const bool from_zero = draft_.cluster.topologies[topology].count < spread.least_domains;
    enact(owner, {Kind::spread, topology, spread.skew, from_zero}, std::move(members),
          "topology spread");
  }

  void add_budget(const Name& name, const BudgetObject& budget) {
    std::set<int> workloads;
    int pods = 0;
    for (const int b : budget.selector ? chosen_by(*budget.selector, {name.space}) : Batches()) {
      Batch& batch = batches_[b];
      if (!batch.budgets.empty() && batch.traits.running) {
        batch.pin("Kubernetes evicts no pod that is under several PodDisruptionBudgets");
      }
      batch.budgets.push_back(static_cast<int>(draft_.cluster.budgets.size()));
      workloads.insert(batch.traits.workload);
      pods += static_cast<int>(batch.group.pods.size());
    }
    if (pods == 0) {
      return;
    }
    std::int64_t expected = 0;
    for (const int workload : workloads) {
      expected += draft_.scales[workload];
    }
    const auto count_of = [&](Share share) {
      return static_cast<int>(share.percent ? (share.amount * expected + 99) / 100 : share.amount);
    };
    int least = pods + 1;  // One that gives no number allows no eviction.
    if (budget.least_available) {
      least = count_of(*budget.least_available);
    } else if (budget.most_unavailable) {
      least = std::max(0, static_cast<int>(expected) - count_of(*budget.most_unavailable));
    }
    draft_.cluster.budgets.push_back({name.text(), {}, least});
  }

  Draft& draft_;
  std::vector<Batch>& batches_;
  std::map<std::string, Batches> in_space_;
  std::map<std::pair<std::string, std::string>, Batches> labelled_;
  std::map<std::pair<int, std::string>, std::vector<std::pair<int, std::string>>> on_port_;
  std::map<std::pair<Selector, std::set<std::string>>, Batches> choices_;
  std::map<Partition, int> partitions_;
  std::map<std::vector<int>, int> topologies_;
  std::map<std::pair<Terms, Batches>, int> rules_;
};

}  // namespace

void add_rules(Draft& draft) { Legislator(draft).run(); }

}  // namespace skerry::kubernetes
