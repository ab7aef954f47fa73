// Dear evaluations, shared out. Rank 0 breeds, and a rank gets more candidates as its threads come
// free, since evaluations may differ widely in length.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "ranks/berth.hpp"

namespace skerry::ranks {

/// The threads of any rank, 0 too, that evaluate candidates and answer for them.
class Hands {
 public:
  explicit Hands(Berth& berth);
  Hands(const Hands&) = delete;
  Hands& operator=(const Hands&) = delete;
  /// Halts any work that is left.
  ~Hands();

  /// An order of `Kind::evaluate`.
  void take(std::string order);
  void wait_for_room();
  [[nodiscard]] bool idle();

 private:
  struct Task {
    const detail::Evaluator* evaluator;
    std::string order;
  };

  void work(const std::stop_token& stop);
  std::string carry_out(const Task& task);

  Berth& berth_;
  std::mutex mutex_;
  std::condition_variable_any given_;
  std::condition_variable finished_;
  std::deque<Task> tasks_;
  int unfinished_ = 0;
  std::string runs_;  ///< Those of the command that rank 0 has yet to hear of.
  std::vector<std::jthread> threads_;
};

/// `Fleet::evaluate`.
bool farm_out(Berth& berth, Hands& hands, const detail::Evaluator& evaluator,
              const detail::Trials<double>& trials, std::span<char> done);

}  // namespace skerry::ranks
