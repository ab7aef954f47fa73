// Local searches as islands: one that finishes what others have found, and one that starts afresh
// from the best of a few random points each time.
#include "algorithms/algorithms.hpp"
#include "algorithms/basins.hpp"
#include "algorithms/descent.hpp"
#include "algorithms/population.hpp"
#include "skerry/kernel/judge.hpp"

namespace skerry::detail {
namespace {

class Polisher final : public Strategy {
 public:
  explicit Polisher(const Setting& setting) : descent_(setting), size_(setting.space.size()) {}

  void ask(Brood& brood, u64 /*generation*/) override {
    // A search that is under way keeps what it has learnt, unless it has fallen far behind.
    if (waiting_.exists() && (!descent_.running() || overtaken_ > 3)) {
      descent_.start(std::exchange(waiting_, {}), 0.01);
      overtaken_ = 0;
    }
    if (descent_.running()) {
      descent_.ask(brood);
    } else {
      brood.resize(0);
    }
  }

  void tell(Brood& brood, u64 /*generation*/) override {
    descent_.tell(brood, lost);
    seen_ = std::max(seen_, brood.top());
    if (seen_ > waiting_.fitness) {
      waiting_ = {};
      overtaken_ = 0;
    }
  }

  void welcome(const Candidate& migrant) override {
    if (kernel::is_progress(migrant.fitness, seen_)) {
      seen_ = migrant.fitness;
      waiting_ = migrant;
      ++overtaken_;
    }
  }

  [[nodiscard]] u64 epoch_cost() const override { return 20 * (size_ + 2); }

  void archive(Archive& archive) override {
    archive("descent", descent_);
    archive("waiting", waiting_);
    archive("seen", seen_);
    archive("overtaken", overtaken_);
  }

 private:
  Descent descent_;
  u64 size_;
  Candidate waiting_;
  double seen_ = lost;
  int overtaken_ = 0;
};

bool mixed(const Space& space) {
  return space.has(VariableKind::integer) || space.has(VariableKind::choice);
}

class Multistart final : public Strategy {
 public:
  Multistart(const Setting& setting, int island)
      : setting_(setting),
        island_(island),
        descent_(setting),
        basins_(setting.space, {1, 0.5, mixed(setting.space) ? 6 : 1.7}) {}

  void ask(Brood& brood, u64 generation) override {
    if (descent_.running()) {
      descent_.ask(brood);
    } else {
      Random random = setting_.random(island_, generation, kernel::Purpose::spawn);
      const auto proposal = basins_.propose(random);
      brood.fill(1, proposal.genes);
      reach_ = proposal.way == Basins::afresh || mixed(setting_.space) ? 0.1 : 0.02;
    }
  }

  void tell(Brood& brood, u64 /*generation*/) override {
    spent_ += brood.count;
    if (descent_.running()) {
      descent_.tell(brood, std::max(basins_.best(), migrant_.fitness));
    } else {
      descent_.start(brood.candidate(0), reach_);
    }
    if (!descent_.running()) {
      basins_.record(descent_.point(), std::exchange(spent_, 0));
      basins_.add(migrant_);
    }
  }

  void welcome(const Candidate& migrant) override { migrant_ = migrant; }
  [[nodiscard]] u64 epoch_cost() const override { return 20 * (setting_.space.size() + u64{2}); }

  void archive(Archive& archive) override {
    archive("descent", descent_);
    archive("basins", basins_);
    archive("migrant", migrant_);
    archive("reach", reach_);
    archive("spent", spent_);
  }

 private:
  const Setting& setting_;
  int island_;
  Descent descent_;
  Basins basins_;
  Candidate migrant_;
  double reach_ = 0;
  u64 spent_ = 0;  ///< On this descent.
};

class Polish final : public Policy {
 public:
  explicit Polish(const Setting& setting) : setting_(setting) {}

  [[nodiscard]] std::optional<int> samples() const override { return std::nullopt; }

  std::vector<std::unique_ptr<Strategy>> found() override {
    std::vector<std::unique_ptr<Strategy>> strategies;
    strategies.push_back(make_polisher(setting_, 0));
    return strategies;
  }

  void prepare(std::span<Isle> isles, const Ledger& /*ledger*/, const Candidate& best) override {
    isles.front().strategy->welcome(best);
    isles.front().credit += isles.front().strategy->epoch_cost();
  }

  [[nodiscard]] bool content(std::span<const Isle> /*isles*/, const Ledger& ledger,
                             u64 /*stretch*/) const override {
    return ledger.epochs > 1 && ledger.barren_epochs > 0;
  }

 private:
  const Setting& setting_;
};

}  // namespace

std::unique_ptr<Strategy> make_polisher(const Setting& setting, int /*island*/) {
  return std::make_unique<Polisher>(setting);
}

std::unique_ptr<Strategy> make_multistart(const Setting& setting, int island) {
  return std::make_unique<Multistart>(setting, island);
}

std::unique_ptr<Policy> make_polish(const Setting& setting) {
  return std::make_unique<Polish>(setting);
}

}  // namespace skerry::detail
