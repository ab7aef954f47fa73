// The GPU back end: memory, the shape of the launch, and the choice of device.
#include <algorithm>
#include <array>
#include <cstring>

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

/// Lays arrays out in one allocation, as each call to the driver takes a good part of a
/// millisecond.
class Arena {
 public:
  explicit Arena(const Gpu& gpu) : gpu_(gpu) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    if (base_ != nullptr && gpu_.driver.push_context(gpu_.context) == 0) {
      gpu_.driver.free(base_);
      gpu_.driver.pop_context(&base_);
    }
  }

  /// `allocate` will point `pointer` at the room, unless there are no bytes.
  template <class T>
  void reserve(T*& pointer, std::size_t bytes, const void* contents = nullptr) {
    if (bytes > 0) {
      rooms_.push_back({static_cast<void*>(&pointer), size_, bytes, contents});
      size_ += kernel::round_up<std::size_t>(bytes, kernel::Workspace::alignment);
    }
  }
  template <class T, class U>
  void reserve(T*& pointer, std::span<const U> contents) {
    reserve(pointer, contents.size_bytes(), contents.data());
  }

  void allocate() {
    gpu_.check(gpu_.driver.allocate(&base_, size_), "allocate the islands");
    for (const Room& room : rooms_) {
      void* address = kernel::at_byte<char>(base_, room.offset);
      std::memcpy(room.pointer, static_cast<void*>(&address), sizeof(address));
      if (room.contents != nullptr) {
        gpu_.check(gpu_.driver.upload(address, room.contents, room.bytes), "receive the problem");
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] void* base() const { return base_; }

 private:
  struct Room {
    void* pointer;
    std::size_t offset;
    std::size_t bytes;
    const void* contents;
  };

  const Gpu& gpu_;
  std::vector<Room> rooms_;
  std::size_t size_ = 0;
  void* base_ = nullptr;
};

class GpuIslands final : public detail::Backend {
 public:
  GpuIslands(const detail::Search& search, const detail::GpuJob& job, detail::Run& run)
      : plan_(search.plan), argument_(job.code.argument) {
    const ContextScope scope(gpu_);
    const detail::KernelShape shape = load_kernel(search, job, run);
    const std::size_t workspace = workspace_bytes(plan_, job, shape.lodging);
    const bool global = shape.lodging == Lodging::global;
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
    const Driver& driver = gpu_.driver;
    launch_.first_epoch = first;
    launch_.epochs = count;
    std::array<void*, 5> arguments{&plan_, &world_, &launch_, &terrain_,
                                   const_cast<void*>(argument_)};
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
    gpu_.check(driver.download(mirror_.data(), arena_.base(), mirrored_bytes_), "run the search");
    return plan_.judged ? seen_.verdict->epoch : first + count - 1;
  }

  [[nodiscard]] const kernel::World& world() const override { return seen_; }
  [[nodiscard]] Device device() const override { return Device::cuda; }

 private:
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
    const bool fits = threads_ == shape.threads || shape.lodging == Lodging::global;
    return fits ? shape : load_kernel(search, job, run, max_threads);
  }

  /// Blocks that meet at a barrier must all be on the GPU at once.
  void size_launch(std::size_t private_bytes) {
    const Driver& driver = gpu_.driver;
    gpu_.check(
        driver.set_function_attribute(function_, FunctionAttribute::max_dynamic_shared_memory,
                                      gpu_.shared_memory_per_block),
        "provide shared memory");
    blocks_ = plan_.all_islands();
    cooperative_ = plan_.epochs() > 1 || plan_.judged || private_bytes > 0;
    if (cooperative_) {
      int each = 0;
      gpu_.check(driver.blocks_per_multiprocessor(&each, function_, threads_, shared_bytes_),
                 "describe the kernel");
      const auto affordable = static_cast<int>(max_private_bytes / (private_bytes + 2)) + 1;
      blocks_ = std::min({blocks_, each * gpu_.multiprocessors, affordable});
    }
  }

  void allocate(const detail::Search& search, const detail::GpuJob& job, std::size_t workspace) {
    const detail::Extents extents(plan_, plan_.epochs() > 1);
    // What the host looks at comes first, so that one copy fetches it.
    arena_.reserve(world_.verdict, sizeof(kernel::Verdict));
    arena_.reserve(world_.records, plan_.all_islands() * sizeof(kernel::Record));
    arena_.reserve(world_.champions, extents.champions * job.champion_gene_bytes);
    mirrored_bytes_ = arena_.size();
    arena_.reserve(world_.standings, plan_.kingdoms * sizeof(kernel::Standing));
    arena_.reserve(world_.offsets, std::span(search.offsets));
    arena_.reserve(world_.genes, extents.genes * job.gene_bytes);
    arena_.reserve(world_.fitness, extents.fitness * value_bytes(job.precision));
    arena_.reserve(world_.emigrants, extents.emigrants * job.gene_bytes);
    arena_.reserve(world_.emigrant_fitness, extents.emigrant_fitness * sizeof(double));
    arena_.reserve(launch_.arrivals, sizeof(kernel::u32));
    arena_.reserve(launch_.workspaces, workspace * blocks_);
    arena_.reserve(terrain_.lowers, job.terrain.lowers);
    arena_.reserve(terrain_.uppers, job.terrain.uppers);
    arena_.reserve(terrain_.start, job.terrain.start);
    arena_.reserve(terrain_.constants, job.code.constants);
    terrain_.context_size = job.terrain.context_size;
    if (plan_.rivals) {
      arena_.reserve(terrain_.context, terrain_.context_size * sizeof(double) * blocks_);
    } else {
      arena_.reserve(terrain_.context, job.terrain.context);
    }
    arena_.allocate();
    gpu_.check(gpu_.driver.fill(arena_.base(), 0, mirrored_bytes_), "clear its memory");

    mirror_ = {mirrored_bytes_, std::byte{}};
    const auto mirrored = [&]<class T>(T* on_device) {
      const auto offset = reinterpret_cast<char*>(on_device) - static_cast<char*>(arena_.base());
      return kernel::at_byte<T>(mirror_.data(), offset);
    };
    seen_.verdict = mirrored(world_.verdict);
    seen_.records = mirrored(world_.records);
    seen_.champions = mirrored(world_.champions);
  }

  const Gpu& gpu_ = Gpu::get();
  kernel::Plan plan_;
  const void* argument_;
  Arena arena_{gpu_};
  kernel::World world_;
  kernel::Terrain terrain_;
  Launch launch_;
  detail::Array<std::byte> mirror_;
  std::size_t mirrored_bytes_ = 0;
  kernel::World seen_;
  void* function_ = nullptr;
  int blocks_ = 0;
  int threads_ = 0;
  std::size_t shared_bytes_ = 0;
  bool cooperative_ = false;
};

}  // namespace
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

std::unique_ptr<Backend> make_gpu_islands(const Search& search, const GpuJob& job, Run& run) {
  return std::make_unique<cuda::GpuIslands>(search, job, run);
}

}  // namespace skerry::detail
