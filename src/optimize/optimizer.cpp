// Ask and tell.
#include <fmt/core.h>

#include <algorithm>

#include "optimize/checkpoint.hpp"
#include "optimize/job.hpp"
#include "skerry/error.hpp"

namespace skerry {

struct Optimizer::State {
  State(Problem its_problem, OptimizeOptions its_options)
      : problem(std::move(its_problem)), options(std::move(its_options)) {}

  Problem problem;
  OptimizeOptions options;
  detail::Job job{problem, options};
  std::unique_ptr<detail::Archipelago> islands = job.archipelago(std::nullopt);
  std::vector<std::vector<double>> points;
  bool asked = false;
};

Optimizer::Optimizer(Problem problem, OptimizeOptions options) {
  if (options.device == Device::cuda || options.precision == Precision::f32 || options.checkpoint ||
      options.progress || options.stop.callback) {
    throw Error(
        "an Optimizer's caller evaluates, saves and watches for itself: leave out the device, "
        "precision, checkpoint, progress and callback");
  }
  state_ = std::make_unique<State>(std::move(problem), std::move(options));
}

Optimizer::Optimizer(Optimizer&&) noexcept = default;
Optimizer& Optimizer::operator=(Optimizer&&) noexcept = default;
Optimizer::~Optimizer() = default;

const std::vector<std::vector<double>>& Optimizer::ask() {
  State& state = *state_;
  if (state.asked) {
    return state.points;
  }
  if (state.job.run.must_halt()) {
    state.points.clear();
    return state.points;
  }
  const detail::Pool& pool = state.islands->ask();
  state.points.resize(pool.count());
  for (int i = 0; i < pool.count(); ++i) {
    state.points[i].resize(pool.values.rows());
    for (int k = 0; k < pool.values.rows(); ++k) {
      state.points[i][k] = pool.values[k][i];
    }
  }
  state.asked = pool.count() > 0;
  return state.points;
}

void Optimizer::tell(std::span<const double> outputs) {
  State& state = *state_;
  const Goals& goals = state.problem.goals();
  if (!state.asked) {
    throw Error("tell must follow an ask that gave points");
  }
  if (outputs.size() != state.points.size() * goals.outputs()) {
    throw Error(fmt::format("tell got {} numbers, but needs {} for each of {} points",
                            outputs.size(), goals.outputs(), state.points.size()));
  }
  detail::Pool& pool = state.islands->ask();
  auto next = outputs.begin();
  for (int i = 0; i < pool.count(); ++i) {
    for (int j = 0; j < goals.outputs(); ++j) {
      pool.outputs[j][i] = *next++ * (j < goals.objectives ? state.job.sign(j) : 1);
    }
  }
  std::ranges::fill(pool.done, 1);
  state.asked = false;
  state.islands->tell();
}

OptimizeResult Optimizer::result() const {
  const detail::Archipelago& islands = *state_->islands;
  const detail::Run& run = state_->job.run;
  const detail::Status status = islands.status();
  // Until a rule stops it, the search is only as far as its caller has taken it.
  const StopReason stop = status.stop.value_or(run.halted().value_or(StopReason::callback));
  return state_->job.result(
      {stop, Device::cpu, status.generations, status.evaluations, run.seconds()}, islands.best(),
      islands.failures());
}

std::string Optimizer::save() const {
  return save_search(state_->problem, state_->options, detail::Venue::cpu, *state_->islands);
}

void Optimizer::load(std::string_view bytes) {
  detail::SavedSearch saved("the saved search", bytes, state_->problem, state_->options);
  if (saved.venue() == detail::Venue::gpu_whole) {
    saved.refuse("it ran on a GPU");
  }
  auto fresh = std::make_unique<State>(state_->problem, state_->options);
  saved.restore(*fresh->islands);
  state_ = std::move(fresh);
}

}  // namespace skerry
