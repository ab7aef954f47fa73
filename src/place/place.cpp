// Which plans are sought, with how much effort, and which of them are worth their moves.
#include "skerry/place.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/require.hpp"
#include "place/islands.hpp"
#include "place/notes.hpp"
#include "place/steps.hpp"

namespace skerry::placement {
namespace {

using kernel::u64;

constexpr int max_searches = 3;  ///< For one plan, while its moves can be put in no order.

/// A stage's effort for each island, from the pods that may move.
struct Effort {
  double least;
  double for_each_pod;
  double most;
  double share;  ///< Of a limit on time or evaluations, beside the other stages'.
};

constexpr Effort to_pack{2e7, 5e4, 2e8, 6};
constexpr Effort to_tidy{1e5, 3e3, 3e7, 1};
constexpr Effort to_localise{1e6, 2e4, 1.2e8, 8};
constexpr Effort to_spread{1e5, 3e3, 5e7, 1};

class Planner {
 public:
  Planner(const Cluster& cluster, const PlaceOptions& options)
      : cluster_(cluster), options_(options), campaign_{options}, terms_{options.headroom} {
    result_.today = figures_of(cluster, today(cluster));
    terms_.detours = !options.max_moves;
    // Nodes that cannot be relieved are excused, in growing numbers.
    for (std::size_t count = 1; !prepare(); count *= 4) {
      const std::vector<int> nodes = overfull_today(*board_);
      const std::size_t more = nodes.size() <= 4 ? 1 : std::max(count, nodes.size() / 4);
      std::copy_n(nodes.begin(), std::min(more, nodes.size()), std::back_inserter(terms_.excused));
      std::ranges::sort(terms_.excused);
    }
    const LowerBound bound = lower_bound_of(*board_, needs_);
    result_.least_nodes = bound.nodes;
    result_.least_cost = bound.cost;
  }

  PlaceResult run() {
    const bool talks = std::ranges::any_of(board_->peers, [](const auto& p) { return !p.empty(); });
    const auto wanted = [&](Goal goal) { return options_.goal.value_or(goal) == goal; };
    const bool compact_and_local = talks && !options_.goal;
    shares_left_ =
        (wanted(Goal::nodes) ? to_pack.share + to_tidy.share : 0) +
        to_localise.share *
            ((compact_and_local ? 1 : 0) + (talks && wanted(Goal::traffic) ? 1 : 0)) +
        to_spread.share * ((wanted(Goal::balance) ? 1 : 0) + (wanted(Goal::resilience) ? 1 : 0));
    Plan stay = plan_of(Goal::nodes, "no moves", [&] { return start_; });
    stay.title = stay.steps.empty() ? stay.title : "only what is needed";

    std::vector<Plan>& plans = result_.plans;
    if (wanted(Goal::nodes)) {
      add_compact(stay, compact_and_local);
    }
    if (wanted(Goal::traffic) && talks) {
      const Aims aims{{.traffic = 1, .nodes = move_cost() / mean_price()}, move_cost()};
      offer(stay, plan_of(Goal::traffic, "most local traffic",
                          [&] { return anneal("traffic", to_localise, start_, aims); }));
    }
    if (wanted(Goal::balance)) {
      // A variance changes by twice the standard deviation for each unit of that.
      const Aims aims{{.imbalance = 0.5 / std::max(0.02, stay.figures.imbalance / 4)}, move_cost()};
      offer(stay, plan_of(Goal::balance, "best balance",
                          [&] { return anneal("balance", to_spread, start_, aims); }));
    }
    if (wanted(Goal::resilience)) {
      offer(stay, plan_of(Goal::resilience, "most resilient", [&] {
              return anneal("resilience", to_spread, start_, {{.crowding = 1}, move_cost()});
            }));
    }
    if (plans.empty()) {
      stay.goal = options_.goal.value_or(Goal::nodes);
      stay.drain.clear();
      stay.figures = figures_of(cluster_, stay.nodes);
      plans.push_back(std::move(stay));
    }
    result_.notes = notes_on(*board_, terms_.excused, plans.front());
    static_cast<Summary&>(result_) = campaign_.summary;
    result_.stop = campaign_.run.halted().value_or(limited_by_.value_or(StopReason::converged));
    result_.seconds = campaign_.run.seconds();
    return std::move(result_);
  }

 private:
  bool prepare() {
    board_ = std::make_unique<Board>(cluster_, terms_);
    const std::optional<Seats> seats = first_seats(*board_, campaign_);
    start_ = seats.value_or(board_->home);
    needs_ = needs_of(*board_, start_);
    return seats.has_value();
  }

  /// Moving every pod must gain at least the least gain.
  [[nodiscard]] double move_cost() const {
    return std::max(options_.min_gain, 1e-6) / std::max(1, board_->pods());
  }
  [[nodiscard]] double mean_price() const {
    double sum = 1e-12;
    for (const Node& node : cluster_.nodes) {
      sum += node.price;
    }
    return sum / std::max(1, board_->nodes);
  }

  [[nodiscard]] Aims compactly(Weights weights) const {
    weights.nodes = 1e3 / mean_price();
    return {weights, move_cost(), true};
  }

  /// A limit is shared among the stages, and what one leaves goes to the next.
  Stage stage_of(std::string_view name, const Effort& effort) {
    constexpr double stretch_with_time = 50;
    constexpr double seconds_to_finish_a_pod = 1e-5;
    const Stop& stop = options_.stop;
    // Only under budgets do moves often find no order, and need a share for another search.
    const double held_back = cluster_.budgets.empty() ? 0 : 1;
    const double share = effort.share / (std::max(shares_left_, effort.share) + held_back);
    shares_left_ -= effort.share;
    double evaluations = std::min(effort.most, effort.least + effort.for_each_pod * board_->pods());
    Stage stage{name};
    if (stop.seconds) {
      const double left =
          0.97 * *stop.seconds - campaign_.run.seconds() - seconds_to_finish_a_pod * board_->pods();
      stage.seconds = std::max(1e-4, share * left);
      evaluations *= effort.share > 1 ? stretch_with_time : 3;
    }
    if (stop.evaluations) {
      const u64 left =
          *stop.evaluations - std::min(*stop.evaluations, campaign_.summary.evaluations);
      const int islands = options_.islands.value_or(stop.seconds ? campaign_.run.workers() : 2);
      evaluations = std::min(share * static_cast<double>(left) / islands, 1e15);
      limited_by_ = StopReason::evaluations;
    }
    stage.effort = static_cast<u64>(evaluations);
    return stage;
  }

  Seats anneal(std::string_view name, const Effort& effort, const Seats& from, const Aims& aims) {
    constexpr double evaluations_in_a_second = 2.5e7;
    const Stage stage = stage_of(name, effort);
    const double likely = std::min(static_cast<double>(stage.effort),
                                   stage.seconds.value_or(1e9) * evaluations_in_a_second);
    return campaign_.evolve(
        stage, [&] { return make_annealer(*board_, from, aims, campaign_.max_moves(), likely); });
  }

  Seats pack() {
    const double least = lower_bound_of(*board_, needs_).cost;
    Stage stage = stage_of("fewer nodes", to_pack);
    if (!options_.stop.seconds && !options_.stop.evaluations) {
      stage.patience = stage.effort / 5;
    }
    const Seats packed = campaign_.evolve(
        stage, [&] { return make_packer(*board_, start_, needs_, least, campaign_.max_moves()); });
    // Pods go home where they can, and those that cannot keep away from their like.
    return anneal("fewer moves", to_tidy, packed, compactly({.crowding = 0.1 * move_cost()}));
  }

  /// Pods whose moves can be put in no order are held where they are, and it searches again.
  template <class Search>
  Plan plan_of(Goal goal, const std::string& title, Search search) {
    std::optional<Plan> best;
    for (int round = 1;; ++round) {
      const Seats seats = search();
      const Route route = route_to(cluster_, board_->assignment_of(seats), options_.max_moves);
      if (Plan plan = checked(goal, title, route); !best || gain_of(goal, *best, plan) >= 0) {
        best = std::move(plan);
      }
      if (route.stuck.empty() || round == max_searches || campaign_.run.must_halt() ||
          !hold(route.stuck)) {
        return std::move(*best);
      }
    }
  }

  bool hold(const std::vector<int>& groups) {
    const Board::Terms before = terms_;
    terms_.stuck.insert(terms_.stuck.end(), groups.begin(), groups.end());
    if (prepare()) {
      return true;
    }
    terms_ = before;
    prepare();
    return false;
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
    if (!terms_.excused.empty() || !plan.unplaced.empty() ||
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
          held = terms_.stuck.size();
          return packed = pack();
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
    // It may be recommended, so it does not buy its traffic by putting all replicas in one place.
    Plan local = plan_of(Goal::nodes, title, [&] {
      if (pays && std::exchange(held, terms_.stuck.size()) != terms_.stuck.size()) {
        packed = pack();
      }
      return anneal("traffic", to_localise, pays ? packed : start_,
                    compactly({.traffic = 1, .crowding = 1}));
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
    return std::max(1e-9, after.moves > before.moves ? options_.min_gain - 1e-12 : 0);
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
  Campaign campaign_;
  Board::Terms terms_;
  std::unique_ptr<Board> board_;
  Seats start_;
  std::vector<Need> needs_;
  double shares_left_ = 0;
  std::optional<StopReason> limited_by_;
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
