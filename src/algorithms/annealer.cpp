// Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) for whole numbers, choices and
// permutations. A brood is neighbours of one point, of which the first that is accepted is taken.
// The temperature follows a falling rate of acceptance, so it needs no scale. Each run starts from
// the best point known, and is half as long again as the last.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "algorithms/algorithms.hpp"
#include "algorithms/population.hpp"

namespace skerry::detail {
namespace {

/// Tours gain by reversals, schedules by shifts and assignments by swaps, so their odds are learnt.
enum Move : unsigned char { reverse, shift, swap, other, all_moves };

class Annealer final : public Strategy {
 public:
  Annealer(const Setting& setting, int island)
      : setting_(setting),
        space_(setting.space),
        island_(island),
        size_(static_cast<double>(space_.free.size())),
        length_(setting.costly ? 10 * size_ : 200 + 4 * size_ * size_) {}

  void ask(Brood& brood, u64 generation) override {
    if (spent_ >= length_ || fitness_ == lost) {
      length_ *= spent_ > 0 ? 1.5 : 1;
      spent_ = 0;
      if (!best_.exists()) {
        sample_box(setting_, island_, generation, 8, brood);
        return;
      }
      take(best_);
    }
    const int count =
        setting_.costly ? 2 : static_cast<int>(std::clamp(0.25 / acceptance(), 1.0, 8.0)) * 8;
    brood.fill(count, genes_);
    brood.ranked = true;
    moves_.resize(count);
    Random random = setting_.random(island_, generation);
    for (int i = 0; i < count; ++i) {
      const kernel::Column<double> genes{brood.genes[0] + i, brood.genes.stride()};
      const int k = any_gene(random);
      moves_[i] = space_.locus(k).kind == VariableKind::permutation ? reorder(genes, k, random)
                                                                    : change(genes, k, random);
    }
  }

  void tell(Brood& brood, u64 generation) override {
    if (brood.top() > best_.fitness) {
      best_ = brood.candidate(brood.best());
    }
    if (fitness_ == lost) {
      return;
    }
    spent_ += brood.count;
    Random random = setting_.random(island_, generation, kernel::Purpose::select);
    double expected = 0;
    int taken = -1;
    int level = -1;
    for (int i = 0; i < brood.count; ++i) {
      const double loss = fitness_ - brood.fitness()[i];
      const bool comparable = (fitness_ < kernel::least_feasible<double>) ==
                              (brood.fitness()[i] < kernel::least_feasible<double>);
      double chance = loss < 0 ? 1 : 0;
      if (!comparable && loss < 0) {
        temperature_ = 0;
      } else if (std::abs(loss) <= 1e-13 * std::abs(fitness_)) {
        // A move that changes nothing must not crowd out those that do.
        level = i;
        continue;
      } else if (loss > 0 && comparable && std::isfinite(loss)) {
        temperature_ = temperature_ > 0 ? temperature_ : loss / 20;
        chance = loss < 20 * temperature_ ? std::exp(-loss / temperature_) : 0;
        expected += chance;
      }
      if (chance > 0 && taken < 0 && random() * 0x1p-32 < chance) {
        taken = i;
        std::ranges::for_each(odds_, [](double& odds) { odds *= 0.99; });
        odds_.at(moves_[i]) += 0.01;
      }
    }
    const double wanted = acceptance() * brood.count;
    temperature_ *= std::exp(std::clamp(wanted - expected, -3.0, 3.0) / 30);
    if (const int i = taken < 0 ? level : taken; i >= 0) {
      genes_ = brood.genes.column(i);
      fitness_ = brood.fitness()[i];
    }
  }

  void welcome(const Candidate& migrant) override {
    if (migrant.fitness > best_.fitness) {
      best_ = migrant;
    }
  }

  [[nodiscard]] u64 epoch_cost() const override { return 1600; }

  void archive(Archive& archive) override {
    archive("best", best_);
    archive("genes", genes_);
    archive("fitness", fitness_);
    archive("temperature", temperature_);
    archive("length", length_);
    archive("spent", spent_);
    archive("moves", moves_);
    archive.fixed("odds", std::span<double>(odds_));
  }

 private:
  /// The share of moves that should lose fitness and be taken. It ends near one in a neighbourhood.
  [[nodiscard]] double acceptance() const {
    const double first = std::min(0.1, 1.5 / size_);
    const double last = std::min(0.003, 1 / (size_ * size_));
    return first * std::pow(last / first, spent_ / length_);
  }

  [[nodiscard]] static int below(Random& random, int end) {
    return static_cast<int>(kernel::pick<kernel::Scalar<double>>(random(), end).index);
  }
  [[nodiscard]] int any_gene(Random& random) const {
    return space_.free[below(random, static_cast<int>(size_))];
  }

  void take(const Candidate& point) {
    genes_ = point.genes;
    fitness_ = point.fitness;
    for (const int k : space_.free) {
      if (space_.locus(k).kind == VariableKind::permutation) {
        genes_[k] = point.values[k];
      }
    }
  }

  Move reorder(kernel::Column<double> genes, int k, Random& random) const {
    const kernel::Locus& locus = space_.locus(k);
    const int partner =
        locus.first + (k - locus.first + 1 + below(random, locus.count - 1)) % locus.count;
    const int first = std::min(k, partner);
    const int count = std::abs(k - partner) + 1;
    constexpr double floor = 0.05;
    const double lot =
        random() * 0x1p-32 * (odds_[reverse] + odds_[shift] + odds_[swap] + 3 * floor);
    if (lot < odds_[swap] + floor) {
      std::swap(genes[k], genes[partner]);
      if (random() % 4 == 0) {
        std::swap(genes[k], genes[locus.first + below(random, locus.count)]);
      }
      return swap;
    }
    const bool reverses = lot < odds_[swap] + odds_[reverse] + 2 * floor;
    const int run = 1 + below(random, std::min(3, count - 1));
    const int by = k < partner ? run : count - run;
    for (int j = 0; j < count; ++j) {
      const int along = j + by < count ? j + by : j + by - count;
      genes[first + j] = genes_[first + (reverses ? count - 1 - j : along)];
    }
    return reverses ? reverse : shift;
  }

  /// Half of the time another gene moves the other way too, which keeps a total as it is.
  Move change(kernel::Column<double> genes, int k, Random& random) const {
    for (bool up = random() % 2 == 0;; up = !up) {
      const double x = genes[k];
      const double share = std::exp2((space_.continuous(k) ? -16 : -8) * (random() * 0x1p-32));
      const double step =
          space_.continuous(k) ? share * space_.range(k) : std::ceil(share * (space_.range(k) - 1));
      const double inset = space_.continuous(k) ? 0 : 0.5;
      const double lower = space_.lowers[k] + inset;
      const double upper = space_.uppers[k] - inset;
      up = x - inset <= lower || (up && x + inset < upper);
      genes[k] = std::clamp(up ? x + step : x - step, lower, upper);
      k = any_gene(random);
      if (random() % 2 == 0 || space_.locus(k).kind == VariableKind::permutation) {
        return other;
      }
    }
  }

  const Setting& setting_;
  const Space& space_;
  int island_;
  double size_;
  Candidate best_;
  std::vector<double> genes_;
  double fitness_ = lost;
  double temperature_ = 0;
  double length_;  ///< Of this run, in evaluations.
  double spent_ = 0;
  std::vector<Move> moves_;
  std::array<double, all_moves> odds_{0.3, 0.3, 0.3, 0};
};

}  // namespace

std::unique_ptr<Strategy> make_annealer(const Setting& setting, int island) {
  return std::make_unique<Annealer>(setting, island);
}

}  // namespace skerry::detail
