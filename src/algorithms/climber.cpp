// Hill-climbing one variable at a time, with steps of every size. Where variables act apart from
// each other, it finds the best of each in turn, which no search of the whole space does as
// quickly.
#include <algorithm>
#include <cmath>

#include "algorithms/algorithms.hpp"
#include "algorithms/population.hpp"

namespace skerry::detail {
namespace {

class Climber final : public Strategy {
 public:
  Climber(const Setting& setting, int island)
      : setting_(setting), space_(setting.space), island_(island), genes_(space_.free) {
    std::erase_if(genes_, [&](int k) { return space_.locus(k).kind == VariableKind::permutation; });
    steps_.assign(genes_.size(), 0.01);
    const int count = static_cast<int>(genes_.size());
    count_ = count == 0 ? 0 : std::clamp(count, setting.costly ? 4 : 16, 128);
  }

  void ask(Brood& brood, u64 generation) override {
    if (migrant_.fitness > point_.fitness && joined_.empty()) {
      point_ = migrant_;
    }
    if (!point_.exists()) {
      sample_box(setting_, island_, generation, count_, brood);
      return;
    }
    if (!joined_.empty()) {
      brood.resize(1);
      brood.genes.set_column(0, joined_);
      return;
    }
    brood.fill(count_, point_.genes);
    Random random = setting_.random(island_, generation);
    for (int i = 0; i < count_; ++i) {
      const std::size_t j = place_of(i);
      const int k = genes_[j];
      const double share =
          refines(i, generation) ? steps_[j] : std::exp2(-8 * (random() * 0x1p-32));
      const double step = std::max(share * space_.range(k), space_.continuous(k) ? 0.0 : 1.0);
      const double x = point_.genes[k];
      const bool up = x - step < space_.lowers[k]
                          ? x + step <= space_.uppers[k] || random() % 2 == 0
                          : x + step <= space_.uppers[k] && random() % 2 == 0;
      brood.genes[k][i] = std::clamp(up ? x + step : x - step, space_.lowers[k], space_.uppers[k]);
    }
  }

  void tell(Brood& brood, u64 generation) override {
    if (point_.exists() && joined_.empty()) {
      join_gains(brood, generation);
    } else {
      joined_.clear();
    }
    if (brood.top() >= point_.fitness) {
      point_ = brood.candidate(brood.best());
    }
  }

  void welcome(const Candidate& migrant) override { migrant_ = migrant; }
  [[nodiscard]] u64 epoch_cost() const override { return u64{25} * count_; }

  void archive(Archive& archive) override {
    archive("point", point_);
    archive("migrant", migrant_);
    archive("joined", joined_);
    archive("steps", steps_);
    archive("next", next_);
  }

 private:
  [[nodiscard]] std::size_t place_of(int i) const { return (next_ + i) % genes_.size(); }

  /// Whether a trial takes its variable's own short step, which it does more often while that pays.
  [[nodiscard]] bool refines(int i, u64 generation) const {
    return (generation + i) % (steps_[place_of(i)] > 1e-4 ? 2 : 16) == 0;
  }

  /// The next trial makes every move that gained, at once.
  void join_gains(const Brood& brood, u64 generation) {
    std::vector<double> reached(std::min<std::size_t>(count_, genes_.size()), point_.fitness);
    int moved = 0;
    for (int i = 0; i < count_; ++i) {
      const std::size_t j = place_of(i);
      const bool gained = brood.fitness()[i] > point_.fitness;
      if (refines(i, generation)) {
        steps_[j] = std::clamp(steps_[j] * (gained ? 1.5 : 0.6), 1e-9, 0.1);
      } else if (gained) {
        steps_[j] = 0.005;
      }
      if (double& best = reached[i % reached.size()]; brood.fitness()[i] > best) {
        if (moved == 0) {
          joined_ = point_.genes;
        }
        moved += best == point_.fitness ? 1 : 0;
        best = brood.fitness()[i];
        joined_[genes_[j]] = brood.genes[genes_[j]][i];
      }
    }
    if (moved < 2) {
      joined_.clear();
    }
    next_ = place_of(count_);
  }

  const Setting& setting_;
  const Space& space_;
  int island_;
  std::vector<int> genes_;
  int count_;
  std::size_t next_ = 0;
  Candidate point_;
  Candidate migrant_;
  std::vector<double> steps_;  ///< As shares of the ranges.
  std::vector<double> joined_;
};

}  // namespace

std::unique_ptr<Strategy> make_climber(const Setting& setting, int island) {
  return std::make_unique<Climber>(setting, island);
}

}  // namespace skerry::detail
