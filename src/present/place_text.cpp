// Plans in words.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/source.hpp"
#include "present/place.hpp"

namespace skerry::present {
namespace {

using namespace placement;
using report::figure;

constexpr std::size_t max_listed = 20;

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", report::with_commas(count), noun, count == 1 ? "" : "s");
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }
std::string money(double cost) { return figure(cost, cost < 1e6 ? 6 : 12); }

std::string within(const PlaceOptions& options) {
  return options.max_moves ? " within " + count_of(*options.max_moves, "move") : "";
}

int pods_in(const std::vector<Unplaced>& unplaced) {
  int pods = 0;
  for (const Unplaced& some : unplaced) {
    pods += some.pods;
  }
  return pods;
}

void add_unplaced(report::Account& account, const Cluster& cluster,
                  const std::vector<Unplaced>& unplaced, std::string_view noun) {
  for (const auto& [workload, pods, reason] :
       std::span(unplaced).first(std::min(unplaced.size(), max_listed))) {
    account.notes.push_back(fmt::format("No place for {} of {}: {}.", count_of(pods, noun),
                                        cluster.workloads[workload].name, reason));
  }
  if (unplaced.size() > max_listed) {
    account.notes.push_back(
        fmt::format("The JSON result has {} more such reasons.", unplaced.size() - max_listed));
  }
}

report::Account finished(report::Account account, const Summary& summary, std::uint64_t seed) {
  if (summary.stop == StopReason::interrupted) {
    account.verdict = "Interrupted. The best so far: " + account.verdict;
  }
  account.notes.push_back(report::effort(summary, seed));
  std::ranges::transform(account.notes, account.notes.begin(), io::printable);
  return account;
}

/// What the first plan gains besides nodes.
std::string gain_in(const ClusterOutcome& outcome) {
  const Plan& plan = outcome.result.plans.front();
  const Figures& today = outcome.result.today;
  const bool compare = outcome.running();
  const auto change = [&](double Figures::* which) {
    const std::string now = percent(plan.figures.*which);
    const std::string before = percent(today.*which);
    return compare && now != before ? fmt::format("{} instead of {}", now, before) : now;
  };
  std::string gain;
  if (outcome.cluster.priced) {
    gain = fmt::format(
        " The cost is {}{}.", money(plan.figures.cost),
        compare && plan.figures.cost != today.cost ? " instead of " + money(today.cost) : "");
  }
  if (plan.goal == Goal::balance) {
    gain += fmt::format(" The imbalance is {}.", change(&Figures::imbalance));
  } else if (plan.goal == Goal::resilience) {
    gain += fmt::format(" The share of a workload that a node's loss takes is {}, and a zone's {}.",
                        change(&Figures::node_loss), change(&Figures::zone_loss));
  } else if (!outcome.cluster.traffic.empty()) {
    gain += fmt::format(" The traffic kept on a node is {}.", change(&Figures::node_traffic));
  }
  return gain;
}

std::string verdict_of(const ClusterOutcome& outcome) {
  const auto& [request, cluster, result] = outcome;
  const Plan& plan = result.plans.front();
  int added = 0;
  int removed = 0;
  for (std::size_t g = 0; g < cluster.groups.size(); ++g) {
    for (std::size_t p = 0; const Pod& pod : cluster.groups[g].pods) {
      const bool placed = plan.nodes[g][p++] != nowhere;
      added += placed && pod.node == nowhere ? 1 : 0;
      removed += !placed && pod.node != nowhere ? 1 : 0;
    }
  }
  const int missing = pods_in(plan.unplaced);
  const std::string failure =
      missing > 0 ? fmt::format("{} cannot be placed. ", count_of(missing, "pod")) : "";
  const std::string nodes = count_of(plan.figures.nodes_used, "node");
  if (!outcome.running()) {
    return fmt::format("{}{} on {} of {}.{}", failure, count_of(added, "pod"), nodes,
                       report::with_commas(cluster.nodes.size()), gain_in(outcome));
  }
  if (plan.steps.empty()) {
    return fmt::format("{}No moves: the pods stay on {}, as no plan was found that {}{}.", failure,
                       nodes, result.plans.size() > 1 ? "saves enough of them" : "gains enough",
                       within(request));
  }
  std::string pods = "The same pods";
  if (added + removed > 0) {
    pods = fmt::format("The pods, with {}{}{},",
                       added > 0 ? report::with_commas(added) + " started" : "",
                       added > 0 && removed > 0 ? " and " : "",
                       removed > 0 ? report::with_commas(removed) + " removed" : "");
  }
  const int before = result.today.nodes_used;
  return fmt::format(
      "{}{} on {}{}, with {}.{}", failure, pods, nodes,
      before != plan.figures.nodes_used ? " instead of " + report::with_commas(before) : "",
      count_of(plan.moves, "move"), gain_in(outcome));
}

report::Rows rows_of(const ClusterOutcome& outcome) {
  const auto& [request, cluster, result] = outcome;
  const bool talks = !cluster.traffic.empty();
  const bool zoned = cluster.zones.size() > 1;
  report::Rows rows{{"plan"}};
  if (outcome.running()) {
    rows.push_back({"today"});
  }
  const std::size_t first = rows.size();
  for (const Plan& plan : result.plans) {
    rows.push_back({fmt::format("{}. {}", rows.size() - first + 1, plan.title)});
  }
  const auto column = [&](bool shown, const char* heading, auto cell) {
    for (std::size_t r = 0; shown && r < rows.size(); ++r) {
      const Plan* plan = r < first ? nullptr : &result.plans[r - first];
      rows[r].push_back(r == 0 ? heading : cell(plan));
    }
  };
  const auto figures = [&](const Plan* plan) -> const Figures& {
    return plan != nullptr ? plan->figures : outcome.result.today;
  };
  const auto share = [&](bool shown, const char* heading, double Figures::* which) {
    column(shown, heading, [&](const Plan* plan) { return percent(figures(plan).*which); });
  };
  column(true, "nodes",
         [&](const Plan* plan) { return report::with_commas(figures(plan).nodes_used); });
  column(cluster.priced, "cost", [&](const Plan* plan) { return money(figures(plan).cost); });
  column(outcome.running(), "moves",
         [](const Plan* plan) { return plan != nullptr ? report::with_commas(plan->moves) : ""; });
  share(talks, "on node", &Figures::node_traffic);
  share(talks && zoned, "in zone", &Figures::zone_traffic);
  share(true, "imbalance", &Figures::imbalance);
  share(true, "peak", &Figures::peak);
  share(true, "node loss", &Figures::node_loss);
  share(zoned, "zone loss", &Figures::zone_loss);
  return rows;
}

std::vector<std::string> row_of(const Services& services, std::string title,
                                const ServicePlan& plan, bool with_moves) {
  std::size_t replicas = 0;
  for (const std::vector<int>& machines : plan.nodes) {
    replicas += machines.size();
  }
  std::vector<std::string> row{std::move(title), report::with_commas(plan.nodes_used),
                               report::with_commas(replicas)};
  for (const double value : plan.objectives) {
    row.push_back(figure(value, 6));
  }
  row.push_back(figure(services.weighted(plan.objectives), 6));
  if (with_moves) {
    row.push_back(report::with_commas(plan.moves));
  }
  return row;
}

report::Rows rows_of(const ServicesOutcome& outcome) {
  const Services& services = outcome.services;
  const std::vector<ServicePlan>& plans = outcome.result.plans;
  const bool placed = outcome.result.today.has_value();
  report::Rows rows{
      {"plan", "machines", "replicas", "threshold", "balance", "failure", "network", "weighted"}};
  if (placed) {
    rows.front().emplace_back("moves");
    rows.push_back(row_of(services, "today", *outcome.result.today, true));
  }
  rows.push_back(row_of(services, plans.size() > 1 ? "compromise" : "best", plans.front(), placed));
  for (int k = 0; plans.size() > 1 && k <= std::ssize(services.weights); ++k) {
    const bool own = k < std::ssize(services.weights);
    const auto value_of = [&](const ServicePlan& plan) {
      return own ? plan.objectives.at(k) : services.weighted(plan.objectives);
    };
    rows.push_back(
        row_of(services,
               fmt::format("least {}", name(own ? static_cast<Objective>(k) : Objective::weighted)),
               *std::ranges::min_element(plans, {}, value_of), placed));
  }
  return rows;
}

std::string verdict_of(const ServicesOutcome& outcome) {
  const Services& services = outcome.services;
  const ServicesResult& result = outcome.result;
  const ServicePlan& plan = result.plans.front();
  const std::string machines = count_of(plan.nodes_used, "machine");
  if (!result.unplaced.empty()) {
    return fmt::format("{} cannot be placed.", count_of(pods_in(result.unplaced), "replica"));
  }
  if (result.objective == Objective::front) {
    return fmt::format("A front of {}. Its best compromise uses {}.",
                       count_of(result.plans.size(), "plan"), machines);
  }
  if (result.today && result.today->nodes == plan.nodes) {
    return fmt::format("No moves: no plan was found that gains {:g}% or more{}.",
                       100 * outcome.request.min_gain, within(outcome.request));
  }
  const std::string on = fmt::format("{} on {}", count_of(plan.nodes.size(), "service"), machines);
  if (result.objective == Objective::machines) {
    return on + '.';
  }
  return result.objective == Objective::weighted
             ? fmt::format("{}, with a weighted sum of {}.", on,
                           figure(services.weighted(plan.objectives), 6))
             : fmt::format("{}, with {} at {}.", on, name(result.objective),
                           figure(plan.objectives.at(static_cast<int>(result.objective)), 6));
}

}  // namespace

std::string some_nodes(const Cluster& cluster, const std::vector<int>& nodes, std::size_t most) {
  std::string text;
  for (const int node : std::span(nodes).first(std::min(nodes.size(), most))) {
    text += (text.empty() ? "" : ", ") + cluster.nodes[node].name;
  }
  return nodes.size() > most
             ? fmt::format("{} and {} more", text, report::with_commas(nodes.size() - most))
             : text;
}

report::Rows first_steps(const Cluster& cluster, const Plan& plan, std::size_t most) {
  report::Rows rows{{"step", "pod", "from", "to"}};
  for (const Step& step : std::span(plan.steps).first(std::min(plan.steps.size(), most))) {
    const Group& group = cluster.groups[step.group];
    const Pod& pod = group.pods[step.pod];
    const char* gone = pod.surplus ? "(removed)" : "(waits)";
    rows.push_back({std::to_string(rows.size()),
                    pod.name.empty() ? cluster.workloads[group.workload].name : pod.name,
                    step.from == nowhere ? "(no node)" : cluster.nodes[step.from].name,
                    step.to == nowhere
                        ? gone
                        : cluster.nodes[step.to].name + (step.surge ? " (starts first)" : "")});
  }
  if (plan.steps.size() > most) {
    rows.push_back({"", report::with_commas(plan.steps.size() - most) + " more", "", ""});
  }
  return rows;
}

report::Account account_of(const ClusterOutcome& outcome) {
  const auto& [request, cluster, result] = outcome;
  const Plan& plan = result.plans.front();
  report::Account account{cluster.title, verdict_of(outcome), rows_of(outcome), {}};
  std::vector<std::string>& notes = account.notes;
  add_unplaced(account, cluster, plan.unplaced, "pod");
  notes.push_back(
      fmt::format("No plan can use fewer than {}{}.", count_of(result.least_nodes, "node"),
                  cluster.priced ? ", or cost less than " + money(result.least_cost) : ""));
  if (!plan.drain.empty()) {
    notes.push_back(fmt::format("Plan 1 {} {}.", outcome.running() ? "drains" : "does not need",
                                some_nodes(cluster, plan.drain, 12)));
  }
  if (const auto surges = std::ranges::count(plan.steps, true, &Step::surge); surges > 0) {
    notes.push_back(fmt::format(
        "In {} the replacement must start first, as a disruption budget allows no eviction.",
        count_of(surges, "step")));
  }
  if (outcome.running()) {
    notes.push_back(fmt::format(
        "A plan moves pods only for a gain of {:g}% or more, and {:.2g}% for each move.",
        100 * request.min_gain, 100 * result.least_move_gain));
  }
  notes.insert(notes.end(), result.notes.begin(), result.notes.end());
  return finished(std::move(account), result, request.seed);
}

report::Account account_of(const ServicesOutcome& outcome) {
  const auto& [request, services, result] = outcome;
  const Cluster& cluster = services.cluster;
  report::Account account{cluster.title, verdict_of(outcome), rows_of(outcome), {}};
  add_unplaced(account, cluster, result.unplaced, "replica");
  if (result.today && !result.today->overloaded.empty()) {
    account.notes.push_back(fmt::format("Today's placement overloads {}.",
                                        some_nodes(cluster, result.today->overloaded, 12)));
  }
  const Assignment& nodes = result.plans.front().nodes;
  for (std::size_t s = 0; s < std::min(nodes.size(), 3 * max_listed); ++s) {
    std::vector<int> machines = nodes[s];
    std::ranges::sort(machines);
    account.notes.push_back(
        fmt::format("{}: {}", cluster.workloads[s].name,
                    machines.empty() ? "none" : some_nodes(cluster, machines, 10)));
  }
  if (nodes.size() > 3 * max_listed) {
    account.notes.push_back(fmt::format("The JSON result has the other {}.",
                                        count_of(nodes.size() - 3 * max_listed, "service")));
  }
  return finished(std::move(account), result, request.seed);
}

}  // namespace skerry::present
