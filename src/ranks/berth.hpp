// What one rank has to work with.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "optimize/command_model.hpp"
#include "optimize/job.hpp"
#include "ranks/post.hpp"

namespace skerry::ranks {

using detail::u64;

/// How rank 0 evaluates, and so how the others must.
struct Means {
  Precision precision = Precision::f64;
  int gpu = 0;  ///< Its architecture, or 0 for the CPU.

  static Means of(Precision precision, Device device);
  /// Refuses a GPU of another kind, whose last bits might differ.
  void check() const;

  auto operator<=>(const Means&) const = default;
};

/// The first of `count` islands that `rank` has, of `ranks`. Neighbours stay together.
inline int first_island(int rank, int ranks, std::size_t count) {
  return static_cast<int>(count * rank / ranks);
}

class Berth {
 public:
  Berth(Post& its_post, detail::Job& its_job, detail::CommandModel* its_command)
      : post(its_post), job(its_job), command(its_command), made(post.wire().ranks) {}

  /// It lasts as long as this does.
  detail::Evaluator& evaluator(Means means);

  Post& post;
  detail::Job& job;
  detail::CommandModel* command;  ///< Null for formulas.
  std::vector<int> threads;       ///< On rank 0: those of each rank.
  std::vector<u64> made;          ///< On rank 0: the evaluations that each other rank has made.

 private:
  std::map<Means, detail::Evaluator> evaluators_;
};

}  // namespace skerry::ranks
