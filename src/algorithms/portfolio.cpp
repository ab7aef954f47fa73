// The default for one objective: an island for each algorithm that suits the problem's variables.
// An island's share of an epoch fades while it finds nothing better, and grows while it holds the
// best basin. Quick methods start first and slow ones join later, so the search has spent well
// wherever it is stopped, and need not know its budget.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/algorithms.hpp"
#include "skerry/kernel/judge.hpp"

namespace skerry::detail {
namespace {

/// Spans are in evaluations for each variable. Those for reals were tuned on bbob's instances 1
/// to 5.
struct Role {
  MakeStrategy* make;
  double share;
  double debut;     ///< The search's age at which it has half of that share.
  double patience;  ///< What it may spend in vain before its share halves.
  bool follows;     ///< Whether it only improves on the best point, and finds no basins itself.
};

std::unique_ptr<Strategy> make_short_lshade(const Setting& setting, int island) {
  return make_lshade(setting, island, setting.space.free.size() * (setting.costly ? 100 : 1000),
                     false);
}

std::vector<Role> roles_for(const Setting& setting) {
  const Space& space = setting.space;
  const bool reals = space.has(VariableKind::real) || space.has(VariableKind::logarithmic);
  const bool wholes = space.has(VariableKind::integer) || space.has(VariableKind::choice);
  const bool orders = space.has(VariableKind::permutation);
  std::vector<Role> roles;
  if (reals) {
    roles.push_back({make_polisher, 2, 0, 30, true});
  }
  if (reals || wholes) {
    roles.push_back({make_climber, 0.6, wholes ? 0.0 : 40.0, 280, true});
  }
  if (orders || wholes) {
    roles.push_back(
        {make_annealer, orders ? 4.0 : 1.0, orders ? 0.0 : 20.0, orders ? 1e5 : 5000, false});
  }
  if (reals || !orders) {
    roles.push_back({make_scout, 1, 30, 5000, false});
  }
  if (orders) {
    return roles;
  }
  if (reals) {
    roles.push_back({make_multistart, wholes ? 3 : 0.5, 40, wholes ? 5000.0 : 1200.0, false});
  }
  roles.push_back({make_surveyor, 0.5, 500, 5000, false});
  const bool rugged = wholes || setting.rules.goals.constrained();
  roles.push_back({make_short_lshade, 0.4, rugged ? 200.0 : 15e3, 5000, false});
  return roles;
}

class Portfolio final : public Policy {
 public:
  explicit Portfolio(const Setting& setting)
      : setting_(setting), size_(static_cast<double>(setting.space.free.size())) {
    const std::vector<Role> team = roles_for(setting);
    for (int copy = 0; copy < setting.options.islands.value_or(1); ++copy) {
      // A second polisher would do just what the first does.
      std::ranges::copy_if(team, std::back_inserter(roles_), [&](const Role& role) {
        return copy == 0 || role.make != make_polisher;
      });
    }
    won_at_.resize(roles_.size());
    owed_.resize(roles_.size());
    holder_ = roles_.size();
  }

  [[nodiscard]] std::optional<int> samples() const override { return 4; }

  std::vector<std::unique_ptr<Strategy>> found() override {
    std::vector<std::unique_ptr<Strategy>> strategies;
    strategies.reserve(roles_.size());
    for (const Role& role : roles_) {
      strategies.push_back(role.make(setting_, static_cast<int>(strategies.size())));
    }
    return strategies;
  }

  void prepare(std::span<Isle> isles, const Ledger& ledger, const Candidate& best) override {
    note_progress(isles, ledger, best);
    std::vector<double> weights(isles.size());
    double total = 0;
    for (std::size_t i = 0; i < isles.size(); ++i) {
      weights[i] = weight(i, isles[i], ledger);
      total += roles_[i].make == make_polisher ? 0 : weights[i];
    }
    const double teams = setting_.options.islands.value_or(1);
    const double epoch =
        std::max((4 * size_ + 8) * teams, static_cast<double>(ledger.evaluations) / 30);
    // The polisher is mostly idle, so its share is taken only while it works.
    total += roles_.front().make == make_polisher && !isles.front().idle ? weights.front() : 0;
    for (std::size_t i = 0; i < isles.size(); ++i) {
      Isle& isle = isles[i];
      isle.strategy->welcome(best);
      owed_[i] += epoch * std::min(1.0, weights[i] / total);
      isle.credit = (isle.asked ? isle.credit : 0) + static_cast<u64>(owed_[i]);
      owed_[i] -= std::floor(owed_[i]);
    }
  }

  [[nodiscard]] bool content(std::span<const Isle> /*isles*/, const Ledger& ledger,
                             u64 stretch) const override {
    const u64 patience = usual_patience(setting_, 0) * setting_.options.islands.value_or(1);
    return ledger.evaluations - progress_at_ >=
           stretch * std::max(patience, progress_at_ / (setting_.costly ? 4 : 1));
  }

  void archive(Archive& archive) override {
    archive.fixed("won_at", std::span(won_at_));
    archive.fixed("owed", std::span(owed_));
    archive("holder", holder_);
    archive("standing", standing_);
    archive("floor", floor_);
    archive("progress_at", progress_at_);
  }

 private:
  [[nodiscard]] bool beats(double fitness, double other) const {
    return kernel::is_progress(fitness - floor_, other, setting_.costly ? 1e-4 : 1e-9);
  }

  void note_progress(std::span<const Isle> isles, const Ledger& ledger, const Candidate& best) {
    for (std::size_t i = 0; i < isles.size(); ++i) {
      const double fitness = isles[i].best.fitness;
      if (beats(fitness, standing_)) {
        won_at_[i] = static_cast<double>(isles[i].spent);
      }
      if (!roles_[i].follows &&
          beats(fitness, holder_ < isles.size() ? isles[holder_].best.fitness : lost)) {
        holder_ = i;
      }
    }
    if (beats(best.fitness, standing_)) {
      standing_ = best.fitness;
      progress_at_ = ledger.evaluations;
      // Near an optimum of 0, gains go on for ever, and soon mean nothing.
      floor_ = floor_ == 0 && best.violation == 0
                   ? (setting_.costly ? 1e-6 : 1e-13) * std::min(1.0, std::abs(standing_))
                   : floor_;
    }
  }

  [[nodiscard]] double weight(std::size_t i, const Isle& isle, const Ledger& ledger) const {
    const Role& role = roles_[i];
    const double dry = (static_cast<double>(isle.spent) - won_at_[i]) /
                       (role.patience * size_ + (role.follows ? 0 : won_at_[i]));
    const double youth = role.debut * size_ / static_cast<double>(ledger.evaluations + 1);
    return role.share * (i == holder_ ? 5 : 1) / (1 + dry * dry) / (1 + youth * youth);
  }

  const Setting& setting_;
  double size_;
  std::vector<Role> roles_;
  std::vector<double> won_at_;  ///< What each had spent when it last beat all the others.
  std::vector<double> owed_;    ///< Fractions of an evaluation.
  std::size_t holder_;
  double standing_ = lost;
  double floor_ = 0;
  u64 progress_at_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_portfolio(const Setting& setting) {
  return std::make_unique<Portfolio>(setting);
}

}  // namespace skerry::detail
