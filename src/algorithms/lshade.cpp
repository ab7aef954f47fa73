// L-SHADE, from Tanabe and Fukunaga, "Improving the search performance of SHADE using linear
// population size reduction" (2014). Differential evolution moves each individual towards one of
// the best, draws weights and rates near those that worked lately, and shrinks its population to 4
// over a horizon of evaluations. Then it starts again, with twice the horizon.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "algorithms/algorithms.hpp"
#include "algorithms/population.hpp"
#include "cpu/isa.hpp"

namespace skerry::detail {
namespace {

constexpr int memories = 6;
constexpr int last_population = 4;
constexpr double elite_share = 0.11;
constexpr double archive_share = 2.6;

class Lshade final : public Strategy {
 public:
  Lshade(const Setting& setting, int island, u64 horizon, bool takes_migrants)
      : setting_(setting),
        island_(island),
        takes_migrants_(takes_migrants),
        horizon_(horizon),
        population_(setting) {}

  void ask(Brood& brood, u64 generation) override {
    if (population_.count == 0) {
      begin(brood, generation);
    } else {
      breed(brood, generation);
    }
    // Equalities are met by the middle of the horizon.
    brood.slack = setting_.rules.slack_after(spent_ * 60 / horizon_);
    population_.set_slack(brood.slack);
  }

  void tell(Brood& brood, u64 generation) override {
    spent_ += brood.count;
    if (population_.count == 0) {
      population_.resize(brood.count, brood.count + archive_room(brood.count));
      for (int i = 0; i < brood.count; ++i) {
        population_.adopt(brood, i);
      }
      return;
    }
    select(brood, generation);
    const double done = std::min(1.0, static_cast<double>(spent_) / static_cast<double>(horizon_));
    while (population_.count > std::round(std::lerp(first_population_, last_population, done))) {
      population_.remove(population_.worst());
    }
    archived_ = std::min(archived_, archive_room(population_.count));
    if (done == 1 || has_collapsed()) {
      horizon_ *= done == 1 ? 2 : 1;
      population_.count = 0;
      ++runs_;
    }
  }

  [[nodiscard]] u64 epoch_cost() const override {
    return static_cast<u64>(setting_.options.migration.interval) * std::max(population_.count, 16);
  }
  [[nodiscard]] std::vector<Candidate> emigrants(int count) const override {
    return population_.fittest(count);
  }
  void welcome(const Candidate& migrant) override {
    if (takes_migrants_) {
      population_.welcome(migrant);
    }
  }

  void archive(Archive& archive) override {
    archive("population", population_);
    archive("draws", draws_);
    archive.fixed("weights", std::span<double>(weights_));
    archive.fixed("rates", std::span<double>(rates_));
    archive("horizon", horizon_);
    archive("spent", spent_);
    archive("runs", runs_);
    archive("first_population", first_population_);
    archive("archived", archived_);
    archive("next_memory", next_memory_);
  }

 private:
  enum Draw : unsigned char { guide, plus, minus, forced, weight, rate, all_draws };

  static int archive_room(int population) { return static_cast<int>(archive_share * population); }

  void begin(Brood& brood, u64 generation) {
    // The paper's 18 for each variable, unless that leaves too few generations.
    const u64 usual = std::min({18 * setting_.space.free.size() + 10, std::size_t{2000},
                                static_cast<std::size_t>(horizon_ / 25 + 6)});
    first_population_ = setting_.options.population.value_or(static_cast<int>(usual));
    spent_ = 0;
    archived_ = 0;
    weights_.fill(0.5);
    rates_.fill(0.5);
    sample_box(setting_, island_, generation, first_population_, brood);
    const auto starts = std::min<std::size_t>(setting_.starts.size(), brood.count / 2);
    for (std::size_t i = 0; runs_ == 0 && i < starts; ++i) {
      brood.genes.set_column(static_cast<int>(i), setting_.starts[i].genes);
    }
  }

  void breed(Brood& brood, u64 generation) {
    const int count = population_.count;
    const int elite = std::max(2, static_cast<int>(std::lround(elite_share * count)));
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::nth_element(order_, order_.begin() + elite - 1, std::greater(),
                             [&](int i) { return population_.fitness()[i]; });
    const auto& routines = *cpu::chosen_isa().broods;
    normals_.resize(2, count);
    routines.normals(setting_.moment(island_, generation, kernel::Purpose::vary), normals_[0], 2,
                     normals_.stride(), count);

    Random random = setting_.random(island_, generation, kernel::Purpose::select);
    const auto below = [&](int end) {
      return static_cast<int>(kernel::pick<kernel::Scalar<double>>(random(), end).index);
    };
    const auto skip = [](int draw, int taken) { return draw >= taken ? draw + 1 : draw; };
    draws_.resize(all_draws, first_population_);
    for (int i = 0; i < count; ++i) {
      const int first = skip(below(count - 1), i);
      const int second =
          skip(skip(below(count + archived_ - 2), std::min(i, first)), std::max(i, first));
      const int memory = below(memories);
      draws_[guide][i] = order_[below(elite)];
      draws_[plus][i] = first;
      draws_[minus][i] = second < count ? second : second - count + first_population_;
      draws_[forced][i] = setting_.space.free[below(static_cast<int>(setting_.space.free.size()))];
      draws_[rate][i] = std::clamp(rates_[memory] + 0.1 * normals_[0][i], 0.0, 1.0);
      double drawn = 0;
      while (drawn <= 0) {
        drawn = weights_[memory] + 0.1 * std::tan(std::numbers::pi * (random() * 0x1p-32 - 0.5));
      }
      draws_[weight][i] = std::min(drawn, 1.0);
    }
    brood.resize(count);
    const Rows& genes = population_.genes;
    routines.guide(
        {terrain_of(setting_.space), setting_.moment(island_, generation, kernel::Purpose::breed),
         genes.rows(), count, genes[0], genes.stride(), draws_[guide], draws_[plus], draws_[minus],
         draws_[forced], draws_[weight], draws_[rate], brood.genes[0], brood.genes.stride()});
  }

  /// Trials replace their parents, who go to the archive. The weights and rates of those that
  /// gained become one memory, as Lehmer means weighted by the gains.
  void select(const Brood& brood, u64 generation) {
    Random random = setting_.random(island_, generation, kernel::Purpose::rescore);
    const int room = archive_room(population_.count);
    std::array<double, 4> sums{};
    for (int i = 0; i < brood.count; ++i) {
      const double gain = std::min(brood.fitness()[i] - population_.fitness()[i], 1e290);
      if (gain > 0) {
        population_.copy_genes(
            i, first_population_ + (archived_ < room ? archived_++ : random.below(room)));
        const double w = draws_[weight][i];
        const double r = draws_[rate][i];
        sums = {sums[0] + gain * w * w, sums[1] + gain * w, sums[2] + gain * r * r,
                sums[3] + gain * r};
      }
      if (brood.fitness()[i] >= population_.fitness()[i]) {
        population_.adopt(brood, i);
      }
    }
    if (sums[0] > 0) {
      weights_[next_memory_] = sums[0] / sums[1];
      rates_[next_memory_] = sums[3] > 0 ? sums[2] / sums[3] : 0;
      next_memory_ = (next_memory_ + 1) % memories;
    }
  }

  [[nodiscard]] bool has_collapsed() const {
    const auto [worst, best] =
        std::ranges::minmax(std::span(population_.fitness(), population_.count));
    return population_.slack() == 0 && spent_ > 20U * static_cast<u64>(first_population_) &&
           best - worst <= 1e-14 * std::abs(best);
  }

  const Setting& setting_;
  int island_;
  bool takes_migrants_;
  u64 horizon_;
  u64 spent_ = 0;  ///< In this run.
  int runs_ = 0;
  Population population_;  ///< The archive follows it, from the place `first_population_`.
  int first_population_ = 0;
  int archived_ = 0;
  std::array<double, memories> weights_{};
  std::array<double, memories> rates_{};
  int next_memory_ = 0;
  Rows draws_;
  Rows normals_;
  std::vector<int> order_;
};

}  // namespace

std::unique_ptr<Strategy> make_lshade(const Setting& setting, int island, u64 horizon,
                                      bool takes_migrants) {
  return std::make_unique<Lshade>(setting, island, std::clamp<u64>(horizon, 20, u64{1} << 50),
                                  takes_migrants);
}

}  // namespace skerry::detail
