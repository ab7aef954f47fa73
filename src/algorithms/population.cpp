#include "algorithms/population.hpp"

#include <algorithm>
#include <numeric>

#include "cpu/isa.hpp"

namespace skerry::detail {

kernel::Terrain terrain_of(const Space& space) {
  return {.lowers = space.lowers.data(), .uppers = space.uppers.data(), .coding = space.coding()};
}

void sample_box(const Setting& setting, int island, u64 generation, int count, Brood& brood) {
  brood.resize(count);
  Random random = setting.random(island, generation, kernel::Purpose::spawn);
  const kernel::Plan plan{.key = {random(), random()},
                          .population = count,
                          .genes = setting.space.size(),
                          .widest = setting.space.size(),
                          .migration = {},
                          .genetic = {},
                          .differential = {}};
  // Spawning touches nothing but the brood.
  double* const rows = brood.genes[0];
  cpu::chosen_isa().broods->spawn(
      {plan, terrain_of(setting.space), 0, 0, rows, rows, rows, rows, rows});
}

void Population::resize(int its_count, int room) {
  count = its_count;
  genes.resize(setting_.space.size(), room);
  scores_.resize(3, count);
}

void Population::adopt(const Brood& brood, int i) {
  for (int k = 0; k < genes.rows(); ++k) {
    genes[k][i] = brood.genes[k][i];
  }
  fitness()[i] = brood.fitness()[i];
  note_outputs(brood, i);
}

void Population::note_outputs(const Brood& brood, int i) {
  scores_[1][i] = brood.outputs[0][i];
  scores_[2][i] = brood.violation()[i];
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the rows hold.
void Population::copy_genes(int from, int to) {
  for (int k = 0; k < genes.rows(); ++k) {
    genes[k][to] = genes[k][from];
  }
}

void Population::remove(int i) {
  copy_genes(--count, i);
  scores_.set_column(i, scores_.column(count));
}

int Population::worst() const {
  return static_cast<int>(std::min_element(fitness(), fitness() + count) - fitness());
}

double Population::fitness_of(double objective, double violation) const {
  return kernel::fitness_of<kernel::Scalar<double>>(setting_.rules.goals, objective, violation,
                                                    slack_);
}

void Population::set_slack(double slack) {
  if (std::exchange(slack_, slack) != slack) {
    std::transform(
        scores_[1], scores_[1] + count, scores_[2], fitness(),
        [&](double objective, double violation) { return fitness_of(objective, violation); });
  }
}

std::vector<Candidate> Population::fittest(int how_many) const {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  const auto end = order.begin() + std::min(how_many, count);
  std::partial_sort(order.begin(), end, order.end(), [&](int a, int b) {
    return fitness()[a] > fitness()[b] || (fitness()[a] == fitness()[b] && a < b);
  });
  std::vector<Candidate> best;
  for (const int i : std::span(order.begin(), end)) {
    const bool plain = !setting_.rules.goals.constrained();
    best.push_back({genes.column(i),
                    {},
                    {plain ? -fitness()[i] : scores_[1][i]},
                    plain ? 0 : scores_[2][i],
                    fitness()[i]});
  }
  return best;
}

void Population::welcome(const Candidate& migrant) {
  if (count == 0 || !migrant.exists()) {
    return;
  }
  const double offer = fitness_of(migrant.outputs[0], migrant.violation);
  if (const int i = worst(); offer > fitness()[i]) {
    genes.set_column(i, migrant.genes);
    scores_.set_column(i, std::array{offer, migrant.outputs[0], migrant.violation});
  }
}

void Population::archive(Archive& archive) {
  archive("count", count);
  archive("genes", genes);
  archive("scores", scores_);
  archive("slack", slack_);
  Archive::require(count >= 0 && count <= std::min(genes.stride(), scores_.stride()));
}

}  // namespace skerry::detail
