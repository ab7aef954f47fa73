#include "optimize/fused.hpp"

#include <algorithm>

#include "algorithms/algorithms.hpp"
#include "algorithms/population.hpp"
#include "cuda/model.hpp"
#include "cuda/shape.hpp"
#include "skerry/kernel/judge.hpp"

namespace skerry::detail {

Search plan_search(const Setting& setting, const Limits& limits) {
  Options options = engine_options(setting);
  const u64 each = static_cast<u64>(options.islands) * options.population;
  const auto given = [](u64 limit) {
    return limit == Limits::none ? std::nullopt : std::optional(limit);
  };
  options.stop.generations =
      std::min({limits.generations, limits.effort / each, Search::max_generations});
  options.stop.evaluations = given(limits.evaluations);
  const u64 patience =
      limits.stretch > 0 ? limits.stretch * usual_patience(setting, each) : limits.patience;
  options.stop.stall = given(
      std::min(limits.stall, patience == Limits::none ? patience : (patience - 1) / each + 1));
  if (limits.target < -lost) {
    options.stop.target = limits.target;
  }
  u64 slack_epochs = 0;
  while (setting.rules.slack_after(slack_epochs) > 0) {
    ++slack_epochs;
  }
  // A checkpoint needs the standings, whatever rules the run that opens it may have.
  Search search(options, {0, setting.space.size()}, false, setting.options.checkpoint.has_value(),
                slack_epochs);
  if (limits.stretch > 0) {
    search.at_the_end = StopReason::exhausted;
  }
  search.plan.coded = !setting.space.plain;
  search.plan.negligible = kernel::negligible_share;
  return search;
}

namespace {

class FusedIslands final : public Campaign {
 public:
  FusedIslands(const Setting& setting, GpuModel model, const Limits& limits, Run& run, Fleet* fleet)
      : setting_(setting),
        model_(std::move(model)),
        run_(run),
        fleet_(fleet),
        search_(plan_search(setting, limits)) {}

  void advance(u64 epochs) override {
    if (!done_) {
      islands().advance(epochs);
    }
  }

  [[nodiscard]] Status status() const override {
    Status status = lockstep_->status();
    status.stop = done_ ? done_ : status.stop;
    if (status.stop == StopReason::stall && !setting_.options.stop.stall &&
        !setting_.options.patience) {
      status.stop = StopReason::converged;
    }
    return status;
  }

  [[nodiscard]] std::vector<double> fitness() const override { return lockstep_->fitness(); }

  [[nodiscard]] std::vector<Candidate> best() const override {
    Snapshot now = lockstep_->snapshot();
    now.epoch = search_.plan.epoch_of(status().generations);
    const auto genes = now.profile<double>(now.fittest(0).index);
    return {{{genes.begin(), genes.end()}, {}, {}}};
  }

  void archive(Archive& archive) override {
    // The layouts of these two are part of the file's format.
    static_assert(sizeof(kernel::Record) == 32 && sizeof(kernel::Standing) == 16);
    kernel::Plan& plan = search_.plan;
    u64 generation = archive.loading() ? 0 : status().generations;
    archive("generation", generation);
    if (archive.loading()) {
      plan.first_generation = generation + 1;
      islands().next_epoch = plan.epoch_of(generation + 1);
    }
    backend_->exchange_state(
        [&](std::string_view name, std::span<char> bytes) { archive.fixed(name, bytes); },
        archive.loading());
    if (archive.loading()) {
      const bool judged = plan.epoch_of(generation) >= plan.slack_epochs;
      const u64 idle = generation - backend_->world().standings->generation;
      if (judged && fitness().front() >= plan.target) {
        done_ = StopReason::target;
      } else if (judged && generation % plan.migration.interval == 0 && idle >= plan.stall) {
        done_ = StopReason::stall;
      } else if (generation >= plan.generations) {
        done_ = search_.at_the_end;
      }
    }
  }

 private:
  /// Not before it is needed, as a resumed run has a kernel of its own.
  Lockstep& islands() {
    if (!lockstep_) {
      backend_ = fleet_ != nullptr ? fleet_->gpu_islands(search_) : nullptr;
      if (!backend_) {
        backend_ = make_gpu_islands(search_, fused_job(setting_, model_, search_.plan), run_);
      }
      lockstep_ = std::make_unique<Lockstep>(search_, *backend_);
    }
    return *lockstep_;
  }

  const Setting& setting_;
  GpuModel model_;
  Run& run_;
  Fleet* fleet_;
  Search search_;
  std::unique_ptr<GpuBackend> backend_;
  std::unique_ptr<Lockstep> lockstep_;
  std::optional<StopReason> done_;  ///< Why a run that is resumed has nothing left to do.
};

}  // namespace

std::unique_ptr<Campaign> make_fused_islands(const Setting& setting, const GpuModel& model,
                                             const Limits& limits, Run& run, Fleet* fleet) {
  return std::make_unique<FusedIslands>(setting, model, limits, run, fleet);
}

GpuJob fused_job(const Setting& setting, const GpuModel& model, const kernel::Plan& plan) {
  const Space& space = setting.space;
  const Precision precision = setting.options.precision;
  kernel::Terrain terrain = terrain_of(space);
  terrain.rules = setting.rules;
  const auto function = [&model, terrain](const KernelShape& shape) {
    constexpr std::array kinds{GpuKernel::islands_in_shared, GpuKernel::islands_in_shared,
                               GpuKernel::islands_in_global, GpuKernel::islands_on_grid};
    return cuda::kernel_of(model, kinds.at(static_cast<int>(shape.lodging)),
                           cuda::islands_recipe(shape, terrain));
  };
  GpuJob job{{function, cuda::argument_of(model), model.constants, !model.compiled,
              cuda::crew_for(model, plan.population)},
             cuda::value_bytes(precision),
             sizeof(double),
             precision,
             {.lowers = space.lowers, .uppers = space.uppers, .rules = setting.rules}};
  job.keeps = setting.options.checkpoint.has_value();
  job.terrain.loci = std::span(space.loci).first(terrain.coding.count);
  job.terrain.choices = space.choices;
  if (!setting.starts.empty()) {
    job.terrain.start = setting.starts.front().genes;
  }
  return job;
}

}  // namespace skerry::detail
