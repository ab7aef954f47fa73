#pragma once

#include <cstdint>
#include <functional>
#include <random>

#include "skerry/detail/run.hpp"

namespace skerry::finite {

/// The work that a method may still do. It is counted and not timed, so that a seed replays a run.
class Effort {
 public:
  Effort(detail::Run& run, double operations, std::uint64_t seed = 0)
      : run_(run), left_(operations), random_(seed) {}

  /// Books some floating-point operations, or their like in time. False once the work must end.
  bool spend(double operations) {
    constexpr double between_looks = 1e5;
    left_ -= operations;
    since_look_ += operations;
    if (since_look_ > between_looks) {
      since_look_ = 0;
      halted_ = halted_ || run_.must_halt();
      if (watcher_) {
        watcher_();
      }
    }
    return !spent();
  }

  [[nodiscard]] bool spent() const { return halted_ || !(left_ > 0); }
  [[nodiscard]] double left() const { return left_; }
  void allow(double operations) { left_ = operations; }
  void end() { halted_ = true; }
  /// Has `watcher` called now and then.
  void watch(std::function<void()> watcher) { watcher_ = std::move(watcher); }
  [[nodiscard]] detail::Run& run() const { return run_; }

  /// In (0, 1).
  double uniform() { return (static_cast<double>(random_() >> 12) + 0.5) * 0x1p-52; }

 private:
  detail::Run& run_;
  double left_;
  double since_look_ = 0;
  bool halted_ = false;
  std::mt19937_64 random_;
  std::function<void()> watcher_;
};

}  // namespace skerry::finite
