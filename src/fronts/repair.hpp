// Bringing children onto equality constraints, which chance alone all but never meets.
#pragma once

#include <span>
#include <vector>

#include "engine/strategy.hpp"

namespace skerry::detail {

/// A child that misses the equalities keeps its place in the next broods, where Broyden's method
/// (1965) corrects it. Each child inherits its mother's slopes, so none are paid for.
class Repair {
 public:
  Repair(const Setting& setting, int population);

  /// Whether a problem has equalities, and few enough that every member can carry their slopes.
  static bool suits(const Setting& setting, int population);

  /// Puts a correction in place `i` of the brood, or else takes on the new child there. `mother` is
  /// her seat among `genes` and `outputs`, and negative if it has none.
  void ask(Brood& brood, int i, const Rows& genes, const Rows& outputs, int mother);
  void tell(const Brood& brood);
  /// Child `i` has won a seat.
  void seat(int i, int seat);

  void archive(Archive& archive);

 private:
  /// One place in the brood.
  struct Bench {
    std::vector<double> genes;   ///< The latest point with a result.
    std::vector<double> misses;  ///< The equalities there.
    std::vector<double> slopes;  ///< A row for each equality, per range of each gene.
    int tries = 0;               ///< Corrections made or due. With 0 the place is free.

    void archive(Archive& archive);
  };

  [[nodiscard]] std::vector<double> misses_of(const Rows& outputs, int i) const;
  void move(Bench& bench, std::vector<double> genes, std::vector<double> misses) const;
  [[nodiscard]] std::vector<double> corrected(const Bench& bench) const;

  const Setting& setting_;
  std::size_t slope_count_;
  std::vector<int> movable_;
  std::vector<Bench> benches_;
  std::vector<double> slopes_;  ///< Of each seat.
};

}  // namespace skerry::detail
