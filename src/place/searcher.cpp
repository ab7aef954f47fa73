#include "place/searcher.hpp"

#include <algorithm>

namespace skerry::placement {
namespace {

using kernel::u64;

constexpr Searcher::Effort to_pack{2e7, 5e4, 2e8, 6};
constexpr Searcher::Effort to_tidy{2e6, 3e3, 3e7, 1};
constexpr Searcher::Effort to_localise{1e6, 2e4, 1.2e8, 8};
constexpr Searcher::Effort to_spread{1e5, 3e3, 5e7, 1};

}  // namespace

Searcher::Searcher(const Cluster& cluster, const PlaceOptions& options)
    : cluster_(cluster),
      options_(options),
      campaign_{options},
      terms_{options.headroom, !options.max_moves} {
  // Nodes that cannot be relieved are excused, in growing numbers.
  for (std::size_t count = 1; !prepare(); count *= 4) {
    const std::vector<int> nodes = overfull_today(*board_);
    const std::size_t more = nodes.size() <= 4 ? 1 : std::max(count, nodes.size() / 4);
    std::copy_n(nodes.begin(), std::min(more, nodes.size()), std::back_inserter(terms_.excused));
    std::ranges::sort(terms_.excused);
  }
}

bool Searcher::prepare() {
  board_ = std::make_unique<Board>(cluster_, terms_);
  const std::optional<Seats> seats = first_seats(*board_, campaign_);
  start_ = seats.value_or(board_->home);
  if (seats) {
    needs_ = needs_of(*board_, start_);
    bound_ = lower_bound_of(*board_, needs_);
  }
  return seats.has_value();
}

bool Searcher::hold(const std::vector<int>& groups) {
  const Board::Terms before = terms_;
  terms_.stuck.insert(terms_.stuck.end(), groups.begin(), groups.end());
  if (prepare()) {
    return true;
  }
  terms_ = before;
  prepare();
  return false;
}

void Searcher::expect(Goal goal) {
  if (goal == Goal::nodes) {
    shares_left_ += to_pack.share + to_tidy.share;
  } else {
    shares_left_ += (goal == Goal::traffic ? to_localise : to_spread).share;
  }
}

Seats Searcher::pack() {
  Stage stage = stage_of("fewer nodes", to_pack);
  if (!options_.stop.seconds && !options_.stop.evaluations) {
    stage.patience = stage.effort / 5;
  }
  const Seats packed = campaign_.evolve(stage, [&] {
    return make_packer(*board_, start_, needs_, bound_.cost, campaign_.max_moves());
  });
  // Pods go home where they can, and those that cannot keep away from their like.
  return anneal("fewer moves", to_tidy, packed, compactly({.crowding = 0.1 * move_cost()}));
}

Seats Searcher::localise() {
  const Aims aims{{.traffic = 1, .nodes = move_cost() / mean_price()}, move_cost()};
  return anneal("traffic", to_localise, start_, aims);
}

Seats Searcher::localise_within(const Seats& from) {
  // It may be recommended, so it does not buy its traffic by putting all replicas in one place.
  return anneal("traffic", to_localise, from, compactly({.traffic = 1, .crowding = 1}));
}

Seats Searcher::balance(double imbalance_today) {
  // A variance changes by twice the standard deviation for each unit of that.
  const Aims aims{{.imbalance = 0.5 / std::max(0.02, imbalance_today / 4)}, move_cost()};
  return anneal("balance", to_spread, start_, aims);
}

Seats Searcher::scatter() {
  return anneal("resilience", to_spread, start_, {{.crowding = 1}, move_cost()});
}

Summary Searcher::summary() const {
  Summary summary = campaign_.summary;
  summary.stop = campaign_.run.halted().value_or(limited_by_.value_or(StopReason::converged));
  summary.seconds = campaign_.run.seconds();
  return summary;
}

/// Moving every pod must gain at least the least gain.
double Searcher::move_cost() const {
  return std::max(options_.min_gain, 1e-6) / std::max(1, board_->pods());
}

double Searcher::mean_price() const {
  double sum = 1e-12;
  for (const Node& node : cluster_.nodes) {
    sum += node.price;
  }
  return sum / std::max(1, board_->nodes);
}

Aims Searcher::compactly(Weights weights) const {
  weights.nodes = 1e3 / mean_price();
  return {weights, move_cost(), true};
}

/// A limit is shared among the stages, and what one leaves goes to the next.
Stage Searcher::stage_of(std::string_view name, const Effort& effort) {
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
    const u64 left = *stop.evaluations - std::min(*stop.evaluations, campaign_.summary.evaluations);
    const int islands = options_.islands.value_or(stop.seconds ? campaign_.run.workers() : 2);
    evaluations = std::min(share * static_cast<double>(left) / islands, 1e15);
    limited_by_ = StopReason::evaluations;
  }
  stage.effort = static_cast<u64>(evaluations);
  return stage;
}

Seats Searcher::anneal(std::string_view name, const Effort& effort, const Seats& from,
                       const Aims& aims) {
  constexpr double evaluations_in_a_second = 2.5e7;
  const Stage stage = stage_of(name, effort);
  const double likely = std::min(static_cast<double>(stage.effort),
                                 stage.seconds.value_or(1e9) * evaluations_in_a_second);
  const Seats seats = campaign_.evolve(
      stage, [&] { return make_annealer(*board_, from, aims, campaign_.max_moves(), likely); });
  return without_idle_moves(*board_, seats, aims);
}

}  // namespace skerry::placement
