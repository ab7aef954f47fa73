// Which plans are sought, and which of them are worth their moves.
#include "skerry/place.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/require.hpp"
#include "place/notes.hpp"
#include "place/searcher.hpp"
#include "place/steps.hpp"

namespace skerry::placement {
namespace {

constexpr int max_searches = 3;  ///< For one plan, while its moves can be put in no order.

class Planner {
 public:
  Planner(const Cluster& cluster, const PlaceOptions& options)
      : cluster_(cluster), options_(options), search_(cluster, options) {
    result_.today = figures_of(cluster, today(cluster));
    result_.least_nodes = search_.bound().nodes;
    result_.least_cost = search_.bound().cost;
    result_.least_move_gain = options.min_gain / std::max(1, search_.board().pods());
  }

  PlaceResult run() {
    const auto& peers = search_.board().peers;
    const bool talks = std::ranges::any_of(peers, [](const auto& p) { return !p.empty(); });
    const auto wanted = [&](Goal goal) {
      return options_.goal.value_or(goal) == goal && (talks || goal != Goal::traffic);
    };
    const bool compact_and_local = talks && !options_.goal;
    for (const Goal goal : {Goal::nodes, Goal::traffic, Goal::balance, Goal::resilience}) {
      if (wanted(goal)) {
        search_.expect(goal);
      }
    }
    if (compact_and_local) {
      search_.expect(Goal::traffic);
    }
    Plan stay = plan_of(Goal::nodes, "no moves", [&] { return search_.start(); });
    stay.title = stay.steps.empty() ? stay.title : "only what is needed";

    std::vector<Plan>& plans = result_.plans;
    if (wanted(Goal::nodes)) {
      add_compact(stay, compact_and_local);
    }
    if (wanted(Goal::traffic)) {
      offer(stay, plan_of(Goal::traffic, "most local traffic", [&] { return search_.localise(); }));
    }
    if (wanted(Goal::balance)) {
      offer(stay, plan_of(Goal::balance, "best balance",
                          [&] { return search_.balance(stay.figures.imbalance); }));
    }
    if (wanted(Goal::resilience)) {
      offer(stay, plan_of(Goal::resilience, "most resilient", [&] { return search_.scatter(); }));
    }
    if (plans.empty()) {
      stay.goal = options_.goal.value_or(Goal::nodes);
      stay.drain.clear();
      stay.figures = figures_of(cluster_, stay.nodes);
      plans.push_back(std::move(stay));
    }
    result_.notes = notes_on(search_.board(), search_.terms().excused, plans.front());
    static_cast<Summary&>(result_) = search_.summary();
    return std::move(result_);
  }

 private:
  /// Pods whose moves can be put in no order are held where they are, and it searches again.
  template <class Search>
  Plan plan_of(Goal goal, const std::string& title, Search search) {
    std::optional<Plan> best;
    for (int round = 1;; ++round) {
      const Seats seats = search();
      const Route route =
          route_to(cluster_, search_.board().assignment_of(seats), options_.max_moves);
      if (Plan plan = checked(goal, title, route); !best || gain_of(goal, *best, plan) >= 0) {
        best = std::move(plan);
      }
      if (route.stuck.empty() || round == max_searches || search_.must_halt() ||
          !search_.hold(route.stuck)) {
        return std::move(*best);
      }
    }
  }

  [[nodiscard]] Plan checked(Goal goal, const std::string& title, const Route& route) const {
    if (const auto fault = fault_in(cluster_, route.steps)) {
      throw Error("a plan failed its check, which is a fault in skerry: " + *fault);
    }
    Plan plan{goal, title, route.nodes, route.moves, route.steps, {}, {}, {}};
    plan.unplaced = unplaced_after(cluster_, plan.steps);
    if (goal == Goal::nodes) {
      plan.drain = unused_nodes(cluster_, plan.nodes);
    }
    // A cluster that is still in trouble keeps the spare nodes that it has today.
    if (!search_.terms().excused.empty() || !plan.unplaced.empty() ||
        !stranded_on(cluster_, plan.nodes).empty()) {
      const std::vector<int> spare = unused_nodes(cluster_, today(cluster_));
      const bool running = spare.size() < cluster_.nodes.size();
      std::erase_if(plan.drain,
                    [&](int node) { return running && std::ranges::binary_search(spare, node); });
    }
    plan.figures = figures_of(cluster_, plan.nodes, plan.drain);
    return plan;
  }

  /// The first plan is always one of these, or `stay`, so that planning again moves nothing.
  void add_compact(const Plan& stay, bool with_traffic) {
    Seats packed;
    std::size_t held = 0;
    const Plan compact =
        plan_of(Goal::nodes, cluster_.priced ? "lowest cost" : "fewest nodes", [&] {
          held = search_.terms().stuck.size();
          return packed = search_.pack();
        });
    const double gain = gain_of(Goal::nodes, stay, compact);
    // Where pods must be started or moved anyway, it has at least chosen their nodes with more
    // care.
    const bool tidier = !stay.steps.empty() && gain >= 0 && compact.moves <= stay.moves;
    const bool pays = tidier || gain >= least_gain(stay, compact);
    result_.plans.push_back(pays ? compact : stay);
    if (!with_traffic) {
      return;
    }
    const std::string title =
        pays ? result_.plans.front().title + ", local traffic" : "local traffic";
    Plan local = plan_of(Goal::nodes, title, [&] {
      if (pays &&
          std::exchange(held, search_.terms().stuck.size()) != search_.terms().stuck.size()) {
        packed = search_.pack();
      }
      return search_.localise_within(pays ? packed : search_.start());
    });
    const Plan& first = result_.plans.front();
    if (local.figures.cost <= first.figures.cost &&
        gain_of(Goal::traffic, first, local) >= least_gain(first, local)) {
      result_.plans.insert(result_.plans.begin(), std::move(local));
    }
  }

  static double gain_of(Goal goal, const Plan& before, const Plan& after) {
    const Figures& old = before.figures;
    const Figures& now = after.figures;
    if (missing_in(after) > missing_in(before)) {
      return -1;
    }
    switch (goal) {
      case Goal::nodes:
        return (old.cost - now.cost) / std::max(old.cost, 1e-300);
      case Goal::traffic:
        return now.node_traffic - old.node_traffic +
               zone_discount * (now.zone_traffic - old.zone_traffic);
      case Goal::balance:
        return old.imbalance - now.imbalance;
      default:
        return old.node_loss - now.node_loss + old.zone_loss - now.zone_loss;
    }
  }

  static int missing_in(const Plan& plan) {
    int pods = 0;
    for (const Unplaced& unplaced : plan.unplaced) {
      pods += unplaced.pods;
    }
    return pods;
  }

  /// Any gain is worth having if it takes no more moves.
  [[nodiscard]] double least_gain(const Plan& before, const Plan& after) const {
    const int more = after.moves - before.moves;
    const double least = std::max(options_.min_gain, more * result_.least_move_gain);
    return std::max(1e-9, more > 0 ? least - 1e-12 : 0);
  }

  /// It must gain on doing nothing, and differ from the plans so far.
  void offer(const Plan& stay, Plan plan) {
    const auto covers = [&](const Plan& other) {
      const double gain = gain_of(plan.goal, other, plan);
      return gain < least_gain(other, plan) && (gain > -1e-9 || other.moves <= plan.moves);
    };
    Plan undrained{stay.goal,    {}, {}, stay.moves, {}, {}, figures_of(cluster_, stay.nodes),
                   stay.unplaced};
    if (!covers(undrained) && std::ranges::none_of(result_.plans, covers)) {
      result_.plans.push_back(std::move(plan));
    }
  }

  const Cluster& cluster_;
  const PlaceOptions& options_;
  Searcher search_;
  PlaceResult result_;
};

}  // namespace

PlaceResult place(const Cluster& cluster, const PlaceOptions& options) {
  using detail::require_within;
  require_within("the most moves", options.max_moves.value_or(0), 0, 1 << 30);
  require_within("the headroom", options.headroom, 0, 0.99, "it is a share, such as 0.1");
  require_within("the least gain", options.min_gain, 0, 1, "it is a share, such as 0.01");
  require_within("islands", options.islands.value_or(1), 1, 1024);
  if (cluster.nodes.empty()) {
    throw Error("there are no nodes to place pods on");
  }
  if (options.goal == Goal::traffic && cluster.traffic.empty()) {
    throw Error("the goal is traffic, but none is given");
  }
  return Planner(cluster, options).run();
}

}  // namespace skerry::placement
