// The page for plans, with the cluster before and after each.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "present/place.hpp"

namespace skerry::present {
namespace {

using namespace placement;
using report::Bins;

enum Kind : unsigned char { fixed, stays, changes };

/// By zone. Among many, those that the first plan drains come last, so that its gain is one block.
std::vector<int> order_of(const Cluster& cluster, const std::vector<int>& drain) {
  std::vector<int> order(cluster.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int node) {
    return std::tuple(order.size() > Bins::max_named && std::ranges::binary_search(drain, node),
                      cluster.nodes[node].zone, node);
  });
  return order;
}

/// Gathers pods into a bin for each node.
class Picture {
 public:
  Picture(const Cluster& cluster, std::size_t bars, bool named)
      : cluster_(cluster), bars_(bars), named_(named), held_(cluster.nodes.size()) {}

  void add(int node, Kind kind, int workload, std::array<double, 2> shares) {
    Held& held = held_[node][{kind, named_ ? workload : 0}];
    ++held.pods;
    std::ranges::transform(held.shares, shares, held.shares.begin(), std::plus());
  }

  [[nodiscard]] bool empty(int node) const { return held_[node].empty(); }

  [[nodiscard]] Bins bins(std::string name, std::string change, const std::vector<int>& order,
                          const std::vector<int>& drain = {}) const {
    Bins bins{
        std::move(name), {{"cannot move", 7}, {"stays", 0}, {std::move(change), 1}}, "not needed"};
    for (const int node : order) {
      bins.bins.push_back(bin_of(node, std::ranges::binary_search(drain, node)));
    }
    return bins;
  }

 private:
  struct Held {
    int pods = 0;
    std::array<double, 2> shares{};
  };

  [[nodiscard]] Bins::Bin bin_of(int node, bool drained) const {
    Bins::Bin bin{cluster_.nodes[node].name, std::vector<std::vector<Bins::Slice>>(bars_), drained};
    for (const auto& [key, held] : held_[node]) {
      const auto [kind, workload] = key;
      const std::string name =
          named_ ? fmt::format("{} × {}", held.pods, cluster_.workloads[workload].name) : "";
      for (std::size_t bar = 0; bar < bars_ && !drained; ++bar) {
        bin.bars[bar].push_back({held.shares.at(bar), kind, name});
      }
    }
    return bin;
  }

  const Cluster& cluster_;
  std::size_t bars_;
  bool named_;  ///< Whether each workload has slices of its own.
  std::vector<std::map<std::pair<Kind, int>, Held>> held_;
};

/// The pods where `shown` has them, marked if `other` has them elsewhere.
Picture picture_of(const Cluster& cluster, const Assignment& shown, const Assignment& other) {
  const std::size_t bars = std::min<std::size_t>(2, cluster.resources.size());
  Picture picture(cluster, bars, cluster.nodes.size() <= Bins::max_named);
  for (std::size_t g = 0; g < shown.size(); ++g) {
    const Group& group = cluster.groups[g];
    const Kind unmoved = group.mobility == Mobility::free ? stays : fixed;
    for (std::size_t p = 0; p < shown[g].size(); ++p) {
      if (const int node = shown[g][p]; node != nowhere) {
        std::array<double, 2> shares{};
        for (std::size_t r = 0; r < bars; ++r) {
          shares.at(r) = static_cast<double>(group.requests[r]) /
                         std::max(1.0, static_cast<double>(cluster.nodes[node].capacity[r]));
        }
        picture.add(node, node == other[g][p] ? unmoved : changes, group.workload, shares);
      }
    }
  }
  return picture;
}

void add_machines(report::Page& page, const Services& services, const std::string& title,
                  const Assignment& shown, const Assignment& other, std::string change) {
  Picture picture(services.cluster, 1, true);
  for (int s = 0; s < std::ssize(shown); ++s) {
    const double load = services.cluster.workloads[s].demand.value_or(Demand()).load /
                        static_cast<double>(shown[s].size());
    std::vector<int> others = other[s];
    for (const int machine : shown[s]) {
      const auto found = std::ranges::find(others, machine);
      picture.add(machine, found != others.end() ? stays : changes, s,
                  {load / services.capacity(machine), 0});
      if (found != others.end()) {
        others.erase(found);
      }
    }
  }
  std::vector<int> order = order_of(services.cluster, {});
  std::erase_if(order, [&](int machine) { return picture.empty(machine); });
  page.heading(title);
  page.figure(picture.bins(title, std::move(change), order),
              "The load on each machine that is in use, as a share of its capacity.");
}

void add_front(report::Page& page, const std::vector<ServicePlan>& plans) {
  using Style = report::Series::Style;
  const auto axis = [&](int k) {
    const auto [low, high] =
        std::ranges::minmax_element(plans, {}, [k](const auto& p) { return p.objectives.at(k); });
    const double margin = (high->objectives.at(k) - low->objectives.at(k)) / 25;
    return report::Axis{std::string(name(static_cast<Objective>(k))),
                        {low->objectives.at(k) - margin, high->objectives.at(k) + margin}};
  };
  page.heading("The front");
  for (int a = 0; a < std::ssize(Objectives()); ++a) {
    for (int b = a + 1; b < std::ssize(Objectives()); ++b) {
      std::vector<report::Point> points;
      points.reserve(plans.size());
      for (const ServicePlan& plan : plans) {
        points.push_back({plan.objectives.at(a), plan.objectives.at(b)});
      }
      page.figure({axis(a),
                   axis(b),
                   {{"front", Style::dots, points}, {"compromise", Style::mark, {points.front()}}}},
                  "Less is better on both axes.");
    }
  }
}

}  // namespace

std::string as_page(const ClusterOutcome& outcome) {
  constexpr std::size_t max_steps = 40;
  const Cluster& cluster = outcome.cluster;
  const std::vector<Plan>& plans = outcome.result.plans;
  report::Page page = page_of(account_of(outcome), "Placement");
  const Assignment before = today(cluster);
  const std::vector<int> order = order_of(cluster, plans.front().drain);
  const std::string caption =
      cluster.nodes.size() <= Bins::max_named
          ? "Each node's requests of CPU, above, and of memory. Point at a block to see its pods."
          : "Each node's requests of CPU, on the left, and of memory, in one order throughout.";
  if (outcome.running()) {
    page.heading("Today");
    page.figure(picture_of(cluster, before, plans.front().nodes)
                    .bins("The nodes today", "leaves in plan 1", order),
                caption);
  }
  for (int number = 0; const Plan& plan : plans) {
    const std::string title = fmt::format("Plan {}: {}", ++number, plan.title);
    page.heading(title);
    page.figure(picture_of(cluster, plan.nodes, before).bins(title, "arrives", order, plan.drain),
                caption);
    if (number > 1 && outcome.running() && !plan.drain.empty()) {
      page.paragraph(fmt::format("Drain {}.", some_nodes(cluster, plan.drain, 12)));
    }
    if (number == 1 && !plan.steps.empty()) {
      page.heading("Its steps");
      page.table(first_steps(cluster, plan, max_steps));
    }
  }
  return page.html();
}

std::string as_page(const ServicesOutcome& outcome) {
  const auto& [request, services, result] = outcome;
  report::Page page = page_of(account_of(outcome), "Placement");
  const Assignment before = today(services.cluster);
  const Assignment& after = result.plans.front().nodes;
  if (result.today) {
    add_machines(page, services, "Today", before, after, "leaves");
  }
  if (result.unplaced.empty()) {
    add_machines(page, services, result.plans.size() > 1 ? "The best compromise" : "The plan",
                 after, before, "arrives");
  }
  if (result.plans.size() > 1) {
    add_front(page, result.plans);
  }
  return page.html();
}

}  // namespace skerry::present
