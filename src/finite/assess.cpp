#include "finite/assess.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace skerry::finite {
namespace {

Rational quotient(const Integer& numerator, const Integer& denominator) {
  Rational value(numerator, denominator);
  value.canonicalize();
  return value;
}

/// What each of a player's strategies earns against the others.
class Outlook {
 public:
  Outlook(const Payoffs& payoffs, const Profile& profile, const Supports& supports,
          std::size_t player)
      : payoffs_(payoffs), own_(profile[player]), support_(supports[player]) {
    const auto strides = strides_of(payoffs.table().sizes);
    first_ = player * strides.back();
    stride_ = strides[player];
    lines_ = lines_within(strides, supports, player);
    for (std::size_t other = 0; other < profile.size(); ++other) {
      if (other != player && supports[other].size() > 1) {
        weigh(profile[other], supports[other]);
      }
    }
    Fractions row;
    Integer sum;
    for (std::size_t s = 0; s < own_.numerators.size(); ++s) {
      gather(payoffs, first_ + s * stride_, lines_, row);
      sum = 0;
      for (std::size_t i = 0; i < lines_.size(); ++i) {
        mpz_addmul(sum.get_mpz_t(), row.numerators[i].get_mpz_t(),
                   chances_.numerators[i].get_mpz_t());
      }
      earnings_.push_back(quotient(sum, row.denominator));
    }
    best_ = static_cast<int>(std::ranges::max_element(earnings_) - earnings_.begin());
    const auto short_of_best = [&](int s) { return earnings_[s] != earnings_[best_]; };
    for (const int s : support_) {
      if (short_of_best(s)) {
        gain_ += (earnings_[best_] - earnings_[s]) * own_.numerators[s];
      }
    }
    gain_ /= own_.denominator * chances_.denominator;
  }

  [[nodiscard]] int best() const { return best_; }
  [[nodiscard]] const Rational& gain() const { return gain_; }
  [[nodiscard]] Rational payoff() const { return earnings_[best_] / chances_.denominator - gain_; }
  [[nodiscard]] bool strict() const {
    return gain_ == 0 && std::ranges::count(earnings_, earnings_[best_]) == 1;
  }

  [[nodiscard]] bool content(double tolerance) const {
    if (gain_ == 0) {
      return true;
    }
    std::vector<std::vector<double>> losses(earnings_.size());
    const auto loss = [&](int s) -> const std::vector<double>& {
      return losses[s].empty() ? losses[s] = weighed_losses(s) : losses[s];
    };
    for (const int s : support_) {
      for (int better = 0; better < std::ssize(earnings_); ++better) {
        if (earnings_[better] > earnings_[s]) {
          const std::vector<double>& here = loss(s);
          const std::vector<double>& there = loss(better);
          double stake = 0;
          for (std::size_t i = 0; i < lines_.size(); ++i) {
            stake += std::abs(here[i] - there[i]);
          }
          if (earnings_[better] - earnings_[s] >
              Rational(tolerance * stake) * chances_.denominator) {
            return false;
          }
        }
      }
    }
    return true;
  }

  /// Whether the gain is lost in the rounding both of a typical difference between the player's
  /// strategies, and of its payoff. The one is blind to offsets, and the other to penalties.
  [[nodiscard]] bool within_rounding() const {
    constexpr double rounding = 1e-14;
    constexpr std::size_t samples = 63;
    const std::size_t size = earnings_.size();
    const std::size_t profiles = payoffs_.table().payoffs.size() / payoffs_.table().sizes.size();
    std::vector<double> differences;
    Fractions pair;
    for (std::size_t i = 0; i < samples; ++i) {
      const std::size_t profile = scattered(i, profiles);
      const std::size_t s = profile / stride_ % size;
      gather(payoffs_, first_ + profile - s * stride_,
             std::array{s * stride_, (s + 1) % size * stride_}, pair);
      differences.push_back(
          nearest(abs(pair.numerators[0] - pair.numerators[1]), pair.denominator));
    }
    std::ranges::sort(differences);
    return gain_ <=
           rounding * std::min(differences[samples * 3 / 4], 1 + std::abs(nearest(payoff())));
  }

 private:
  /// In the order of `lines_within`.
  void weigh(const Fractions& rival, const std::vector<int>& support) {
    std::vector<Integer> more;
    more.reserve(chances_.numerators.size() * support.size());
    for (const int s : support) {
      for (const Integer& chance : chances_.numerators) {
        more.emplace_back(chance * rival.numerators[s]);
      }
    }
    chances_ = {std::move(more), chances_.denominator * rival.denominator};
  }

  /// What `s` loses beside the best strategy against each profile of the rivals, times its chance.
  [[nodiscard]] std::vector<double> weighed_losses(int s) const {
    Fractions own;
    Fractions best;
    gather(payoffs_, first_ + s * stride_, lines_, own);
    gather(payoffs_, first_ + best_ * stride_, lines_, best);
    const Integer denominator = own.denominator * best.denominator * chances_.denominator;
    std::vector<double> losses;
    losses.reserve(lines_.size());
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      losses.push_back(
          nearest((best.numerators[i] * own.denominator - own.numerators[i] * best.denominator) *
                      chances_.numerators[i],
                  denominator));
    }
    return losses;
  }

  const Payoffs& payoffs_;
  const Fractions& own_;
  const std::vector<int>& support_;
  std::size_t first_ = 0;
  std::size_t stride_ = 0;
  std::vector<std::size_t> lines_;
  Fractions chances_{{1}, 1};       ///< Of each of those.
  std::vector<Rational> earnings_;  ///< Times the chances' denominator.
  int best_ = 0;
  Rational gain_;
};

}  // namespace

FiniteAssessment assess(const Payoffs& payoffs, const Profile& profile, double tolerance) {
  const Supports supports = supports_of(profile);
  FiniteAssessment result;
  result.equilibrium = true;
  result.stable = true;
  // Only these may have no exact form, so that floating point has the last word on them.
  const bool inexact = tolerance > 0 && movers_of(payoffs.table().sizes).size() > 2 &&
                       !movers_of(sizes_of(supports)).empty();
  Rational regret;
  for (std::size_t player = 0; player < profile.size(); ++player) {
    const Outlook outlook(payoffs, profile, supports, player);
    const Rational payoff = outlook.payoff();
    result.payoffs.push_back(nearest(payoff));
    result.payoff_fractions.push_back(payoff.get_str());
    result.deviations.push_back(outlook.best());
    result.gains.push_back(nearest(outlook.gain()));
    result.equilibrium = result.equilibrium &&
                         (outlook.content(tolerance) || (inexact && outlook.within_rounding()));
    result.stable = result.stable && outlook.strict();
    regret = std::max(regret, outlook.gain());

    const auto& [numerators, denominator] = profile[player];
    auto& rounded = result.profile.emplace_back(numerators.size());
    auto& fractions = result.fractions.emplace_back(numerators.size(), "0");
    for (const int s : supports[player]) {
      rounded[s] = nearest(numerators[s], denominator);
      fractions[s] = quotient(numerators[s], denominator).get_str();
    }
  }
  result.regret = nearest(regret);
  result.bound = regret > result.regret ? std::nextafter(result.regret, HUGE_VAL) : result.regret;
  return result;
}

std::optional<Profile> pruned(const Profile& profile, double least) {
  Profile kept;
  bool changed = false;
  for (const auto& [numerators, denominator] : profile) {
    std::vector<Integer> weights = numerators;
    const Integer& greatest = *std::ranges::max_element(numerators);
    for (Integer& weight : weights) {
      if (weight != 0 && weight != greatest && nearest(weight, denominator) < least) {
        weight = 0;
        changed = true;
      }
    }
    kept.push_back(in_proportion(std::move(weights)));
  }
  return changed ? std::optional(kept) : std::nullopt;
}

}  // namespace skerry::finite
