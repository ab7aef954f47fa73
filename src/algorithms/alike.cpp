// Islands that all run one algorithm, and trade migrants between epochs.
#include <algorithm>

#include "algorithms/algorithms.hpp"
#include "algorithms/front.hpp"
#include "skerry/kernel/migration.hpp"

namespace skerry::detail {
namespace {

class Alike final : public Policy {
 public:
  explicit Alike(const Setting& setting)
      : setting_(setting), islands_(setting.options.islands.value_or(1)) {}

  std::vector<std::unique_ptr<Strategy>> found() override {
    std::vector<std::unique_ptr<Strategy>> strategies;
    strategies.reserve(islands_);
    for (int island = 0; island < islands_; ++island) {
      strategies.push_back(make(island));
    }
    return strategies;
  }

  void prepare(std::span<Isle> isles, const Ledger& ledger, const Candidate& /*best*/) override {
    const Migration& migration = setting_.options.migration;
    const int sources = ledger.epochs == 0 ? 0 : kernel::sources(migration.within, islands_);
    std::vector<std::vector<Candidate>> emigrants(sources > 0 ? islands_ : 0);
    for (std::size_t island = 0; island < emigrants.size(); ++island) {
      emigrants[island] = isles[island].strategy->emigrants(migration.migrants);
    }
    for (int island = 0; island < islands_; ++island) {
      Isle& isle = isles[island];
      for (int source = 1; source <= sources; ++source) {
        for (const Candidate& migrant : emigrants[(island + islands_ - source) % islands_]) {
          isle.strategy->welcome(migrant);
        }
      }
      isle.credit += isle.strategy->epoch_cost();
    }
  }

  [[nodiscard]] bool content(std::span<const Isle> isles, const Ledger& ledger,
                             u64 stretch) const override {
    if (setting_.rules.goals.objectives > 1) {
      return std::ranges::all_of(isles, [](const Isle& isle) { return isle.strategy->settled(); });
    }
    const u64 each = setting_.options.population.value_or(0) * static_cast<u64>(islands_);
    u64 patience = usual_patience(setting_, each);
    // Those that restart, or only ever sample, need as long again to do better.
    if (setting_.options.algorithm > Algorithm::differential) {
      patience = std::max(patience * islands_, ledger.progress_evaluations);
    }
    return ledger.evaluations - ledger.progress_evaluations >= stretch * patience;
  }

 private:
  [[nodiscard]] std::unique_ptr<Strategy> make(int island) const {
    const OptimizeOptions& options = setting_.options;
    if (setting_.rules.goals.objectives > 1 || options.algorithm >= Algorithm::nsga2) {
      return make_front_search(setting_, island);
    }
    switch (options.algorithm) {
      case Algorithm::lshade: {
        const u64 usual = setting_.space.free.size() * (setting_.costly ? 100 : 5000);
        return make_lshade(setting_, island,
                           options.stop.evaluations ? *options.stop.evaluations / islands_ : usual);
      }
      case Algorithm::random:
        return make_random_search(setting_, island);
      case Algorithm::genetic:
      case Algorithm::differential:
        return make_breeder(setting_, island);
      default:
        return make_cmaes(setting_, island);
    }
  }

  const Setting& setting_;
  int islands_;
};

}  // namespace

u64 usual_patience(const Setting& setting, u64 generation_size) {
  constexpr double nanoseconds_to_spare = 1e9;
  const u64 size = std::min<u64>(setting.space.free.size(), 200);
  if (setting.costly) {
    return std::max(100 + 50 * size, 10 * generation_size);
  }
  const u64 pairs = setting.space.has(VariableKind::permutation) ? size * size : 0;
  const auto affordable =
      static_cast<u64>(nanoseconds_to_spare / std::max(setting.nanoseconds, 1.0));
  return std::max({std::min(100'000 + 5000 * size + 100 * pairs, affordable), 500 * (size + 2),
                   (300 + 30 * size) * generation_size});
}

std::unique_ptr<Policy> make_alike(const Setting& setting) {
  return std::make_unique<Alike>(setting);
}

}  // namespace skerry::detail
