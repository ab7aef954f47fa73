// Messages between rank 0, which gives orders, and the others, which answer them. A rank that
// fails says so in place of its answer, so none waits for ever.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "mpi/wire.hpp"

namespace skerry::ranks {

enum class Kind : unsigned char {
  muster,
  evaluate,
  settle,
  spend,
  fetch,
  gpu,
  dismiss,
  answer,
  failure,
  farewell,
  halt,  ///< Either way, and at any time.
};

struct Letter {
  int from = 0;
  Kind kind{};
  std::string bytes;
};

/// Any thread may send, and one receives.
class Post {
 public:
  /// Once `halted` is set on any rank, it soon is on all.
  Post(std::unique_ptr<mpi::Wire> wire, std::atomic<bool>& halted);
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;
  /// Rank 0 dismisses the others, whatever they are doing, and waits for them.
  ~Post();

  [[nodiscard]] const mpi::Wire& wire() const { return *wire_; }
  [[nodiscard]] std::atomic<bool>& halted() const { return halted_; }

  /// Rank 0 may send to itself.
  void send(int to, Kind kind, std::string bytes = {});
  /// Tells rank 0 why `work` failed, if it does.
  void attempt(const std::function<void()>& work);
  /// Or else what it returns.
  void answer(const std::function<std::string()>& work);

  /// Another rank's failure is thrown as an `Error`. A rank that is `idle` has a core to spare,
  /// and at first does not sleep.
  Letter receive(bool idle);

  /// Gives `orders[r]` to each rank r, and returns their answers. `own` does those of rank 0.
  std::vector<std::string> round(Kind kind, std::vector<std::string> orders,
                                 const std::function<std::string(std::string_view)>& own);

  /// Asked while rank 0 waits. Once it says so, the others are halted though this one is not.
  std::function<bool()> out_of_time;

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  void collect();
  void spread_halt();
  void wait_until(Lock& lock, bool idle, const std::function<bool()>& ready);
  Letter next(bool idle);

  std::unique_ptr<mpi::Wire> wire_;
  std::atomic<bool>& halted_;
  bool spread_ = false;
  std::mutex mutex_;
  std::condition_variable_any news_;
  Clock::time_point active_at_ = Clock::now();
  std::deque<Letter> inbox_;
  std::jthread lookout_;  ///< Passes on a halt while this rank is at work.
};

}  // namespace skerry::ranks
