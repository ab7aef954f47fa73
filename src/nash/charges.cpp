// The method of multipliers (Hestenes, 1969), for a game. Every player pays the same smooth charge
// for a shared limit, so the equilibrium that it ends at is the variational one.
#include <algorithm>
#include <cmath>

#include "nash/limits.hpp"
#include "nash/methods.hpp"
#include "nash/prices.hpp"

namespace skerry::games {
namespace {

class Charged final : public detail::Payoffs {
 public:
  Charged(const Match& match, const Vector& prices, const Vector& stiffness)
      : match_(match), base_(match.objective), prices_(prices), stiffness_(stiffness) {
    for (int player = 0, next = match.rules.shared; player < match.players; ++player) {
      first_own_.push_back(next);
      next += static_cast<int>(match.rules.limits_of(player).size()) - match.rules.shared;
    }
  }

  void score(const detail::Batch<double>& batch) const override {
    const int player = batch.scene.island.kingdom;
    const auto limits = match_.rules.limits_of(player);
    const int shared = match_.rules.shared;
    const detail::Array<double> amounts(limits.size() * batch.stride, 0);
    base_.score(batch);
    base_.amounts({batch.scene, batch.genes, batch.stride, batch.count, amounts.data()});
    const double* amount = amounts.data();
    for (int j = 0; j < std::ssize(limits); ++j, amount += batch.stride) {
      const int at = j < shared ? j : first_own_[player] + j - shared;
      const double least = limits[j].equality ? lost : -prices_[at] / stiffness_[at];
      for (int i = 0; i < batch.count; ++i) {
        const double charged = std::max(amount[i], least);
        batch.fitness[i] -= charged * (prices_[at] + stiffness_[at] / 2 * charged);
      }
    }
  }

  [[nodiscard]] std::size_t context_size() const override { return base_.context_size(); }
  void prepare(int kingdom, const double* profile, double* context) const override {
    base_.prepare(kingdom, profile, context);
  }
  void prepare_all(const double* profile, double* context, detail::Run& run) const override {
    base_.prepare_all(profile, context, run);
  }
  [[nodiscard]] double nanoseconds() const override { return base_.nanoseconds(); }

 private:
  const Match& match_;
  const detail::Payoffs& base_;
  const Vector& prices_;
  const Vector& stiffness_;
  std::vector<int> first_own_;
};

}  // namespace

std::optional<Vector> adjust_prices(Match& match, const Vector& start,
                                    std::span<const Vector> hints) {
  const int max_rounds = match.frugal ? 8 : 60;
  Board board(match);
  board.set(start);
  Vector profile = start;
  Vector stiffness = price_scales(board);
  Vector prices = 0 * stiffness;
  const Vector sizes = sizes_of(match, start).max(1e-3 * match.range);
  for (Eigen::Index j = 0; const Tangent& tangent : board.tangents()) {
    const double reach = tangent.reach(sizes);
    stiffness[j++] /= reach > 0 ? reach : 1;
  }

  const detail::Rulebook rules{
      .box = match.box, .noisy = match.rules.noisy, .costly = match.rules.costly};
  Match unbound(match, rules, std::make_shared<Charged>(match, prices, stiffness));
  const Responder locally = [&](const Board& at) { return respond_locally(at, hints); };
  Vector before = Vector::Constant(stiffness.size(), -lost);
  double worst = -lost;
  for (int round = 0; round < max_rounds && worst > 1e-8; ++round) {
    profile = accelerate_responses(unbound, profile, locally, match.frugal ? 8 : 100);
    board.set(profile);
    const Vector size = sizes_of(match, profile);
    worst = 0;
    for (Eigen::Index j = 0; const Tangent& tangent : board.tangents()) {
      const double off =
          tangent.equality ? tangent.amount : std::max(tangent.amount, -prices[j] / stiffness[j]);
      const double share = off == 0 ? 0 : std::abs(off) / tangent.reach(size);
      prices[j] = tangent.equality ? prices[j] + stiffness[j] * off
                                   : std::max(0.0, prices[j] + stiffness[j] * tangent.amount);
      // Below this, what is left is the error of the responses, which stiffness would only magnify.
      stiffness[j] *= share > 1e-6 && std::abs(off) > before[j] / 3 ? 2 : 1;
      before[j++] = std::abs(off);
      worst = std::max(worst, share);
    }
  }
  return worst < 1e-5 && prices.isFinite().all() ? std::optional(profile) : std::nullopt;
}

}  // namespace skerry::games
