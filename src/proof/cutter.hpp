// Cuts one player's steps out of a tape of the whole game.
#pragma once

#include <span>
#include <vector>

#include "proof/interval.hpp"
#include "proof/tape.hpp"

namespace skerry::proof {

class Cutter {
 public:
  explicit Cutter(std::span<const Step> steps);

  /// The steps of `aim` that depend on the `width` variables from `first` on. The rest are given to
  /// it, under their numbers on the whole tape.
  Tape cut(const Aim& aim, int first, int width);

 private:
  struct Place {
    int turn = 0;  ///< The cut that the rest is for.
    bool varies = false;
    int step = -1;
  };

  void explore(int root);
  int copy(Step step);
  int place(int id);

  std::span<const Step> steps_;
  std::vector<Interval> spans_;  ///< From the first variable that a step reads to the last.
  std::vector<Place> places_;
  std::vector<int> stack_;
  Interval own_;
  Tape tape_;
  int turn_ = 0;
};

}  // namespace skerry::proof
