#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

#include "../result.hpp"

namespace skerry::detail {

/// What all the work for one answer shares: threads, the clock, and the ways to call it off.
class Run {
 public:
  /// Does items [begin, end) as worker number `worker`.
  using Task = std::function<void(std::size_t begin, std::size_t end, int worker)>;

  Run(int threads, const Stop& stop);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  [[nodiscard]] int workers() const { return workers_; }
  [[nodiscard]] double seconds() const;
  [[nodiscard]] double startup_seconds() const { return startup_seconds_; }

  /// Why the run must end now, if it must. Once it must, it stays so.
  [[nodiscard]] std::optional<StopReason> halted() const;
  [[nodiscard]] bool must_halt() const;
  void lift_time_limit() { limit_.reset(); }

  /// Shares out `count` items. Too little work to repay waking a thread stays on this one.
  void parallel(std::size_t count, double nanoseconds_each, const Task& task);

  /// Books the time of `f` as start-up.
  void start_up(const std::function<void()>& f);

 private:
  struct Pool;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<double> limit_;
  const std::atomic<bool>* interrupt_;
  int workers_;
  double startup_seconds_ = 0;
  double serial_nanoseconds_ = 0;  ///< A guess at all the work so far.
  std::unique_ptr<Pool> pool_;
};

}  // namespace skerry::detail
