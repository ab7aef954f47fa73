#include "cuda/array_islands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "algorithms/population.hpp"
#include "cuda/shape.hpp"
#include "engine/require.hpp"
#include "skerry/kernel/judge.hpp"

namespace skerry::cuda {
namespace {

using namespace detail;

constexpr int tending_threads = 512;

/// The most threads that a block has registers for, when each holds a slab.
int largest_tile(Precision precision) { return precision == Precision::f32 ? 1024 : 512; }

class ArrayCampaign final : public Campaign {
 public:
  ArrayCampaign(const Setting& setting, const ArrayModel& model, Search search, Run& run)
      : setting_(setting),
        model_(model),
        run_(run),
        search_(std::move(search)),
        plan_(search_.plan),
        number_bytes_(value_bytes(setting.options.precision)),
        records_(plan_.islands, {lost}) {
    require_within<u64>("islands times population",
                        static_cast<u64>(plan_.islands) * plan_.population, 1, 1 << 30);
    launch_.width = plan_.widest;
    plan_.genes = plan_.widest += setting.rules.goals.outputs();
    require_within("population", plan_.population, 1, (1 << 30) / plan_.widest);
    const ContextScope scope(gpu_);
    run.start_up([&] { load_kernels(); });
    allocate();
  }

  /// Counts generations, as a function may take long enough for each to need a look.
  void advance(u64 generations) override {
    const ContextScope scope(gpu_);
    for (u64 made = 0; made < generations && !status().stop; ++made) {
      if ((founded_ && run_.must_halt()) || !take_step()) {
        break;
      }
      if (plan_.judged && ends_epoch()) {
        look();
      }
    }
    look();
  }

  [[nodiscard]] Status status() const override {
    Status status{Device::cuda, generation_, evaluations_};
    if (verdict_.target) {
      status.stop = StopReason::target;
    } else if (verdict_.stall) {
      const bool asked = setting_.options.stop.stall || setting_.options.patience;
      status.stop = asked ? StopReason::stall : StopReason::converged;
    } else if (founded_ && generation_ >= plan_.generations) {
      status.stop = search_.at_the_end;
    }
    return status;
  }

  [[nodiscard]] std::vector<double> fitness() const override { return {fittest()->fitness}; }

  [[nodiscard]] std::vector<Candidate> best() const override {
    if (!founded_) {
      return {};
    }
    const ContextScope scope(gpu_);
    const auto island = static_cast<int>(fittest() - records_.begin());
    std::vector<double> champion(plan_.genes);
    download(champion.data(),
             static_cast<double*>(world_.champions) + kernel::champions_at(plan_, epoch_, island),
             champion.size() * sizeof(double));
    return with_outputs(setting_, {{std::move(champion), {}, {}}});
  }

  void archive(Archive& archive) override {
    const ContextScope scope(gpu_);
    if (world_.genes != home_) {
      gpu_.check(gpu_.driver.copy(home_, world_.genes, population_bytes_), "hand over its state");
      std::swap(world_.genes, launch_.brood);
    }
    archive("founded", founded_);
    archive("stale", stale_);
    archive("generation", generation_);
    archive("epoch", epoch_);
    archive("evaluations", evaluations_);
    archive("standing fitness", standing_.fitness);
    archive("standing generation", standing_.generation);
    arena_.exchange(
        [&](std::string_view name, std::span<char> bytes) { archive.fixed(name, bytes); },
        archive.loading());
    if (archive.loading()) {
      look();
    }
  }

 private:
  /// One call of the function. If that fails, the populations are as they were.
  bool take_step() {
    if (founded_ && plan_.epoch_of(generation_ + 1) > epoch_) {
      send();
      launch_.epoch = ++epoch_;
      tend(IslandTask::receive);
      stale_ = plan_.rescores();
    }
    const bool breeds = founded_ && !stale_;
    const bool differential = breeds && plan_.algorithm == Algorithm::differential;
    const Loan loan = model_.lend(plan_.islands * plan_.population);
    sent_ = seen_ = false;
    launch_.lent = loan.data();
    launch_.shown = breeds ? launch_.brood : world_.genes;
    launch_.generation = generation_ + 1;
    if (differential) {
      step(true);
    } else if (!stale_) {
      tend(founded_ ? IslandTask::breed : IslandTask::spawn);
    }
    if (!differential || plan_.coded) {
      over_individuals(show_, slabs());
    }
    if (!model_.call(loan, launch_.read.outputs, &launch_.read)) {
      return false;
    }

    if (breeds && !differential) {
      std::swap(world_.genes, launch_.brood);
    }
    launch_.slack = setting_.rules.slack_after(epoch_);
    launch_.replaces = !differential;
    over_individuals(grade_, 1);
    winners_wait_ = differential;
    generation_ += breeds ? 1 : 0;
    evaluations_ += loan.columns;
    founded_ = true;
    stale_ = false;
    return true;
  }

  /// Differential evolution: moves the winners' genes in if they are waiting, and perhaps breeds.
  void step(bool breeds) {
    launch_.generation = generation_ + 1;
    launch_.adopts = std::exchange(winners_wait_, false);
    if (launch_.adopts && (!breeds || tile_bytes_ == 0)) {
      launch_.breeds = false;
      over_individuals(step_, slabs(), tile_bytes_);
    }
    if (breeds) {
      launch_.breeds = true;
      over_individuals(step_, slabs(), tile_bytes_);
    }
  }

  /// Nothing reads what this leaves until the epoch is over, so it may be done at any time.
  void send() {
    if (!std::exchange(sent_, true)) {
      step(false);
      launch_.epoch = epoch_;
      tend(IslandTask::send);
    }
  }

  [[nodiscard]] bool ends_epoch() const {
    return generation_ == plan_.generations_before(epoch_ + 1);
  }

  /// Waits for the GPU.
  void look() {
    if (!founded_) {
      gpu_.check(gpu_.driver.synchronize(nullptr), "run the function");
    } else if (!std::exchange(seen_, true)) {
      send();
      download(records_.data(), world_.records, records_.size() * sizeof(kernel::Record));
      if (plan_.judged && ends_epoch()) {
        kernel::judge<kernel::Serial<kernel::Scalar<double>>>(
            plan_, {.records = records_.data(), .standings = &standing_, .verdict = &verdict_},
            epoch_);
      }
    }
  }

  [[nodiscard]] std::vector<kernel::Record>::const_iterator fittest() const {
    return std::ranges::max_element(records_, {}, &kernel::Record::fitness);
  }

  void download(void* to, const void* from, std::size_t bytes) const {
    gpu_.check(gpu_.driver.download(to, from, bytes), "run the function");
  }

  [[nodiscard]] int slabs() const { return (launch_.width - 1) / slab_genes + 1; }

  void over_individuals(void* kernel, int slab_count, std::size_t tile_bytes = 0) {
    constexpr int max_side = 65535;
    const int threads = tile_bytes > 0 ? plan_.stride() : std::min(plan_.stride(), array_threads);
    const int blocks = plan_.islands * ((plan_.population - 1) / threads + 1);
    gpu_.check(gpu_.driver.launch(kernel, blocks, std::min(slab_count, max_side),
                                  (slab_count - 1) / max_side + 1, threads, 1, 1, tile_bytes,
                                  nullptr, arguments_.data(), nullptr),
               "launch the search");
  }

  void tend(IslandTask task) {
    const Driver& driver = gpu_.driver;
    launch_.task = task;
    if (grid_blocks_ > 0) {
      gpu_.check(driver.fill(launch_.arrivals, 0, sizeof(kernel::u32)), "launch the search");
      gpu_.check(driver.launch_cooperative(tend_, grid_blocks_, 1, 1, tending_threads, 1, 1, 0,
                                           nullptr, arguments_.data()),
                 "launch the search");
    } else {
      gpu_.check(
          driver.launch(tend_, plan_.islands, 1, 1, std::min(plan_.stride(), tending_threads), 1, 1,
                        0, nullptr, arguments_.data(), nullptr),
          "launch the search");
    }
  }

  void load_kernels() {
    const Driver& driver = gpu_.driver;
    const auto load = [&](ArrayKernel kernel) {
      return load_kernel(array_source(kernel, setting_.options.precision));
    };
    // The grid takes the islands one after another, so it must save each more than their number.
    const int useful = (plan_.population - 1) / tending_threads + 1;
    const bool on_grid = std::min(useful / 8, 32) >= plan_.islands;
    tend_ = load(on_grid ? ArrayKernel::tend_by_grid : ArrayKernel::tend_by_blocks);
    if (on_grid) {
      int each = 0;
      gpu_.check(driver.blocks_per_multiprocessor(&each, tend_, tending_threads, 0),
                 "describe the kernel");
      grid_blocks_ = std::min(useful, each * gpu_.multiprocessors);
    }
    show_ = load(ArrayKernel::show);
    grade_ = load(ArrayKernel::grade);
    if (plan_.algorithm != Algorithm::differential) {
      return;
    }
    const int largest = largest_tile(setting_.options.precision);
    const std::size_t each = number_bytes_ * slab_genes;
    // The bounds take the room of two more individuals.
    const int room = std::min(largest, static_cast<int>(gpu_.shared_memory_per_block / each) - 2);
    const bool tiled = plan_.stride() <= room;
    step_ = load(tiled ? ArrayKernel::step_in_tile : ArrayKernel::step);
    if (tiled) {
      tile_bytes_ = each * plan_.stride();
      gpu_.check(driver.set_function_attribute(step_, FunctionAttribute::max_dynamic_shared_memory,
                                               static_cast<int>(each) * room),
                 "provide shared memory");
    }
  }

  void allocate() {
    const Space& space = setting_.space;
    const Extents extents(plan_, true);
    const std::size_t islands = plan_.islands;
    const std::size_t candidates = islands * plan_.population;
    population_bytes_ = extents.genes * number_bytes_;
    terrain_ = terrain_of(space);
    terrain_.rules = setting_.rules;
    arena_.keep("genes", world_.genes, population_bytes_);
    arena_.keep("fitness", world_.fitness, extents.fitness * number_bytes_);
    const std::size_t kept_bytes = arena_.size();
    arena_.reserve(launch_.brood, tile_bytes_ == 0 || plan_.coded ? population_bytes_ : 0);
    arena_.reserve(world_.emigrants, extents.emigrants * number_bytes_);
    arena_.reserve(world_.emigrant_fitness, extents.emigrant_fitness * sizeof(double));
    arena_.reserve(world_.champions, extents.champions * sizeof(double));
    arena_.reserve(world_.records, islands * sizeof(kernel::Record));
    arena_.reserve(launch_.read.outputs,
                   candidates * setting_.rules.goals.outputs() * number_bytes_);
    arena_.reserve(launch_.won, candidates);
    arena_.reserve(launch_.workspaces,
                   islands * kernel::Workspace(plan_.stride(), number_bytes_, 0, 0).bytes);
    arena_.reserve(launch_.arrivals, sizeof(kernel::u32));
    arena_.reserve(terrain_.lowers, std::span(space.lowers));
    arena_.reserve(terrain_.uppers, std::span(space.uppers));
    arena_.reserve(terrain_.coding.loci, std::span(space.loci).first(terrain_.coding.count));
    arena_.reserve(terrain_.coding.choices, std::span(space.choices));
    if (!setting_.starts.empty()) {
      arena_.reserve(terrain_.start, std::span(setting_.starts.front().genes));
    }
    arena_.allocate();
    if (setting_.options.checkpoint) {  // Or the rows' padding would bring others' data into it.
      gpu_.check(gpu_.driver.fill(arena_.base(), 0,
                                  kept_bytes + (launch_.brood != nullptr ? population_bytes_ : 0)),
                 "clear its memory");
    }
    home_ = world_.genes;
  }

  const Gpu& gpu_ = Gpu::get();
  const Setting& setting_;
  const ArrayModel& model_;
  Run& run_;
  Search search_;
  kernel::Plan plan_;  ///< It counts outputs as genes; see `ArrayLaunch`.
  std::size_t number_bytes_;

  Kernel tend_, show_, grade_, step_;
  int grid_blocks_ = 0;
  std::size_t tile_bytes_ = 0;
  Arena arena_{gpu_};
  std::size_t population_bytes_ = 0;
  void* home_ = nullptr;  ///< Where a checkpoint has the genes, which trade places with the brood.
  kernel::World world_;
  kernel::Terrain terrain_;
  ArrayLaunch launch_;
  std::array<void*, 4> arguments_{&plan_, &world_, &terrain_, &launch_};

  bool founded_ = false;
  bool stale_ = false;  ///< Whether the epoch has yet to rescore its populations.
  bool winners_wait_ = false;
  bool sent_ = false;
  bool seen_ = false;
  u64 generation_ = 0;
  u64 epoch_ = 0;  ///< The latest to have received its migrants.
  u64 evaluations_ = 0;
  std::vector<kernel::Record> records_;
  kernel::Standing standing_;
  kernel::Verdict verdict_;
};

}  // namespace

std::string array_source(ArrayKernel kernel, Precision precision) {
  const std::array<std::pair<const char*, int>, 6> members{
      {{"tend_by_blocks", tending_threads},
       {"tend_by_grid", tending_threads},
       {"show", array_threads},
       {"grade", array_threads},
       {"step", array_threads},
       {"step_in_tile", largest_tile(precision)}}};
  const auto [member, threads] = members.at(static_cast<std::size_t>(kernel));
  return fmt::format(R"(#include "array_islands.cuh"
using namespace skerry::kernel;
extern "C" __global__ void __launch_bounds__({})
evolve(Plan plan, const World world, const Terrain terrain, const skerry::cuda::ArrayLaunch launch) {{
  plan.kingdoms = 1;
  plan.alike = true;
  skerry::cuda::ArrayIslands<{}>(plan, world, terrain, launch).{}();
}}
)",
                     threads, precision == Precision::f32 ? "float" : "double", member);
}

std::unique_ptr<Campaign> make_array_islands(const Setting& setting, const ArrayModel& model,
                                             Search search, Run& run) {
  return std::make_unique<ArrayCampaign>(setting, model, std::move(search), run);
}

std::vector<Candidate> with_outputs(const Setting& setting, const std::vector<Candidate>& found) {
  if (found.empty()) {
    return {};
  }
  const Space& space = setting.space;
  Brood brood(space, setting.rules);
  brood.resize(static_cast<int>(found.size()));
  for (int i = 0; i < brood.count; ++i) {
    for (int k = 0; k < space.size(); ++k) {
      brood.genes[k][i] = std::clamp(found[i].genes[k], space.lowers[k], space.uppers[k]);
    }
    brood.outputs.set_column(i, std::span(found[i].genes).subspan(space.size()));
  }
  brood.decode();
  brood.grade();
  std::vector<Candidate> complete(brood.count);
  for (int i = 0; i < brood.count; ++i) {
    complete[i] = brood.candidate(i);
  }
  return complete;
}

}  // namespace skerry::cuda
