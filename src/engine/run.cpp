#include "skerry/detail/run.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "engine/require.hpp"

namespace skerry::detail {
namespace {

constexpr int max_threads = 1024;
constexpr double nanoseconds_to_start_threads = 1e6;
constexpr double nanoseconds_to_wake_threads = 2e4;
constexpr double nanoseconds_per_task = 5e3;

}  // namespace

struct Run::Pool {
  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;

  explicit Pool(int workers) : arena(workers) {
    if (workers > tbb::info::default_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, workers);
    }
  }
};

Run::Run(int threads, const Stop& stop)
    : limit_(stop.seconds), interrupt_(stop.interrupt), workers_(threads) {
  require_within("threads", threads, 0, max_threads);
  if (limit_ && !(*limit_ > 0)) {
    throw Error(fmt::format("the time limit is {}, but it must be above 0 seconds", *limit_));
  }
  if (threads == 0) {
    workers_ = tbb::info::default_concurrency();
  }
}

Run::~Run() = default;

double Run::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::optional<StopReason> Run::halted() const {
  if (interrupt_ != nullptr && interrupt_->load(std::memory_order_relaxed)) {
    return StopReason::interrupted;
  }
  if (limit_ && seconds() >= *limit_) {
    return StopReason::time;
  }
  return std::nullopt;
}

bool Run::must_halt() const { return halted().has_value(); }

void Run::parallel(std::size_t count, double nanoseconds_each, const Task& task) {
  const double work = static_cast<double>(count) * nanoseconds_each;
  // A task may share out work of its own.
  const double so_far = std::atomic_ref(serial_nanoseconds_) += work;
  if (workers_ == 1 || count < 2 || work < nanoseconds_to_wake_threads ||
      so_far < nanoseconds_to_start_threads) {
    task(0, count, 0);
    return;
  }
  if (!pool_) {
    pool_ = std::make_unique<Pool>(workers_);
  }
  const auto grain = static_cast<std::size_t>(std::ceil(nanoseconds_per_task / nanoseconds_each));
  pool_->arena.execute([&] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&](const auto& range) {
      // Isolated, or a lambda that waits for TBB itself could be handed a second task, and with it
      // this worker's scratch memory.
      tbb::this_task_arena::isolate(
          [&] { task(range.begin(), range.end(), tbb::this_task_arena::current_thread_index()); });
    });
  });
}

void Run::start_up(const std::function<void()>& f) {
  const double before = seconds();
  f();
  startup_seconds_ += seconds() - before;
}

}  // namespace skerry::detail
