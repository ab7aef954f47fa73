// A template can name nodes, but not say how many pods each gets. And a rollout starts a pod before
// it stops one, so a planned place is often still taken. On nodes that are packed full, any pod
// that then strays takes the room of another. So workloads roll when their room is free, weights
// follow the planned counts, and the second choice is a node that is drained at the end.
#include "kubernetes/patches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "kubernetes/draft.hpp"
#include "kubernetes/yaml.hpp"

namespace skerry::kubernetes {
namespace {

using namespace placement;

/// No node has this label. It marks our terms, so that a later plan replaces them.
constexpr std::string_view our_mark = "skerry/planned";

/// Plays the rollouts by resources, and by who must leave before another may come.
class Queue {
 public:
  Queue(const Cluster& cluster, const Plan& plan, const std::vector<Seating>& seats)
      : cluster_(cluster),
        seats_(seats),
        changes_(seats.size()),
        leaders_(seats.size()),
        blockers_(seats.size()),
        waiting_(seats.size()) {
    for (const Node& node : cluster.nodes) {
      free_.push_back(node.capacity);
    }
    for (std::size_t g = 0; g < cluster.groups.size(); ++g) {
      const Group& group = cluster.groups[g];
      for (std::size_t p = 0; p < group.pods.size(); ++p) {
        const int from = group.pods[p].node;
        for (std::size_t r = 0; from != nowhere && r < group.requests.size(); ++r) {
          free_[from][r] -= group.requests[r];
        }
        if (from != plan.nodes[g][p]) {
          note(group, from, -1);
          note(group, plan.nodes[g][p], 1);
        }
      }
    }
    for (const Rule& rule : cluster.rules) {
      for (const int owner : rule.kind == Rule::Kind::together ? rule.owners : std::vector<int>()) {
        leaders_[cluster.groups[owner].workload].push_back(&rule.members);
      }
      if (rule.kind == Rule::Kind::apart) {
        note_blockers(plan, rule, rule.owners, rule.members);
        note_blockers(plan, rule, rule.members, rule.owners);
      }
    }
  }

  /// Where all wait for each other, the smallest go first, as they find room most easily later.
  std::vector<int> in_order(std::vector<int> left) {
    constexpr std::size_t least_part = 50;  // Of those left, in each pass, so that passes are few.
    std::ranges::sort(left, {}, [&](int w) { return std::pair(-size_of(w), w); });
    for (const int w : left) {
      waiting_[w] = 1;
    }
    std::vector<int> order;
    while (!left.empty()) {
      const std::size_t enough = order.size() + 1 + left.size() / least_part;
      const auto roll_if = [&](auto each, const auto& end, bool all, auto may) {
        for (; each != end && (all || order.size() < enough); ++each) {
          if (waiting_[*each] != 0 && may(*each)) {
            roll(order.emplace_back(*each));
          }
        }
      };
      // One with several nodes may get its counts wrong, while another's room is still empty.
      roll_if(left.begin(), left.end(), true,
              [&](int w) { return seats_[w].planned.size() == 1 && is_led(w) && fits(w); });
      roll_if(left.begin(), left.end(), false, [&](int w) { return is_led(w) && fits(w); });
      roll_if(left.rbegin(), left.rend(), false,
              [&](int w) { return is_led(w) && !seats_[w].surges && makes_way(w); });
      roll_if(left.rbegin(), left.rend(), false, [&](int w) { return is_led(w); });
      roll_if(left.rbegin(), left.rend(), false, [](int) { return true; });
      std::erase_if(left, [&](int w) { return waiting_[w] == 0; });
    }
    return order;
  }

 private:
  void note(const Group& group, int node, int change) {
    if (node != nowhere) {
      Amounts& amounts = changes_[group.workload][node];
      if (change > 0) {
        wanted_.insert(node);
      }
      amounts.resize(group.requests.size());
      for (std::size_t r = 0; r < amounts.size(); ++r) {
        amounts[r] += change * group.requests[r];
      }
    }
  }

  /// The workloads among `leavers` that are still in a domain to which one of `comers` is bound.
  void note_blockers(const Plan& plan, const Rule& rule, const std::vector<int>& comers,
                     const std::vector<int>& leavers) {
    const std::vector<int>& domains = cluster_.topologies[rule.topology].domains;
    const auto each_move = [&](const std::vector<int>& groups, auto act) {
      const auto domain = [&](int node) { return node == nowhere ? nowhere : domains[node]; };
      for (const int g : groups) {
        const Group& group = cluster_.groups[g];
        for (std::size_t p = 0; p < group.pods.size(); ++p) {
          if (group.pods[p].node != plan.nodes[g][p]) {
            act(group.workload, domain(group.pods[p].node), domain(plan.nodes[g][p]));
          }
        }
      }
    };
    std::map<int, std::set<int>> leaving;
    each_move(leavers, [&](int w, int from, int /*to*/) { leaving[from].insert(w); });
    leaving.erase(nowhere);
    each_move(comers, [&](int w, int /*from*/, int to) {
      blockers_[w].insert(leaving[to].begin(), leaving[to].end());
      blockers_[w].erase(w);
    });
  }

  [[nodiscard]] std::int64_t size_of(int w) const {
    return seats_[w].groups.empty() ? 0 : cluster_.groups[seats_[w].groups[0]].requests[0];
  }

  /// Whether those that it must be near have rolled.
  [[nodiscard]] bool is_led(int w) const {
    return std::ranges::all_of(leaders_[w], [&](const std::vector<int>* groups) {
      return std::ranges::none_of(*groups, [&](int g) {
        return cluster_.groups[g].workload != w && waiting_[cluster_.groups[g].workload] != 0;
      });
    });
  }

  [[nodiscard]] bool fits(int w) const {
    return std::ranges::none_of(blockers_[w], [&](int other) { return waiting_[other] != 0; }) &&
           std::ranges::all_of(changes_[w], [&](const auto& change) {
             return std::ranges::equal(
                 change.second, free_[change.first],
                 [](auto more, auto free) { return more <= 0 || more <= free; });
           });
  }

  /// Whether it leaves a node that another is bound for.
  [[nodiscard]] bool makes_way(int w) const {
    return std::ranges::any_of(changes_[w], [&](const auto& change) {
      return change.second[0] < 0 && wanted_.contains(change.first);
    });
  }

  void roll(int w) {
    waiting_[w] = 0;
    for (const auto& [node, amounts] : changes_[w]) {
      std::ranges::transform(free_[node], amounts, free_[node].begin(), std::minus());
    }
  }

  const Cluster& cluster_;
  const std::vector<Seating>& seats_;
  std::vector<Amounts> free_;
  std::vector<std::map<int, Amounts>> changes_;  ///< For each workload, by node.
  std::vector<std::vector<const std::vector<int>*>> leaders_;
  std::vector<std::set<int>> blockers_;
  std::vector<char> waiting_;
  std::set<int> wanted_;  ///< The nodes that gain a pod.
};

std::string term_for(int weight, const std::string& node) {
  return fmt::format(R"({{"weight": {}, "preference": {{"matchFields": [{{"key": "metadata.name", )"
                     R"("operator": "In", "values": [{}]}}], "matchExpressions": [{{"key": "{}", )"
                     R"("operator": "DoesNotExist"}}]}}}})",
                     weight, json_text(node), our_mark);
}

/// A few of the nodes to be drained, and not the same for every workload.
std::vector<int> refuges_of(const Cluster& cluster, const Plan& plan, const Seating& seating,
                            int w) {
  constexpr std::size_t most = 8;
  const Reach& reach = cluster.reaches[cluster.groups[seating.groups.front()].reach];
  std::vector<int> found;
  for (std::size_t i = 0; i < plan.drain.size() && found.size() < most; ++i) {
    if (const int node = plan.drain[(most * w + i) % plan.drain.size()]; reach.allows(node)) {
      found.push_back(node);
    }
  }
  return found;
}

/// A preference, unlike a requirement, strands no pod when a node is lost. The scheduler marks a
/// node down for each pod of the workload on it, so a weight of one more than the planned count
/// makes it about as good as a refuge once it has that many.
std::string template_of(const Cluster& cluster, const Plan& plan, const Seating& seating, int w) {
  constexpr int max_weight = 100;
  const Object& object = cluster.workloads[w].object;
  std::vector<std::string> terms = object.preferences;
  std::erase_if(terms, [](const auto& term) { return term.find(our_mark) != std::string::npos; });
  int most = 0;
  for (const auto& [node, count] : seating.planned) {
    most = std::max(most, count);
  }
  const auto weight_for = [&](int count) {
    return std::max(1, max_weight * (count + 1) / (most + 1));
  };
  std::vector<std::string> tolerations = object.tolerations;
  for (const auto& [node, count] : seating.planned) {
    terms.push_back(term_for(weight_for(count), cluster.nodes[node].name));
    // A soft taint outweighs any preference.
    for (const std::string& toleration : cluster.nodes[node].soft_tolerations) {
      if (std::ranges::count(tolerations, toleration) == 0) {
        tolerations.push_back(toleration);
      }
    }
  }
  // A refuge is often empty, which the scheduler likes. With one planned node no count can go
  // wrong.
  const int second = seating.planned.size() == 1 || seating.surges ? 1 : (weight_for(0) + 1) / 2;
  for (const int node : refuges_of(cluster, plan, seating, w)) {
    terms.push_back(term_for(second, cluster.nodes[node].name));
  }
  return fmt::format(R"("template": {{"spec": {{{}"affinity": {{"nodeAffinity": {{
  "preferredDuringSchedulingIgnoredDuringExecution": [
    {}
  ]
}}}}}}}})",
                     tolerations.size() == object.tolerations.size()
                         ? ""
                         : fmt::format(R"("tolerations": [{}], )", fmt::join(tolerations, ", ")),
                     fmt::join(terms, ",\n    "));
}

}  // namespace

std::vector<Seating> seats_of(const Cluster& cluster, const Plan& plan) {
  std::vector<Seating> seats(cluster.workloads.size());
  for (int g = 0; g < std::ssize(cluster.groups); ++g) {
    const Group& group = cluster.groups[g];
    Seating& seating = seats[group.workload];
    if (group.mobility == Mobility::resident) {
      continue;
    }
    seating.groups.push_back(g);
    seating.pinned = seating.pinned || group.mobility == Mobility::pinned;
    for (std::size_t p = 0; p < group.pods.size(); ++p) {
      seating.replicas += group.pods[p].surplus ? 0 : 1;
      if (plan.nodes[g][p] != nowhere) {
        ++seating.planned[plan.nodes[g][p]];
      }
    }
  }
  for (const Step& step : plan.steps) {
    Seating& seating = seats[cluster.groups[step.group].workload];
    seating.moved = seating.moved || step.to != nowhere;
    seating.surges = seating.surges || step.surge;
  }
  for (const Rule& rule : cluster.rules) {
    for (const int g : rule.owners) {
      if (rule.kind == Rule::Kind::together && std::ranges::binary_search(rule.members, g)) {
        seats[cluster.groups[g].workload].clings = true;
      }
    }
  }
  return seats;
}

std::vector<Patch> patches_of(const Cluster& cluster, const Plan& plan,
                              const std::vector<Seating>& seats) {
  // One with a pinned pod is only scaled, as a rollout would restart that too.
  const auto restarts = [&](int w) { return seats[w].moved && !seats[w].pinned; };
  std::vector<int> changed;
  for (int w = 0; w < std::ssize(seats); ++w) {
    if (scales(cluster.workloads[w]) && (restarts(w) || cluster.workloads[w].demand)) {
      changed.push_back(w);
    }
  }
  std::vector<Patch> patches;
  for (const int w : Queue(cluster, plan, seats).in_order(std::move(changed))) {
    const Workload& workload = cluster.workloads[w];
    std::vector<std::string> fields;
    if (workload.demand) {
      fields.push_back(fmt::format(R"("replicas": {})", seats[w].replicas));
    }
    if (restarts(w)) {
      fields.push_back(template_of(cluster, plan, seats[w], w));
    }
    // It names its object, so that `kubectl patch -f` finds that.
    patches.push_back(
        {w, restarts(w),
         fmt::format("{{\"apiVersion\": \"{}\", \"kind\": {}, \"metadata\": {{\"namespace\": {}, "
                     "\"name\": {}}},\n\"spec\": {{{}}}}}\n",
                     workload.kind == "ReplicationController" ? "v1" : "apps/v1",
                     json_text(workload.kind), json_text(workload.object.space),
                     json_text(workload.object.name), fmt::join(fields, ", "))});
  }
  return patches;
}

}  // namespace skerry::kubernetes
