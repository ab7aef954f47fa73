#include "cuda/nsga2.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "algorithms/front.hpp"
#include "cuda/array_islands.hpp"
#include "cuda/standings.hpp"
#include "fronts/breeding.hpp"
#include "fronts/watch.hpp"
#include "skerry/cuda/nsga2_launch.hpp"

namespace skerry::cuda {
namespace {

using namespace detail;

/// Past this the host's N log N beats the GPU's N^2.
constexpr int max_population = 1 << 17;
static_assert(2 * max_population < 1 << Standings::index_bits);

template <class Value>
class GpuNsga2 final : public Campaign {
 public:
  GpuNsga2(const Setting& setting, const GpuModel& model, const Limits& limits, Run& run,
           const ArrayModel* arrays)
      : setting_(setting),
        run_(run),
        model_(model),
        arrays_(arrays),
        limits_(limits),
        size_(front_size(setting)),
        watch_(setting) {
    const ContextScope scope(gpu_);
    run.start_up([&] {
      function_ = kernel_of(model, GpuKernel::nsga2,
                            nsga2_recipe(setting.rules.goals, setting.options.precision));
    });
    job_.population = size_;
    job_.width = setting.space.size();
    job_.crew = crew_for(model, size_);
    job_.adapts = setting.options.algorithm == Algorithm::automatic;
    job_.key = setting.key;
    job_.rules = setting.rules;
    job_.mating = mating_for(setting, size_);
    allocate(setting);

    // Blocks that meet at a barrier must all be on the GPU at once, and idle ones only slow it.
    int resident = 0;
    gpu_.check(gpu_.driver.blocks_per_multiprocessor(&resident, function_, crew_threads, 0),
               "describe the kernel");
    const double threads =
        static_cast<double>(size_) * std::max({size_ / 8, job_.width / 4, job_.crew});
    blocks_ = static_cast<int>(
        std::min<double>(std::ceil(threads / crew_threads), resident * gpu_.multiprocessors));
  }

  void advance(u64 epochs) override {
    if (status().stop) {
      return;
    }
    const u64 look = kernel::round_up(made_, watch_.interval());
    const u64 last = std::min({made_ + epochs - 1, look, limits_.generations, affordable() - 1});
    const ContextScope scope(gpu_);
    if (arrays_ == nullptr) {
      launch(job_, last + 1);
      made_ = last + 1;
    } else {
      while (made_ <= last && (made_ == 0 || !run_.must_halt()) && make_around_a_call()) {
        ++made_;
      }
    }
    const double violation = download(job_.parents.violations, 1).front();
    violation_ = made_ > 0 ? violation : violation_;
    if (made_ == look + 1) {
      watch_.look(look, leading_points(), violation_);
    }
  }

  [[nodiscard]] Status status() const override {
    Status status{Device::cuda, std::max<u64>(made_, 1) - 1, made_ * size_};
    if (made_ > limits_.generations) {
      status.stop = StopReason::generations;
    } else if (made_ >= std::max<u64>(affordable(), 1)) {
      status.stop = StopReason::evaluations;
    } else if (limits_.stretch > 0 && watch_.settled()) {
      status.stop = StopReason::converged;
    }
    return status;
  }

  [[nodiscard]] std::vector<double> fitness() const override {
    return {kernel::fitness_of<kernel::Scalar<double>>(job_.rules.goals, 0.0, violation_, 0)};
  }

  [[nodiscard]] std::vector<Candidate> best() const override {
    const ContextScope scope(gpu_);
    const auto genes = download(job_.parents.genes, size_ * rows());
    // Those who lost outright come last, and may never have been written.
    const auto violations = download(job_.parents.violations, size_);
    const auto sound = made_ > 0 ? std::ranges::find(violations, -lost) - violations.begin() : 0;
    std::vector<Candidate> population(arrays_ == nullptr ? size_ : sound);
    for (int i = 0; i < std::ssize(population); ++i) {
      population[i].genes.resize(rows());
      for (int k = 0; k < rows(); ++k) {
        population[i].genes[k] = genes[k * size_ + i];
      }
    }
    return arrays_ == nullptr ? population : with_outputs(setting_, population);
  }

  void archive(Archive& archive) override {
    const ContextScope scope(gpu_);
    archive("made", made_);
    archive("violation", violation_);
    archive("watch", watch_);
    arena_.exchange(
        [&](std::string_view name, std::span<char> bytes) { archive.fixed(name, bytes); },
        archive.loading());
  }

 private:
  /// Of an individual. The outputs of a function of GPU arrays stay with it, after its genes.
  [[nodiscard]] int rows() const {
    return job_.width + (arrays_ == nullptr ? 0 : job_.rules.goals.outputs());
  }

  void launch(Nsga2Launch job, u64 end) const {
    job.first = made_;
    job.end = end;
    std::array<void*, 2> arguments{&job, argument_of(model_)};
    if (job.selects) {
      gpu_.check(gpu_.driver.fill(job.arrivals, 0, sizeof(kernel::u32)), "launch the search");
    }
    gpu_.check(gpu_.driver.launch_cooperative(function_, blocks_, 1, 1, crew_threads, 1, 1, 0,
                                              nullptr, arguments.data()),
               "launch the search");
  }

  /// One generation, unless the function fails.
  [[nodiscard]] bool make_around_a_call() const {
    Nsga2Launch half = job_;
    half.selects = false;
    launch(half, made_ + 1);
    const Loan loan = arrays_->lend(size_);
    gpu_.check(gpu_.driver.copy(loan.data(), job_.coding.count > 0 ? job_.values : job_.children,
                                loan.bytes()),
               "copy the candidates");
    if (!arrays_->call(loan, kernel::at_byte<char>(job_.children, loan.bytes()))) {
      return false;
    }
    half = job_;
    half.breeds = false;
    half.width = rows();
    half.coding.count = 0;
    launch(half, made_ + 1);
    return true;
  }

  /// Only whole generations are made.
  [[nodiscard]] u64 affordable() const { return limits_.evaluations / size_; }

  [[nodiscard]] std::vector<Value> download(const void* from, int count) const {
    std::vector<Value> numbers(count);
    gpu_.check(gpu_.driver.download(numbers.data(), from, count * sizeof(Value)), "run the search");
    return numbers;
  }

  [[nodiscard]] Points leading_points() const {
    const int padded = 2 * job_.standings.pairs;
    const auto numbers = download(job_.parents.points, std::min(size_, Watch::sample) * padded);
    Points points{job_.rules.goals.objectives};
    for (auto at = numbers.begin(); at != numbers.end() && !std::isnan(*at); at += padded) {
      points.numbers.insert(points.numbers.end(), at, at + points.objectives);
    }
    return points;
  }

  void allocate(const Setting& setting) {
    const Space& space = setting.space;
    const std::vector<double> free = free_genes(space);
    job_.genome.locus_count = static_cast<int>(space.loci.size());
    job_.genome.free_count = static_cast<int>(free.size());
    job_.coding = space.coding();
    job_.start_count = std::min(size_, static_cast<int>(setting.starts.size()));
    std::vector<double> starts;
    for (const Candidate& start : std::span(setting.starts).first(job_.start_count)) {
      starts.insert(starts.end(), start.genes.begin(), start.genes.end());
    }
    arena_.reserve(job_.genome.loci, std::span(space.loci));
    arena_.reserve(job_.genome.lowers, std::span(space.lowers));
    arena_.reserve(job_.genome.uppers, std::span(space.uppers));
    arena_.reserve(job_.genome.free, std::span(free));
    arena_.reserve(job_.coding.choices, std::span(space.choices));
    arena_.reserve(job_.constants, model_.constants);
    arena_.reserve(job_.starts, std::span<const double>(starts));

    Standings& s = job_.standings;
    reserve_standings(arena_, s, 2 * size_, setting.rules.goals.objectives);
    const std::size_t count = s.count;
    const std::size_t genes = sizeof(Value) * size_ * rows();
    const std::size_t points = sizeof(Pair<Value>) * s.pairs * count;
    arena_.keep("genes", job_.parents.genes, genes);
    arena_.keep("points", job_.parents.points, points);
    arena_.keep("violations", job_.parents.violations, sizeof(Value) * count);
    arena_.keep("shares", job_.shares, sizeof(kernel::Shares));
    arena_.reserve(job_.survivors.genes, genes);
    arena_.reserve(job_.survivors.points, points / 2);
    arena_.reserve(job_.survivors.violations, sizeof(Value) * size_);
    arena_.reserve(job_.children, genes);
    arena_.reserve(job_.values, space.plain ? 0 : genes);
    arena_.reserve(job_.kept, 2 * sizeof(int));
    arena_.reserve(job_.arrivals, sizeof(kernel::u32));
    arena_.allocate();
    job_.coding.loci = job_.genome.loci;
    const kernel::Shares shares;
    gpu_.check(gpu_.driver.upload(job_.shares, &shares, sizeof(shares)), "receive the problem");
  }

  const Gpu& gpu_ = Gpu::get();
  const Setting& setting_;
  Run& run_;
  GpuModel model_;
  const ArrayModel* arrays_;
  Limits limits_;
  int size_;
  Arena arena_{gpu_};
  Nsga2Launch job_;
  Kernel function_;
  int blocks_ = 0;

  u64 made_ = 0;  ///< Generations, the random first one included.
  double violation_ = -lost;
  Watch watch_;
};

std::unique_ptr<Campaign> make(const Setting& setting, const GpuModel& model, const Limits& limits,
                               Run& run, const ArrayModel* arrays) {
  if (setting.options.precision == Precision::f32) {
    return std::make_unique<GpuNsga2<float>>(setting, model, limits, run, arrays);
  }
  return std::make_unique<GpuNsga2<double>>(setting, model, limits, run, arrays);
}

}  // namespace

bool nsga2_suits(const Setting& setting) {
  const Algorithm algorithm = setting.options.algorithm;
  const int size = front_size(setting);
  return setting.rules.goals.objectives > 1 && setting.rules.goals.equalities == 0 &&
         algorithm != Algorithm::nsga3 && algorithm != Algorithm::cmaes &&
         algorithm != Algorithm::random && setting.options.islands.value_or(1) == 1 &&
         size <= max_population && setting.space.size() <= (1 << 29) / size;
}

Recipe nsga2_recipe(const Goals& goals, Precision precision) {
  constexpr std::string_view entry =
      R"(extern "C" __global__ void __launch_bounds__(cuda::crew_threads)
evolve(cuda::Nsga2Launch launch, const Model model) {{
  launch.rules.goals = {{{}, {}, 0}};
  cuda::Nsga2<Value, {}>(launch).run(model);
}}
)";
  constexpr int max_pairs_in_registers = 8;
  const int pairs = pairs_of(goals.objectives);
  return {"nsga2.cuh",
          fmt::format(entry, goals.objectives, goals.inequalities,
                      pairs <= max_pairs_in_registers ? pairs : 0),
          precision};
}

std::unique_ptr<Campaign> make_nsga2(const Setting& setting, const GpuModel& model,
                                     const Limits& limits, Run& run) {
  return make(setting, model, limits, run, nullptr);
}

GpuModel outputs_after_genes(int genes, int outputs) {
  constexpr std::string_view model = R"(struct Model {{
  static constexpr int outputs = {};
  template <class Crew>
  void operator()(const Crew&, const double*, Column<const Value> x, Value* out) const {{
    for (int j = 0; j < outputs; ++j) out[j] = x[{} + j];
  }}
}};
)";
  return {.source = [text = fmt::format(model, outputs, genes)](int /*unrolled*/) { return text; }};
}

std::unique_ptr<Campaign> make_array_nsga2(const Setting& setting, const ArrayModel& model,
                                           const Limits& limits, Run& run) {
  return make(setting, outputs_after_genes(setting.space.size(), setting.rules.goals.outputs()),
              limits, run, &model);
}

}  // namespace skerry::cuda
