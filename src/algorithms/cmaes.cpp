// CMA-ES with BIPOP restarts, from Hansen, "Benchmarking a BI-population CMA-ES on the BBOB-2009
// function testbed" (2009). Runs with a population that doubles see the trend under many local
// optima. Runs with a small population and a small step find optima that no trend leads to. Each
// regime gets half of the evaluations.
#include <algorithm>
#include <cmath>

#include "algorithms/algorithms.hpp"
#include "algorithms/cma.hpp"

namespace skerry::detail {
namespace {

constexpr double wide_step = 0.2;
constexpr int max_doublings = 9;

class Bipop final : public Strategy {
 public:
  Bipop(const Setting& setting, int island)
      : setting_(setting), island_(island), run_(setting, Cma::patient) {}

  void ask(Brood& brood, u64 generation) override {
    if (!running_) {
      restart(generation);
    }
    run_.ask(brood, setting_.moment(island_, generation, kernel::Purpose::vary));
  }

  void tell(Brood& brood, u64 /*generation*/) override {
    (small_ ? small_spent_ : large_spent_) += brood.count;
    running_ = run_.tell(brood, rival_);
    rival_ = std::max(rival_, run_.best());
  }

  [[nodiscard]] u64 epoch_cost() const override {
    return static_cast<u64>(setting_.options.migration.interval) * std::max(run_.population(), 16);
  }

  /// A run keeps to its own course, and only learns what it has to beat.
  void welcome(const Candidate& migrant) override { rival_ = std::max(rival_, migrant.fitness); }

  void archive(Archive& archive) override {
    archive("run", run_);
    archive("running", running_);
    archive("small", small_);
    archive("large_runs", large_runs_);
    archive("large_spent", large_spent_);
    archive("small_spent", small_spent_);
    archive("rival", rival_);
  }

 private:
  void restart(u64 generation) {
    const Space& space = setting_.space;
    Random random = setting_.random(island_, generation, kernel::Purpose::spawn);
    std::vector<double> genes(space.size());
    for (int k = 0; k < space.size(); ++k) {
      genes[k] = space.lowers[k] + space.range(k) * random.uniform(0.1, 0.9);
    }
    double step = wide_step;
    if (generation == 0 && !setting_.starts.empty()) {
      genes = setting_.starts[island_ % setting_.starts.size()].genes;
      step /= 2;
    }

    small_ = large_runs_ > 1 && small_spent_ < large_spent_;
    double growth = std::exp2(std::min(large_runs_, max_doublings));
    if (small_) {
      growth = std::pow(std::max(1.0, growth / 4), std::pow(random.uniform(), 2));
      step *= std::pow(0.01, random.uniform());
    } else {
      ++large_runs_;
    }
    run_.start(genes, step, growth);
    running_ = true;
  }

  const Setting& setting_;
  int island_;
  Cma run_;
  bool running_ = false;
  bool small_ = false;
  int large_runs_ = 0;
  u64 large_spent_ = 0;
  u64 small_spent_ = 0;
  double rival_ = lost;
};

}  // namespace

std::unique_ptr<Strategy> make_cmaes(const Setting& setting, int island) {
  return std::make_unique<Bipop>(setting, island);
}

}  // namespace skerry::detail
