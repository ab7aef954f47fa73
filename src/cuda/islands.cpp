// The GPU back end: memory, the shape of the launch, and the choice of device.
#include "cuda/islands.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "cuda/arena.hpp"
#include "cuda/compiler.hpp"
#include "cuda/driver.hpp"
#include "cuda/shape.hpp"
#include "skerry/detail/gpu.hpp"
#include "skerry/detail/host_islands.hpp"
#include "skerry/kernel/reals.hpp"

namespace skerry::cuda {
namespace {

using kernel::u64;

/// Less work than this is done before a context is open and a kernel compiled.
constexpr double core_seconds_to_repay_startup = 3;
/// Caps the memory that blocks have to themselves, by running fewer blocks at once.
constexpr std::size_t max_private_bytes = std::size_t{2} << 30;

/// An address on the GPU, which may lie outside any array. A step back is an unsigned wrap.
void* moved(void* address, std::uintptr_t bytes) {
  return std::bit_cast<void*>(std::bit_cast<std::uintptr_t>(address) + bytes);
}

class GpuIslands final : public detail::GpuBackend, public GpuShare {
 public:
  GpuIslands(const detail::Search& search, const detail::GpuJob& job, Share share, detail::Run& run)
      : plan_(search.plan), share_(share), argument_(job.code.argument) {
    const ContextScope scope(gpu_);
    const detail::KernelShape shape = load_kernel(search, job, run);
    const std::size_t workspace = workspace_bytes(plan_, job, shape.lodging);
    const bool global = shape.lodging >= Lodging::global;
    on_grid_ = shape.lodging == Lodging::grid;
    launch_.crew = job.code.crew;
    const std::size_t context = plan_.rivals ? job.terrain.context_size * sizeof(double) : 0;
    if (shape.cube) {
      terrain_.cube = true;
      terrain_.side = {job.terrain.lowers.front(), job.terrain.uppers.front()};
    }
    shared_bytes_ = global ? 0 : workspace;
    size_launch((global ? workspace : 0) + context);
    allocate(search, job, global ? workspace : 0);
  }

  u64 advance(u64 first, u64 count) override {
    const ContextScope scope(gpu_);
    start(first, count);
    gpu_.check(gpu_.driver.download(mirror_.data(), arena_.base(), mirrored_bytes_),
               "run the search");
    return plan_.judged ? seen_.verdict->epoch : first + count - 1;
  }

  void exchange_state(const std::function<void(std::string_view, std::span<char>)>& visit,
                      bool loads) override {
    const ContextScope scope(gpu_);
    arena_.exchange(visit, loads);
    gpu_.check(gpu_.driver.download(mirror_.data(), arena_.base(), mirrored_bytes_),
               "hand over its state");
  }

  [[nodiscard]] const kernel::World& world() const override { return seen_; }
  [[nodiscard]] Device device() const override { return Device::cuda; }

  void run(u64 epoch) override {
    const ContextScope scope(gpu_);
    start(epoch, 1);
  }

  [[nodiscard]] Layout layout(Store store) const override {
    return layouts_.at(static_cast<std::size_t>(store));
  }

  [[nodiscard]] std::string read(Store store, u64 epoch, Share islands) const override {
    std::string bytes(layout(store).bytes * islands.count(), '\0');
    if (!bytes.empty()) {
      const ContextScope scope(gpu_);
      gpu_.check(
          gpu_.driver.download(bytes.data(), entry(store, epoch, islands.first), bytes.size()),
          "run the search");
    }
    return bytes;
  }

  void write(Store store, u64 epoch, int first, std::string_view bytes) override {
    if (!bytes.empty()) {
      const ContextScope scope(gpu_);
      gpu_.check(gpu_.driver.upload(entry(store, epoch, first), bytes.data(), bytes.size()),
                 "take up its state");
    }
  }

 private:
  [[nodiscard]] void* entry(Store store, u64 epoch, int island) const {
    const std::array<void*, 6> arrays{world_.records,          world_.champions, world_.emigrants,
                                      world_.emigrant_fitness, world_.genes,     world_.fitness};
    const auto [name, halves, bytes] = layout(store);
    return moved(arrays.at(static_cast<std::size_t>(store)),
                 (epoch % halves * plan_.islands + island) * bytes);
  }

  void start(u64 first, u64 count) {
    const Driver& driver = gpu_.driver;
    launch_.first_epoch = first;
    launch_.epochs = count;
    // A kernel reads only as many of these as it takes.
    std::array<void*, 6> arguments{
        &plan_, &world_, &launch_, &terrain_, const_cast<void*>(argument_), &share_};
    if (cooperative_) {
      gpu_.check(driver.fill(launch_.arrivals, 0, sizeof(kernel::u32)), "launch the search");
      gpu_.check(driver.launch_cooperative(function_, blocks_, 1, 1, threads_, 1, 1, shared_bytes_,
                                           nullptr, arguments.data()),
                 "launch the search");
    } else {
      gpu_.check(driver.launch(function_, blocks_, 1, 1, threads_, 1, 1, shared_bytes_, nullptr,
                               arguments.data(), nullptr),
                 "launch the search");
    }
  }

  /// The registers that a user's lambdas need may leave a block too few threads for its lodging.
  detail::KernelShape load_kernel(const detail::Search& search, const detail::GpuJob& job,
                                  detail::Run& run, int max_threads = 1024) {
    const detail::KernelShape shape =
        choose_shape(search, job, gpu_.shared_memory_per_block, max_threads);
    run.start_up([&] { function_ = job.code.function(shape); });
    gpu_.check(
        gpu_.driver.function_attribute(&max_threads, FunctionAttribute::max_threads, function_),
        "describe the kernel");
    max_threads -= max_threads % kernel::row_multiple;
    threads_ = std::min(shape.threads, max_threads);
    const bool fits = threads_ == shape.threads || shape.lodging >= Lodging::global;
    return fits ? shape : load_kernel(search, job, run, max_threads);
  }

  /// Blocks that meet at a barrier must all be on the GPU at once.
  void size_launch(std::size_t private_bytes) {
    const Driver& driver = gpu_.driver;
    if (shared_bytes_ > 0) {
      gpu_.check(
          driver.set_function_attribute(function_, FunctionAttribute::max_dynamic_shared_memory,
                                        gpu_.shared_memory_per_block),
          "provide shared memory");
    }
    blocks_ = share_.count();
    cooperative_ = plan_.epochs() > 1 || plan_.judged || private_bytes > 0;
    if (cooperative_) {
      int each = 0;
      gpu_.check(driver.blocks_per_multiprocessor(&each, function_, threads_, shared_bytes_),
                 "describe the kernel");
      auto useful = std::min<std::size_t>(blocks_, max_private_bytes / (private_bytes + 2) + 1);
      if (on_grid_) {
        // Blocks with nothing to do would only lengthen the barriers.
        const std::size_t shares = std::max(launch_.crew, (plan_.widest + 15) / 16);
        useful = (shares * plan_.stride() + threads_ - 1) / threads_;
      }
      blocks_ = static_cast<int>(
          std::min<std::size_t>(useful, std::size_t{1} * each * gpu_.multiprocessors));
    }
  }

  void allocate(const detail::Search& search, const detail::GpuJob& job, std::size_t workspace) {
    const detail::Extents extents(plan_, plan_.epochs() > 1 || on_grid_ || job.keeps);
    const std::size_t islands = plan_.all_islands();
    // With several kingdoms an island's bytes are only a mean, but then nothing is shared.
    const auto keep = [&]<class T>(Store store, std::string_view name, T*& array, int halves,
                                   std::size_t bytes) {
      const std::size_t each = bytes / halves / islands;
      layouts_.at(static_cast<std::size_t>(store)) = {name, halves, each};
      arena_.keep(name, array,
                  bytes - (store >= Store::genes ? each * (islands - share_.count()) : 0));
    };
    // What the host looks at comes first, so that one copy fetches it.
    arena_.reserve(world_.verdict, sizeof(kernel::Verdict));
    keep(Store::records, "records", world_.records, 1, islands * sizeof(kernel::Record));
    arena_.keep("standings", world_.standings, plan_.kingdoms * sizeof(kernel::Standing));
    keep(Store::champions, "champions", world_.champions, 2,
         extents.champions * job.champion_gene_bytes);
    mirrored_bytes_ = arena_.size();
    keep(Store::genes, "genes", world_.genes, 1, extents.genes * job.gene_bytes);
    keep(Store::fitness, "fitness", world_.fitness, 1,
         extents.fitness * value_bytes(job.precision));
    keep(Store::emigrants, "emigrants", world_.emigrants, 2, extents.emigrants * job.gene_bytes);
    keep(Store::emigrant_fitness, "emigrant_fitness", world_.emigrant_fitness, 2,
         extents.emigrant_fitness * sizeof(double));
    arena_.reserve(world_.offsets, std::span(search.offsets));
    arena_.reserve(launch_.arrivals, sizeof(kernel::u32));
    arena_.reserve(launch_.workspaces, workspace * (on_grid_ ? 1 : blocks_));
    arena_.reserve(terrain_.lowers, job.terrain.lowers);
    arena_.reserve(terrain_.uppers, job.terrain.uppers);
    arena_.reserve(terrain_.start, job.terrain.start);
    arena_.reserve(terrain_.constants, job.code.constants);
    arena_.reserve(terrain_.coding.loci, job.terrain.loci);
    arena_.reserve(terrain_.coding.choices, job.terrain.choices);
    terrain_.coding.count = static_cast<int>(job.terrain.loci.size());
    terrain_.rules = job.terrain.rules;
    terrain_.context_size = job.terrain.context_size;
    if (plan_.rivals) {
      arena_.reserve(terrain_.context, terrain_.context_size * sizeof(double) * blocks_);
    } else {
      arena_.reserve(terrain_.context, job.terrain.context);
    }
    arena_.allocate();
    // Kernels find a population by its island's number in the whole search.
    world_.genes = moved(world_.genes, -(share_.first * layout(Store::genes).bytes));
    world_.fitness = moved(world_.fitness, -(share_.first * layout(Store::fitness).bytes));
    gpu_.check(gpu_.driver.fill(arena_.base(), 0, mirrored_bytes_), "clear its memory");

    mirror_ = {mirrored_bytes_, std::byte{}};
    const auto mirrored = [&]<class T>(T* on_device) {
      const auto offset = reinterpret_cast<char*>(on_device) - static_cast<char*>(arena_.base());
      return kernel::at_byte<T>(mirror_.data(), offset);
    };
    seen_.verdict = mirrored(world_.verdict);
    seen_.records = mirrored(world_.records);
    seen_.standings = mirrored(world_.standings);
    seen_.champions = mirrored(world_.champions);
  }

  const Gpu& gpu_ = Gpu::get();
  kernel::Plan plan_;
  Share share_;
  const void* argument_;
  Arena arena_{gpu_};
  kernel::World world_;
  std::array<Layout, 6> layouts_{};
  kernel::Terrain terrain_;
  Launch launch_;
  detail::Array<std::byte> mirror_;
  std::size_t mirrored_bytes_ = 0;
  kernel::World seen_;
  Kernel function_;
  int blocks_ = 0;
  int threads_ = 0;
  std::size_t shared_bytes_ = 0;
  bool cooperative_ = false;
  bool on_grid_ = false;
};

}  // namespace

std::unique_ptr<GpuShare> make_gpu_share(detail::Search search, detail::GpuJob job, Share share,
                                         detail::Run& run) {
  search.plan.judged = false;
  job.keeps = true;
  return std::make_unique<GpuIslands>(search, job, share, run);
}

}  // namespace skerry::cuda

namespace skerry::detail {

bool has_gpu() {
  try {
    cuda::Gpu::get();
    return true;
  } catch (const Error&) {
    return false;
  }
}

Device choose_device(Device wanted, const std::optional<GpuCode>& code, double core_seconds,
                     Run& run) {
  if (wanted == Device::cuda) {
    if (!code) {
      throw Error(
          "the GPU needs a program compiled by nvcc, lambdas marked __host__ __device__, "
          "and a trivially copyable genome");
    }
    run.start_up([] { cuda::Gpu::get(); });
    return Device::cuda;
  }
  bool gpu = false;
  if (wanted == Device::automatic && code && core_seconds > cuda::core_seconds_to_repay_startup) {
    run.start_up([&] { gpu = has_gpu() && (!code->tailored || cuda::has_compiler()); });
  }
  return gpu ? Device::cuda : Device::cpu;
}

std::unique_ptr<GpuBackend> make_gpu_islands(const Search& search, const GpuJob& job, Run& run) {
  return std::make_unique<cuda::GpuIslands>(search, job, cuda::Share{0, search.plan.all_islands()},
                                            run);
}

}  // namespace skerry::detail
