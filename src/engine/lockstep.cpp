// Islands that follow a plan, on the loop.
#include <algorithm>

#include "skerry/detail/engine.hpp"

namespace skerry::detail {

Island Snapshot::fittest(int kingdom) const {
  const auto rank = [&](Island island) {
    return std::pair(record(island).satisfied, fitness(island));
  };
  Island best{kingdom, 0};
  for (Island island{kingdom, 1}; island.index < plan->islands; ++island.index) {
    if (rank(island) > rank(best)) {
      best = island;
    }
  }
  return best;
}

void Lockstep::advance(kernel::u64 epochs) {
  const kernel::Plan& plan = search_.plan;
  if (plan.rivals && next_epoch == 0) {
    next_epoch = backend_.advance(0, 1) + 1;
  }
  if (next_epoch < plan.epochs()) {
    next_epoch = backend_.advance(next_epoch, std::min(epochs, plan.epochs() - next_epoch)) + 1;
  }
}

Status Lockstep::status() const {
  const kernel::World& world = backend_.world();
  Status status{backend_.device()};
  for (const auto& record : std::span(world.records, search_.plan.all_islands())) {
    status.evaluations += record.evaluations;
    status.generations = std::max(status.generations, record.generation);
  }
  if (world.verdict->target) {
    status.stop = StopReason::target;
  } else if (world.verdict->satisfied) {
    status.stop = StopReason::callback;
  } else if (world.verdict->stall) {
    status.stop = StopReason::stall;
  } else if (next_epoch >= search_.plan.epochs()) {
    status.stop = search_.at_the_end;
  }
  return status;
}

std::vector<double> Lockstep::fitness() const {
  const Snapshot now = snapshot();
  std::vector<double> best(search_.plan.kingdoms);
  for (int kingdom = 0; kingdom < search_.plan.kingdoms; ++kingdom) {
    best[kingdom] = now.fitness(now.fittest(kingdom));
  }
  return best;
}

Snapshot Lockstep::snapshot(const Summary& summary) const {
  return {summary, &search_.plan, &backend_.world(), next_epoch - 1};
}

Snapshot drive(const Search& search, Backend& backend, Run& run, const Stop& stop,
               const Observer& observe) {
  Lockstep islands(search, backend);
  return islands.snapshot(drive(islands, run, stop, [&](const Summary& now) {
    if (observe) {
      observe(islands.snapshot(now));
    }
  }));
}

}  // namespace skerry::detail
