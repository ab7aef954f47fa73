// Games whose payoffs and constraints are the user's own code.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "engine/require.hpp"
#include "skerry/detail/run.hpp"
#include "skerry/game.hpp"

namespace skerry {
namespace {

using detail::Batch;

class LambdaPayoffs final : public detail::Payoffs {
 public:
  LambdaPayoffs(std::shared_ptr<const detail::Objective> lambdas, const detail::Rulebook& rules)
      : lambdas_(std::move(lambdas)),
        offsets_(rules.box.offsets),
        constraints_(rules.box.kingdoms()),
        noisy_(rules.noisy),
        portable_(rules.plain() && !rules.noisy) {}

  void add(int player, int place, std::shared_ptr<const Constraint> constraint) {
    constraints_[player].insert(constraints_[player].begin() + place, std::move(constraint));
    portable_ = false;
  }

  void score(const Batch<double>& batch) const override {
    if (!noisy_) {
      lambdas_->score(batch);
      return;
    }
    // One by one, each is the first of its batch, and so all get the same stream.
    for (int i = 0; i < batch.count; ++i) {
      double sum = 0;
      for (int sample = 0; sample < draw_.count; ++sample) {
        double payoff = 0;
        const kernel::Moment moment{draw_.key, 0, static_cast<kernel::u64>(sample)};
        lambdas_->score({batch.scene, batch.genes + i, batch.stride, 1, &payoff, moment});
        sum += payoff;
      }
      batch.fitness[i] = sum / draw_.count;
    }
    *calls_ += static_cast<std::uint64_t>(batch.count) * draw_.count;
  }

  void amounts(const Batch<double>& batch) const override {
    const int player = batch.scene.island.kingdom;
    const View<double> all(batch.scene.profile, offsets_.back());
    const int first = offsets_[player];
    double* row = batch.fitness;
    for (const auto& constraint : constraints_[player]) {
      for (int i = 0; i < batch.count; ++i) {
        row[i] = constraint->amount(
            {all, {batch.genes + i, batch.stride, first, offsets_[player + 1] - first}, player});
      }
      row += batch.stride;
    }
  }

  [[nodiscard]] std::shared_ptr<const Payoffs> for_run(detail::Run& /*run*/,
                                                       const detail::Draw& draw) const override {
    if (!noisy_) {
      return nullptr;
    }
    const auto copy = std::make_shared<LambdaPayoffs>(*this);
    copy->draw_ = draw;
    copy->calls_ = drawn_ ? calls_ : std::make_shared<std::atomic<std::uint64_t>>();
    copy->drawn_ = true;
    return copy;
  }

  [[nodiscard]] std::optional<std::uint64_t> calls() const override {
    return drawn_ ? std::optional(calls_->load()) : std::nullopt;
  }
  [[nodiscard]] double nanoseconds() const override { return unknown_nanoseconds * draw_.count; }
  [[nodiscard]] std::optional<detail::GpuCode> gpu_code() const override {
    return portable_ ? lambdas_->gpu_code() : std::nullopt;
  }

 private:
  std::shared_ptr<const detail::Objective> lambdas_;
  std::vector<int> offsets_;
  std::vector<std::vector<std::shared_ptr<const Constraint>>> constraints_;
  bool noisy_;
  bool portable_;  ///< Whether the lambdas are all that the GPU's islands would need.
  detail::Draw draw_;
  bool drawn_ = false;
  std::shared_ptr<std::atomic<std::uint64_t>> calls_ =
      std::make_shared<std::atomic<std::uint64_t>>();
};

}  // namespace

void Game::adopt(std::shared_ptr<const detail::Objective> lambdas) {
  rules_.payoffs = std::make_shared<LambdaPayoffs>(std::move(lambdas), rules_);
}

void Game::constrain(int player, Constraint constraint, int count) {
  detail::require_within("the player's number", player, 0, players() - 1);
  detail::require_within("the number of players", count, 1, players() - player);
  add_constraint(player, count, false, std::move(constraint));
}

void Game::share(Constraint constraint) {
  add_constraint(0, players(), true, std::move(constraint));
}

void Game::add_constraint(int first, int count, bool shared, Constraint constraint) {
  const auto* lambdas = dynamic_cast<const LambdaPayoffs*>(rules_.payoffs.get());
  if (lambdas == nullptr || !constraint.amount) {
    throw Error(lambdas == nullptr ? "a game file's constraints are written in the file"
                                   : "the constraint has no function");
  }
  // Copies of the game share its payoffs, and must not gain the constraint.
  const auto payoffs = std::make_shared<LambdaPayoffs>(*lambdas);
  const detail::Limit limit{constraint.equality, static_cast<int>(constraints_.size())};
  const auto kept = std::make_shared<const Constraint>(std::move(constraint));
  rules_.limits.resize(players());
  for (int player = first; player < first + count; ++player) {
    std::vector<detail::Limit>& limits = rules_.limits[player];
    const int place = shared ? rules_.shared : static_cast<int>(limits.size());
    limits.insert(limits.begin() + place, limit);
    payoffs->add(player, place, kept);
  }
  rules_.shared += shared ? 1 : 0;
  rules_.payoffs = payoffs;
  constraints_.push_back(fmt::format("constraint {}", limit.source));
}

}  // namespace skerry
