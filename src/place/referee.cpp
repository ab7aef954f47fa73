#include "place/referee.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace skerry::placement {

Referee::Referee(const Cluster& cluster)
    : cluster_(cluster),
      nodes_(today(cluster)),
      used_(cluster.nodes.size(), Amounts(cluster.resources.size())),
      tallies_(cluster.rules.size()),
      ready_in_budget_(cluster.budgets.size()),
      parts_(cluster.groups.size()),
      budgets_(cluster.groups.size()) {
  for (int r = 0; r < std::ssize(cluster.rules); ++r) {
    const Rule& rule = cluster.rules[r];
    for (const int group : rule.owners) {
      parts_[group].push_back({r, true, std::ranges::binary_search(rule.members, group)});
    }
    for (const int group : rule.members) {
      if (!std::ranges::binary_search(rule.owners, group)) {
        parts_[group].push_back({r, false, true});
      }
    }
  }
  for (int b = 0; b < std::ssize(cluster.budgets); ++b) {
    for (const int group : cluster.budgets[b].groups) {
      budgets_[group].push_back(b);
    }
  }
  for (int g = 0; g < std::ssize(nodes_); ++g) {
    ready_.emplace_back(nodes_[g].size());
    for (int p = 0; const Pod& pod : cluster.groups[g].pods) {
      count(g, pod.node, 1);
      set_ready(g, p++, pod.ready && pod.node != nowhere);
    }
  }
}

void Referee::count(int group, int node, int change) {
  if (node == nowhere) {
    return;
  }
  for (std::size_t r = 0; r < used_[node].size(); ++r) {
    used_[node][r] += change * cluster_.groups[group].requests[r];
  }
  for (const auto [rule, owner, member] : parts_[group]) {
    const int domain = cluster_.topologies[cluster_.rules[rule].topology].domains[node];
    const auto add = [&](bool counted, Counts& counts) {
      if (counted && domain != nowhere) {
        counts[domain] += change;
        if (counts[domain] == 0) {
          counts.erase(domain);
        }
      }
    };
    add(owner, tallies_[rule].owners);
    add(member, tallies_[rule].members);
  }
}

void Referee::set_ready(int group, int pod, bool ready) {
  for (const int budget : budgets_[group]) {
    ready_in_budget_[budget] += (ready ? 1 : 0) - ready_[group][pod];
  }
  ready_[group][pod] = ready ? 1 : 0;
}

bool Referee::allows(const Part& part, int node) const {
  const Rule& rule = cluster_.rules[part.rule];
  const Topology& topology = cluster_.topologies[rule.topology];
  const auto& [owners, members] = tallies_[part.rule];
  const int domain = topology.domains[node];
  if (domain == nowhere) {
    return true;
  }
  if (rule.kind == Rule::Kind::apart) {
    return !(part.owner && members.contains(domain)) && !(part.member && owners.contains(domain));
  }
  if (!part.owner) {
    return true;
  }
  if (rule.kind == Rule::Kind::together) {
    return members.contains(domain) || (part.member && members.empty());
  }
  const int fewest =
      rule.from_zero || std::ssize(members) < topology.count
          ? 0
          : std::ranges::min_element(members, {}, &Counts::value_type::second)->second;
  const int here = members.contains(domain) ? members.at(domain) : 0;
  return here + (part.member ? 1 : 0) - fewest <= rule.skew;
}

std::optional<Refusal> Referee::refusal(int group, int node) const {
  const Group& pods = cluster_.groups[group];
  if (const int reason = cluster_.reaches[pods.reach].refusals[node]; reason != 0) {
    return Refusal{Refusal::Cause::reach, reason - 1};
  }
  for (int r = 0; r < std::ssize(pods.requests); ++r) {
    if (pods.requests[r] > 0 &&
        pods.requests[r] > cluster_.nodes[node].capacity[r] - used_[node][r]) {
      return Refusal{Refusal::Cause::resource, r};
    }
  }
  for (const Part& part : parts_[group]) {
    if (!allows(part, node)) {
      return Refusal{Refusal::Cause::rule, part.rule};
    }
  }
  return std::nullopt;
}

std::string Referee::reason(int group, Refusal refusal) const {
  switch (refusal.cause) {
    case Refusal::Cause::reach:
      return cluster_.reaches[cluster_.groups[group].reach].reasons.at(refusal.which);
    case Refusal::Cause::resource:
      return fmt::format("have too little {} left", cluster_.resources[refusal.which].name);
    default:
      return "would break " + cluster_.rules[refusal.which].name;
  }
}

bool Referee::allows_sibling(int group, int node) const {
  return std::ranges::all_of(parts_[group], [&](const Part& part) {
    return !part.owner || !part.member || allows(part, node);
  });
}

bool Referee::clings(int group) const {
  const auto guards = [&](int budget) { return cluster_.budgets[budget].least_ready > 0; };
  const auto binds = [&](const Part& part) {
    return part.owner && part.member && cluster_.rules[part.rule].kind == Rule::Kind::together;
  };
  return std::ranges::any_of(budgets_[group], guards) && std::ranges::any_of(parts_[group], binds);
}

bool Referee::may_evict(int group, int pod) const {
  return std::ranges::all_of(budgets_[group], [&](int budget) {
    return ready_in_budget_[budget] - ready_[group][pod] >= cluster_.budgets[budget].least_ready;
  });
}

std::optional<Refusal> Referee::obstacle(const Step& step) {
  const int vacated = step.surge ? nowhere : step.from;
  count(step.group, vacated, -1);
  const auto found = step.to == nowhere ? std::nullopt : refusal(step.group, step.to);
  count(step.group, vacated, 1);
  return found;
}

bool Referee::take(const Step& step) {
  const auto [g, pod, from, to, surge] = step;
  const Group& group = cluster_.groups[g];
  const bool goes = group.pods[pod].surplus;  // Scaling down is no eviction.
  const bool permitted =
      goes ? to == nowhere
           : group.mobility == Mobility::free &&
                 (surge ? group.surges && to != nowhere : from == nowhere || may_evict(g, pod));
  if (nodes_[g][pod] != from || !permitted || obstacle(step)) {
    return false;
  }
  count(g, from, -1);
  count(g, to, 1);
  nodes_[g][pod] = to;
  set_ready(g, pod, to != nowhere);
  return true;
}

std::optional<std::string> fault_in(const Cluster& cluster, std::span<const Step> steps) {
  Referee referee(cluster);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    if (!referee.take(step)) {
      const auto refusal = referee.obstacle(step);
      return fmt::format("step {}, of {}: {}", i + 1,
                         cluster.workloads[cluster.groups[step.group].workload].name,
                         refusal ? "such nodes " + referee.reason(step.group, *refusal)
                                 : "the pod may not be stopped there");
    }
  }
  for (std::size_t g = 0; g < cluster.groups.size(); ++g) {
    for (int p = 0; const Pod& pod : cluster.groups[g].pods) {
      if (referee.nodes()[g][p++] == nowhere && pod.node != nowhere && !pod.surplus) {
        return fmt::format("{} is stopped, and never replaced", pod.name);
      }
    }
  }
  return std::nullopt;
}

std::vector<std::string> refusals_of(const Cluster& cluster, int group) {
  const Referee referee(cluster);
  std::vector<std::string> reasons;
  for (int node = 0; node < std::ssize(cluster.nodes); ++node) {
    const auto refusal = referee.refusal(group, node);
    reasons.push_back(refusal ? referee.reason(group, *refusal) : "");
  }
  return reasons;
}

}  // namespace skerry::placement
