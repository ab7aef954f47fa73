// The search for a description's plans on the engine's loop, and what is made of its result.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "engine/require.hpp"
#include "fronts/sorting.hpp"
#include "place/services/population.hpp"
#include "skerry/detail/engine.hpp"

namespace skerry::placement {
namespace {

using kernel::u64;

Objective objective_of(const PlaceOptions& options, const ServiceSearch& search) {
  constexpr std::array likes{Objective::machines, Objective::network, Objective::balance,
                             Objective::failure};
  if (options.goal && search.objective) {
    throw Error("a goal and an objective both say what to seek; give one of them");
  }
  return options.goal ? likes.at(static_cast<std::size_t>(*options.goal))
                      : search.objective.value_or(Objective::weighted);
}

Breeding breeding_of(const Services& services, const ServiceSearch& search, Objective objective) {
  constexpr int most = 100'000;
  Breeding breeding{.front = objective == Objective::front,
                    .improves = search.method == ServiceMethod::automatic};
  if (objective >= Objective::weighted) {
    breeding.aim.weights = services.weights;
  } else if (objective == Objective::machines) {
    breeding.aim.machines = 1;
  } else {
    breeding.aim.weights.at(static_cast<std::size_t>(objective)) = 1;
  }
  const int usual = breeding.improves ? 30 : 300;
  const int size = breeding.population = search.population.value_or(breeding.front ? 200 : usual);
  detail::require_within("the population", size, breeding.front ? 10 : 2, most);
  breeding.crossovers = search.crossovers.value_or(breeding.front ? size / 2 : (size + 4) / 5);
  breeding.mutants = search.mutants.value_or(breeding.front ? 0 : (size + 4) / 5);
  detail::require_within("crossovers", breeding.crossovers, 0, most);
  detail::require_within("mutants", breeding.mutants, 0, most);
  if (!breeding.improves && breeding.crossovers + breeding.mutants == 0) {
    throw Error("with no crossovers and no mutants there would be no children");
  }
  return breeding;
}

/// An epoch is one generation. Now and then each island's best goes to the next in a ring.
class Islands final : public detail::Process {
 public:
  Islands(const ServiceModel& model, const Breeding& breeding, const PlaceOptions& options,
          detail::Run& run)
      : run_(run), stop_(options.stop), key_(kernel::make_key(options.seed, 0)) {
    const int count = options.islands.value_or(breeding.improves && !breeding.front ? 2 : 1);
    detail::require_within("islands", count, 1, 1024);
    double replicas = 0;
    for (const Demand& service : model.services) {
      replicas += service.most;
    }
    const double children = 2.0 * breeding.crossovers + breeding.mutants;
    const double bytes = 4 * replicas + 56 * static_cast<double>(model.services.size());
    detail::require_memory(count * (breeding.population + children) * bytes);
    nanoseconds_ = replicas * (10 * children + (breeding.improves ? 2000 : 0));
    if (!stop_.generations && !stop_.evaluations && !stop_.seconds) {
      const bool brief = breeding.improves && !breeding.front;
      stop_.generations = brief ? 60 : 300;
      stop_.stall = stop_.stall.value_or(brief ? 30 : 300);
    }
    while (std::ssize(islands_) < count) {
      islands_.emplace_back(model, breeding, run);
    }
    each(&Population::found);
  }

  void advance(u64 /*epochs*/) override {
    constexpr u64 between_migrations = 10;
    if (status().stop) {
      return;
    }
    ++generations_;
    for (std::size_t i = 0; i < islands_.size(); ++i) {
      if (islands_.size() > 1 && generations_ % between_migrations == 0) {
        islands_[(i + 1) % islands_.size()].welcome(islands_[i].members().front());
      }
    }
    const Rank before = best().rank;
    each(&Population::breed);
    stalled_ = best().rank < before ? 0 : stalled_ + 1;
  }

  [[nodiscard]] detail::Status status() const override {
    detail::Status now{Device::cpu, generations_};
    for (const Population& island : islands_) {
      now.evaluations += island.evaluations();
    }
    if (stop_.target && best().rank.violation == 0 && best().rank.value <= *stop_.target) {
      now.stop = StopReason::target;
    } else if (stop_.generations && generations_ >= *stop_.generations) {
      now.stop = StopReason::generations;
    } else if (stop_.evaluations && now.evaluations >= *stop_.evaluations) {
      now.stop = StopReason::evaluations;
    } else if (stop_.stall && stalled_ >= *stop_.stall) {
      now.stop = StopReason::stall;
    }
    return now;
  }
  [[nodiscard]] std::vector<double> fitness() const override { return {-best().rank.value}; }

  [[nodiscard]] const Member& best() const {
    const auto rank_of = [](const Population& island) { return island.members().front().rank; };
    return std::ranges::min_element(islands_, {}, rank_of)->members().front();
  }
  [[nodiscard]] const std::deque<Population>& all() const { return islands_; }

 private:
  void each(void (Population::*work)(Random&)) {
    run_.parallel(islands_.size(), nanoseconds_, [&](std::size_t begin, std::size_t end, int) {
      for (std::size_t i = begin; i < end; ++i) {
        Random random({key_, static_cast<kernel::u32>(i), generations_}, 0);
        (islands_[i].*work)(random);
      }
    });
  }

  detail::Run& run_;
  Stop stop_;
  kernel::Key key_;
  std::deque<Population> islands_;
  double nanoseconds_ = 0;  ///< A guess at one island's generation.
  u64 generations_ = 0;
  u64 stalled_ = 0;  ///< Generations since the best improved.
};

/// The plans that no other dominates. The first is the nearest to the ideal, with each objective
/// scaled from 0 to 1 among them.
std::vector<ServicePlan> front_of(const Services& services, const Islands& islands,
                                  double headroom) {
  std::vector<ServicePlan> plans;
  detail::Points points{std::tuple_size_v<Objectives>};
  for (const Population& island : islands.all()) {
    for (const Member& member : island.members()) {
      if (member.marks.violation == 0) {
        points.add(plans.emplace_back(score(services, member.genome, headroom)).objectives.data());
      }
    }
  }
  std::vector<int> all(plans.size());
  std::iota(all.begin(), all.end(), 0);
  const detail::Fronts fronts = detail::sort_fronts(points, all);
  const detail::Points scaled = points.scaled(fronts[0]);
  std::vector<std::pair<double, int>> order;
  for (int i = 0; const int plan : fronts[0]) {
    const double* point = scaled[i++];
    order.emplace_back(std::inner_product(point, point + scaled.objectives, point, 0.0), plan);
  }
  std::ranges::sort(order);
  std::vector<ServicePlan> front;
  front.reserve(order.size());
  for (const auto& [distance, plan] : order) {
    front.push_back(std::move(plans[plan]));
  }
  return front;
}

/// Takes off the replicas for which their machines have no room.
std::vector<Unplaced> shed(const ServiceModel& model, ServicePlan& plan) {
  const double largest = std::ranges::max(model.machines, {}, &ServiceModel::Machine::room).room;
  std::vector<double> loads(model.machines.size());
  std::vector<Unplaced> unplaced;
  for (int s = 0; s < std::ssize(plan.nodes); ++s) {
    const double load = model.services[s].load / static_cast<double>(plan.nodes[s].size());
    std::vector<int> kept;
    for (const int machine : plan.nodes[s]) {
      if (loads[machine] + load <= model.machines[machine].room) {
        loads[machine] += load;
        kept.push_back(machine);
      }
    }
    if (const std::size_t missing = plan.nodes[s].size() - kept.size(); missing > 0) {
      unplaced.push_back({s, static_cast<int>(missing),
                          fmt::format("a replica's load is {:g}, and {}", load,
                                      load > largest ? "no machine can carry so much"
                                                     : "no way was found to make room for it")});
    }
    plan.nodes[s] = std::move(kept);
  }
  const ServicePlan rest = score(model.description, plan.nodes);
  plan.nodes_used = rest.nodes_used;
  plan.moves = rest.moves;
  plan.objectives.fill(NAN);
  plan.overloaded.clear();
  return unplaced;
}

}  // namespace

ServicesResult place(const Services& services, const PlaceOptions& options,
                     const ServiceSearch& search) {
  detail::require_within("the most moves", options.max_moves.value_or(0), 0, 1 << 30);
  detail::require_within("the headroom", options.headroom, 0, 0.99, "it is a share, such as 0.1");
  detail::require_within("the least gain", options.min_gain, 0, 1, "it is a share, such as 0.01");
  ServicesResult result;
  result.objective = objective_of(options, search);
  const Breeding breeding = breeding_of(services, search, result.objective);
  if (breeding.front && options.stop.target) {
    throw Error("a target is for one objective, and the front has four");
  }
  detail::Run run(options.threads, options.stop);
  const ServiceModel model(services, options);
  Islands islands(model, breeding, options, run);
  static_cast<Summary&>(result) = drive(islands, run, options.stop, [&](const Summary& now) {
    if (options.progress) {
      options.progress(fmt::format("generation {}", now.generations), now.seconds);
    }
  });

  ServicePlan best = score(services, islands.best().genome, options.headroom);
  if (model.placed()) {
    result.today = score(services, model.home, options.headroom);
  }
  const auto value_of = [&](const ServicePlan& plan) {
    return breeding.aim.rank({plan.objectives, plan.nodes_used}, services).value;
  };
  if (!best.overloaded.empty()) {
    result.unplaced = shed(model, best);
    result.plans = {best};
  } else if (breeding.front) {
    result.plans = front_of(services, islands, options.headroom);
  } else if (result.today && result.today->overloaded.empty() &&
             value_of(*result.today) - value_of(best) <=
                 (best.moves > 0 ? options.min_gain : 0) * value_of(*result.today)) {
    result.plans = {*result.today};
  } else {
    result.plans = {best};
  }
  result.seconds = run.seconds();
  return result;
}

}  // namespace skerry::placement
