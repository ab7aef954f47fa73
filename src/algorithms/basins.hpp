// The best local optima that an island has met, and where they suggest that it starts next.
#pragma once

#include <array>
#include <vector>

#include "engine/strategy.hpp"

namespace skerry::detail {

class Basins {
 public:
  enum Way : unsigned char {
    afresh,  ///< Anywhere.
    amid,    ///< At the centre of the best few, which often lie around a better one.
    beside,  ///< At the best, with one variable drawn again, or a few whole numbers moved.
    ways,
  };

  struct Proposal {
    Way way;
    std::vector<double> genes;
    double spread;  ///< Of those few, as a share of the box.
  };

  /// The odds of each way, before any has paid.
  Basins(const Space& space, std::array<double, ways> odds) : space_(space), odds_(odds) {}

  Proposal propose(Random& random);
  /// Where the run from the latest proposal ended, and what it cost.
  void record(const Candidate& found, u64 evaluations);
  /// One that another island found.
  void add(const Candidate& found);

  [[nodiscard]] double best() const { return known_.empty() ? lost : known_.front().fitness; }
  void archive(Archive& archive);

 private:
  void shake(std::vector<double>& genes, Random& random) const;
  [[nodiscard]] double distance(const std::vector<double>& a, const std::vector<double>& b) const;

  const Space& space_;
  std::array<double, ways> odds_;
  std::array<double, ways> wins_{};
  std::array<double, ways> charged_{};  ///< Evaluations, each over its way's odds at the time.
  Way way_ = afresh;
  std::vector<Candidate> known_;  ///< The fittest first.
};

}  // namespace skerry::detail
