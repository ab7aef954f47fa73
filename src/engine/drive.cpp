// The loop that every search runs on.
#include <algorithm>
#include <array>

#include "skerry/detail/engine.hpp"

namespace skerry {

std::string_view name(StopReason reason) {
  constexpr std::array names{"generations", "evaluations", "time",      "target",   "stall",
                             "callback",    "interrupted", "converged", "exhausted"};
  return names.at(static_cast<std::size_t>(reason));
}

std::string_view name(Device device) {
  constexpr std::array names{"auto", "cpu", "cuda"};
  return names.at(static_cast<std::size_t>(device));
}

namespace detail {
namespace {

using kernel::u64;

/// Short enough for Ctrl-C to feel instant, and long enough to hide a kernel's launch.
constexpr double seconds_between_looks = 0.02;

Snapshot look(const Search& search, const Backend& backend, const Run& run, u64 epoch) {
  Snapshot now;
  now.plan = &search.plan;
  now.world = &backend.world();
  now.epoch = epoch;
  now.device = backend.device();
  for (const auto& record : std::span(now.world->records, search.plan.all_islands())) {
    now.evaluations += record.evaluations;
    now.generations = std::max<std::uint64_t>(now.generations, record.generation);
  }
  now.seconds = run.seconds();
  now.startup_seconds = run.startup_seconds();
  return now;
}

bool callback_stops(const Snapshot& now, const Stop& stop) {
  std::vector<double> fitness(now.plan->kingdoms);
  for (int kingdom = 0; kingdom < now.plan->kingdoms; ++kingdom) {
    fitness[kingdom] = now.fitness(now.fittest(kingdom));
  }
  return stop.callback({now.generations, now.evaluations, now.seconds, fitness});
}

std::optional<StopReason> reason_to_stop(const Search& search, const Snapshot& now, const Run& run,
                                         const Stop& stop) {
  const kernel::Verdict& verdict = *now.world->verdict;
  const bool called_off = stop.callback && callback_stops(now, stop);
  if (verdict.target) {
    return StopReason::target;
  }
  if (verdict.satisfied || called_off) {
    return StopReason::callback;
  }
  // A halt cuts generations short, so it comes before the rules that count them.
  if (const auto halted = run.halted()) {
    return halted;
  }
  if (verdict.stall) {
    return StopReason::stall;
  }
  if (now.epoch + 1 == search.plan.epochs()) {
    return search.at_the_end;
  }
  return std::nullopt;
}

}  // namespace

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

Snapshot drive(const Search& search, Backend& backend, Run& run, const Stop& stop,
               const Observer& observe) {
  u64 next = search.plan.rivals ? backend.advance(0, 1) + 1 : 0;
  for (u64 batch = 1;;) {
    const double before = run.seconds();
    const u64 last = backend.advance(next, std::min(batch, search.plan.epochs() - next));
    next = last + 1;
    Snapshot now = look(search, backend, run, last);
    if (observe) {
      observe(now);
    }
    if (const auto reason = reason_to_stop(search, now, run, stop)) {
      now.stop = *reason;
      return now;
    }
    if (!stop.callback && now.seconds - before < seconds_between_looks / 2) {
      batch *= 2;
    }
  }
}

}  // namespace detail
}  // namespace skerry
