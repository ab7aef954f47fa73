// What the algorithms that keep a population have in common.
#pragma once

#include <vector>

#include "engine/strategy.hpp"
#include "skerry/kernel/reals.hpp"

namespace skerry::detail {

kernel::Terrain terrain_of(const Space& space);

/// Fills the brood with `count` uniform random points.
void sample_box(const Setting& setting, int island, u64 generation, int count, Brood& brood);

class Population {
 public:
  explicit Population(const Setting& setting) : setting_(setting) {}

  /// Room for `room` genomes, of which the first `its_count` are the population.
  void resize(int its_count, int room);

  [[nodiscard]] double* fitness() const { return scores_[0]; }
  [[nodiscard]] double slack() const { return slack_; }

  /// Puts the brood's candidate `i` in place `i`.
  void adopt(const Brood& brood, int i);
  /// The same, where its genes and fitness are there already.
  void note_outputs(const Brood& brood, int i);
  void copy_genes(int from, int to);
  /// The last takes its place.
  void remove(int i);
  [[nodiscard]] int worst() const;
  /// Works out every fitness afresh.
  void set_slack(double slack);

  [[nodiscard]] std::vector<Candidate> fittest(int how_many) const;
  /// It takes the place of the least fit, if it is fitter.
  void welcome(const Candidate& migrant);

  void archive(Archive& archive);

  int count = 0;
  Rows genes;

 private:
  [[nodiscard]] double fitness_of(double objective, double violation) const;

  const Setting& setting_;
  Rows scores_;  ///< Fitness, objective and violation.
  double slack_ = 0;
};

}  // namespace skerry::detail
