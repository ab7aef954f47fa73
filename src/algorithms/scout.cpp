// CMA-ES in many short runs, for the portfolio. A scout draws each run's population and step from
// wide ranges, as nothing says which will suit, and mostly starts amid the best optima so far. A
// surveyor starts near the centre with ever larger populations, which follow the overall trend.
#include <algorithm>
#include <cmath>

#include "algorithms/algorithms.hpp"
#include "algorithms/basins.hpp"
#include "algorithms/cma.hpp"

namespace skerry::detail {
namespace {

class Scout final : public Strategy {
 public:
  Scout(const Setting& setting, int island, bool surveys)
      : setting_(setting),
        island_(island),
        surveys_(surveys),
        run_(setting, Cma::hasty),
        basins_(setting.space, {1, surveys ? 0 : 1.5, 0}) {}

  void ask(Brood& brood, u64 generation) override {
    if (spent_ == 0) {
      restart(generation);
    }
    run_.ask(brood, setting_.moment(island_, generation, kernel::Purpose::vary));
  }

  void tell(Brood& brood, u64 /*generation*/) override {
    spent_ += brood.count;
    if (brood.top() > found_.fitness) {
      found_ = brood.candidate(brood.best());
    }
    if (!run_.tell(brood, std::max(basins_.best(), migrant_.fitness))) {
      basins_.record(std::exchange(found_, {}), spent_);
      basins_.add(migrant_);
      total_ += std::exchange(spent_, 0);
    }
  }

  void welcome(const Candidate& migrant) override { migrant_ = migrant; }
  [[nodiscard]] u64 epoch_cost() const override { return u64{25} * run_.population(); }

  void archive(Archive& archive) override {
    archive("run", run_);
    archive("basins", basins_);
    archive("found", found_);
    archive("migrant", migrant_);
    archive("spent", spent_);
    archive("total", total_);
    archive("runs", runs_);
  }

 private:
  void restart(u64 generation) {
    const Space& space = setting_.space;
    Random random = setting_.random(island_, generation, kernel::Purpose::spawn);
    auto [way, genes, spread] = basins_.propose(random);
    const auto between = [&](double least, double most) {
      return least * std::pow(most / least, random.uniform());
    };
    const double age =
        static_cast<double>(total_) / (3000.0 * static_cast<double>(space.free.size()));
    const double most = std::max(1.0, 19 * std::pow(age, 0.25));
    double growth = between(std::min(most, 5.0), most);
    double step = way == Basins::amid ? spread * between(0.07, 2.5) : between(0.004, 0.12);
    if (surveys_) {
      growth = 6 * std::pow(1.5, std::min(runs_, 12));
      step = 0.08;
    }
    if (way == Basins::afresh) {
      // Later runs start further out, in case the middle misleads.
      const double reach = std::min(1.0, surveys_ ? 0.2 * (1 + runs_) : 0.4 + 0.02 * runs_);
      for (const int k : space.free) {
        genes[k] = std::lerp(space.lowers[k] + space.range(k) / 2, genes[k], reach);
      }
    }
    if (runs_++ == 0 && !surveys_) {
      genes = setting_.starts.empty() ? genes : setting_.starts.front().genes;
      step = 0.2;
    }
    for (const int k : space.free) {
      if (space.locus(k).kind == VariableKind::permutation && migrant_.exists()) {
        genes[k] = migrant_.genes[k];
      }
    }
    run_.start(genes, step, growth);
  }

  const Setting& setting_;
  int island_;
  bool surveys_;
  Cma run_;
  Basins basins_;
  Candidate found_;  ///< By this run.
  Candidate migrant_;
  u64 spent_ = 0;  ///< On this run.
  u64 total_ = 0;
  int runs_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_scout(const Setting& setting, int island) {
  return std::make_unique<Scout>(setting, island, false);
}

std::unique_ptr<Strategy> make_surveyor(const Setting& setting, int island) {
  return std::make_unique<Scout>(setting, island, true);
}

}  // namespace skerry::detail
