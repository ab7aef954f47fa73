// The candidates of several islands as one batch, for an evaluator that wants many at once.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "engine/isle.hpp"

namespace skerry::detail {

class Pool {
 public:
  /// If it `remembers`, no point is evaluated twice.
  Pool(int inputs, int outputs, bool remembers)
      : inputs_(inputs), outputs_(outputs), remembers_(remembers) {}

  void remember(const std::vector<double>& point, const std::vector<double>& its_outputs);

  /// Collects up to `limit` candidates that have no outputs yet.
  void gather(std::span<Isle* const> isles, u64 limit);
  /// Hands out the outputs of those that are `done`, and returns how many of them failed.
  u64 deliver();

  [[nodiscard]] int count() const { return static_cast<int>(seats_.size()); }
  void archive(Archive& archive);

  Rows values;
  Rows outputs;
  std::vector<char> done;

 private:
  struct Seat {
    Isle* isle;
    int i;
  };

  int inputs_;
  int outputs_;
  bool remembers_;
  std::vector<Seat> seats_;
  std::map<std::vector<double>, std::vector<double>> memory_;
  /// What was remembered before a checkpoint was loaded, such as a log that ran ahead of it. These
  /// count as evaluations, as they did in the run that was broken off, and come already `done`.
  std::map<std::vector<double>, std::vector<double>> answers_;
};

}  // namespace skerry::detail
