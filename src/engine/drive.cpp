// The loop that every search runs on.
#include <algorithm>
#include <array>

#include "skerry/detail/engine.hpp"

namespace skerry {

std::string_view name(StopReason reason) {
  constexpr std::array names{"generations", "evaluations", "time",      "target",    "stall",
                             "callback",    "interrupted", "converged", "exhausted", "failed"};
  return names.at(static_cast<std::size_t>(reason));
}

std::string_view name(Device device) {
  constexpr std::array names{"auto", "cpu", "cuda"};
  return names.at(static_cast<std::size_t>(device));
}

std::string_view name(Algorithm algorithm) {
  constexpr std::array names{"ga",    "de",     "both",  "auto", "lshade",
                             "cmaes", "random", "nsga2", "nsga3"};
  return names.at(static_cast<std::size_t>(algorithm));
}

namespace detail {
namespace {

using kernel::u64;

/// Short enough for Ctrl-C to feel instant, and long enough to hide a kernel's launch.
constexpr double seconds_between_looks = 0.02;
constexpr u64 max_epochs_between_looks = u64{1} << 32;

std::optional<StopReason> reason_to_stop(const Status& status, bool called_off, const Run& run) {
  if (status.stop == StopReason::target) {
    return status.stop;
  }
  if (called_off || status.stop == StopReason::callback) {
    return StopReason::callback;
  }
  // A halt cuts generations short, so it comes before the rules that count them.
  const auto halted = run.halted();
  return halted ? halted : status.stop;
}

}  // namespace

Summary drive(Process& process, Run& run, const Stop& stop,
              const std::function<void(const Summary&)>& observe) {
  for (u64 epochs = 1;;) {
    const double before = run.seconds();
    process.advance(epochs);
    const Status status = process.status();
    Summary now{.device = status.device,
                .generations = status.generations,
                .evaluations = status.evaluations,
                .seconds = run.seconds(),
                .startup_seconds = run.startup_seconds()};
    if (observe) {
      observe(now);
    }
    const bool called_off = stop.callback && stop.callback({now.generations, now.evaluations,
                                                            now.seconds, process.fitness()});
    if (const auto reason = reason_to_stop(status, called_off, run)) {
      now.stop = *reason;
      return now;
    }
    if (!stop.callback && now.seconds - before < seconds_between_looks / 2) {
      epochs = std::min(2 * epochs, max_epochs_between_looks);
    }
  }
}

}  // namespace detail
}  // namespace skerry
