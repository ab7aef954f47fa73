// The upper end is that of Mak, Morton and Wood (1999): the best deviation on a batch of samples
// fits that batch's luck, so on average it gains no less than the true best does. The lower end is
// what one fixed deviation gains on the same batches. Within a batch, every strategy meets the same
// random numbers.
#include "nash/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nash/standoff.hpp"

namespace skerry::games {
namespace {

constexpr int batches = 16;

/// The value that Student's t passes with this chance, by Wallace's approximation.
double critical_value(double chance) {
  double low = 0;
  double z = 40;
  for (int halvings = 0; halvings < 50; ++halvings) {
    const double middle = (low + z) / 2;
    (std::erfc(middle / std::numbers::sqrt2) / 2 > chance ? low : z) = middle;
  }
  constexpr double freedom = batches - 1;
  const double stretched = z * (8 * freedom + 3) / (8 * freedom + 1);
  return std::sqrt(freedom * std::expm1(stretched * stretched / freedom));
}

/// Of each row's mean.
Vector standard_errors(const Eigen::ArrayXXd& values) {
  const Vector mean = values.rowwise().mean();
  return ((values.colwise() - mean).square().rowwise().sum() / (batches * (batches - 1))).sqrt();
}

}  // namespace

Examined check_on_fresh_samples(Match& match, const Examined& candidate, int samples) {
  const std::uint64_t before = match.spent();
  const Mixtures mixtures =
      candidate.mixtures.empty() ? as_mixtures(match, candidate.profile) : candidate.mixtures;
  const auto draw = [&](int count) {
    return match.objective.for_run(match.run, {match.fresh_key(), count});
  };
  Match pooled(match, match.rules, draw(samples));
  Standoff scout(pooled, mixtures);
  Examined examined = scout.examine(Effort::thorough);
  Responses& responses = examined.responses;
  examined.mixtures = candidate.mixtures;
  examined.priced_alike = candidate.priced_alike;
  if (!responses.gains.isFinite().all()) {
    return examined;
  }

  Eigen::ArrayXXd payoffs(match.players, batches);
  Eigen::ArrayXXd fixed = payoffs;
  Eigen::ArrayXXd fitted = payoffs;
  for (int b = 0; b < batches; ++b) {
    match.checkpoint();
    match.report("checking");
    Match batch(match, match.rules, draw(std::max(1, samples / 4)));
    Standoff standoff(batch, mixtures);
    const Responses own = standoff.examine(std::nullopt).responses;
    payoffs.col(b) = own.payoffs;
    fixed.col(b) =
        (responses.gains > 0).select(standoff.board().payoffs(responses.moves) - own.payoffs, 0);
    fitted.col(b) = own.gains.max(fixed.col(b));
  }
  match.checkpoint();

  constexpr double tail = 0.025;
  const Vector gain = fixed.rowwise().mean();
  const Vector least = gain - critical_value(tail / match.players) * standard_errors(fixed);
  const Vector most = fitted.rowwise().mean() + critical_value(tail) * standard_errors(fitted);
  const Vector luck = fitted.rowwise().mean() - gain;
  const bool defined = payoffs.isFinite().all() && fixed.isFinite().all();
  responses.payoffs = payoffs.rowwise().mean();
  responses.gains = defined ? Vector(gain.max(0)) : Vector::Constant(match.players, -lost);
  examined.interval =
      defined ? Bounds{std::max(0.0, least.maxCoeff()), most.maxCoeff()} : Bounds{0, -lost};
  // An interval as wide as the payoff itself says nothing.
  const Vector stakes = scout.stakes();
  examined.equilibrium = defined && (least <= luck + match.options.tolerance * stakes).all() &&
                         (most <= responses.payoffs.abs().max(stakes) / 2).all();
  examined.evaluations = match.spent() - before;
  return examined;
}

}  // namespace skerry::games
