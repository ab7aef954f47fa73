// The interior-point homotopy. At time t each strategy's probability x, times its shortfall from
// its player's level, is t^2 w, and payoffs count 1 - t. For almost all weights w, one smooth path
// leads from x = w at t = 1 to an equilibrium at t = 0, in degenerate games too. A strategy's
// unknown is its probability less its shortfall, which gives both and has no bounds to respect.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "finite/dense.hpp"
#include "finite/methods.hpp"

namespace skerry::finite {
namespace {

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// A point has each strategy's unknown, then each player's level, and then t.
class Path {
 public:
  Path(const Regrets& game, Effort& effort)
      : game_(game),
        effort_(effort),
        total_(game.strategies()),
        size_(total_ + game.players() + 1),
        probabilities_(total_),
        earnings_(total_),
        point_(size_, 1),
        heading_(size_) {
    for (int player = 0; player < game.players(); ++player) {
      const auto losses = game.of(player);
      const double mean =
          -std::reduce(losses.begin(), losses.end()) / static_cast<double>(losses.size());
      Vector weights(game.sizes()[player]);
      std::ranges::generate(weights, [&] { return 0.02 + std::pow(effort.uniform(), 3); });
      const double sum = std::reduce(weights.begin(), weights.end());
      for (const double weight : weights) {
        point_[strategies_.size()] = weight / sum - 1;
        strategies_.push_back({player, weight / sum, mean > 0 ? 1 / mean : 1});
      }
    }
    heading_.back() = -1;
    orientation_ = linearise(point_);
    heading_ = tangent();
  }

  [[nodiscard]] double time() const { return point_.back(); }
  [[nodiscard]] Mixed profile() const { return game_.split(probabilities_); }

  /// Without the probabilities that fall faster than t, which tells the supports at any scale.
  [[nodiscard]] Mixed lasting() const {
    Vector kept = probabilities_;
    for (std::size_t s = 0; s < total_; ++s) {
      const double sum = 2 * probabilities_[s] - point_[s];
      const double shortfall = sum - probabilities_[s];
      // The slope of log probability against log t.
      const double order = (time() * heading_[s] / heading_.back() + 2 * shortfall) / sum;
      kept[s] = order < 1 ? kept[s] : 0;
    }
    return game_.split(kept);
  }

  /// One step that bends by about `bend` radians. False if the path is lost.
  bool advance(double bend) {
    for (; length_ > 1e-7 * time() && !effort_.spent(); length_ /= 2) {
      length_ = std::min(length_, heading_.back() < 0 ? -0.6 * time() / heading_.back() : 1);
      if (const auto bent = try_step(bend)) {
        length_ *= std::clamp(bend / *bent, 0.5, 2.0);
        return true;
      }
    }
    return false;
  }

 private:
  struct Strategy {
    int player;
    double weight;
    double scale;  ///< Of its player's payoffs.
  };

  /// Fills the residuals and factors the Jacobian, whose last row is the heading.
  int linearise(const Vector& point) {
    const double t = point.back();
    Vector shortfalls(total_);
    for (std::size_t s = 0; s < total_; ++s) {
      const double product = t * t * strategies_[s].weight;
      const double greater =
          (std::sqrt(point[s] * point[s] + 4 * product) + std::abs(point[s])) / 2;
      probabilities_[s] = point[s] > 0 ? greater : product / greater;
      shortfalls[s] = point[s] > 0 ? product / greater : greater;
    }
    effort_.spend(game_.expect(probabilities_, earnings_, &slopes_) +
                  static_cast<double>(size_ * size_ * (size_ + 40) + 10000));
    matrix_.assign(size_ * size_, 0);
    residuals_.assign(size_, -1);
    residuals_.back() = 0;
    double* const by_time = &matrix_[(size_ - 1) * size_];
    for (std::size_t s = 0; s < total_; ++s) {
      const auto [player, weight, scale] = strategies_[s];
      const std::size_t level = total_ + player;
      const double sum = probabilities_[s] + shortfalls[s];
      const double share = probabilities_[s] / sum;
      const double drift = 2 * t * weight / sum;
      double* const column = &matrix_[s * size_];
      for (std::size_t i = 0; i < total_; ++i) {
        const double slope = (1 - t) * strategies_[i].scale * slopes_[s * total_ + i];
        column[i] = slope * share;
        by_time[i] += slope * drift;
      }
      column[s] = -shortfalls[s] / sum;
      column[level] = share;
      matrix_[level * size_ + s] = -1;
      by_time[s] += drift - scale * earnings_[s];
      by_time[level] += drift;
      residuals_[s] = (1 - t) * scale * earnings_[s] + shortfalls[s] - point[level];
      residuals_[level] += probabilities_[s];
    }
    for (std::size_t j = 0; j < size_; ++j) {
      matrix_[j * size_ + size_ - 1] = heading_[j];
    }
    return factors_.factor(matrix_, static_cast<int>(size_));
  }

  [[nodiscard]] Vector tangent() const {
    Vector tangent(size_);
    tangent.back() = 1;
    factors_.solve(tangent);
    const double length = std::sqrt(dot(tangent, tangent));
    for (double& entry : tangent) {
      entry /= length;
    }
    return tangent;
  }

  /// Predicts and corrects. Gives how much the path bent, unless the step was too long.
  std::optional<double> try_step(double bend) {
    constexpr int max_corrections = 5;
    Vector next = point_;
    for (std::size_t i = 0; i < size_; ++i) {
      next[i] += length_ * heading_[i];
    }
    double allowed = 1.5 * bend * length_;
    for (int correction = 0; correction < max_corrections; ++correction) {
      // The other orientation belongs to another branch, or to this one backwards.
      if (!(next.back() > 0 && next.back() < 1) || linearise(next) != orientation_) {
        break;
      }
      factors_.solve(residuals_);
      const double distance = std::sqrt(dot(residuals_, residuals_));
      if (!(distance < allowed)) {
        break;
      }
      std::ranges::transform(next, residuals_, next.begin(), std::minus{});
      if (distance < 0.1 * bend * std::min(length_, next.back())) {
        const Vector heading = tangent();
        const double bent = std::acos(std::min(dot(heading, heading_), 1.0));
        if (!(bent < 2.5 * bend)) {
          break;
        }
        point_ = next;
        heading_ = heading;
        return std::max(bent, bend * correction / 3 + 1e-9);
      }
      allowed = 0.6 * distance;
    }
    return std::nullopt;
  }

  const Regrets& game_;
  Effort& effort_;
  std::size_t total_;
  std::size_t size_;
  std::vector<Strategy> strategies_;
  Vector probabilities_;
  Vector earnings_;
  Vector slopes_;
  Vector matrix_;
  Vector residuals_;
  Factors factors_;
  Vector point_;
  Vector heading_;
  int orientation_ = 0;
  double length_ = 0.3;
};

}  // namespace

bool homotopy(const Regrets& game, int attempt, Effort& effort, const Judge& judge) {
  // The path counts payoffs in units of their mean, which penalties raise.
  double end = 1e-8;
  for (int player = 0; player < game.players(); ++player) {
    end = std::min(end, 1e-8 / std::sqrt(std::max(game.greatest_loss(player), 1.0)));
  }
  const auto offer = [&](const std::optional<Mixed>& profile) {
    Candidate candidate = profile ? Candidate{*profile, supports_of(*profile)} : Candidate{};
    return profile && judge(candidate);
  };
  const double bend = 0.35 / (1 + attempt % 4);
  const double max_steps = 300 * std::pow(1.5, attempt);
  Path path(game, effort);
  double next_try = 0.2;
  for (int steps = 1; steps < max_steps && path.time() > end && path.advance(bend); ++steps) {
    // Newton's method can often jump to the end, or to another equilibrium that the path passes.
    if (path.time() < next_try || steps % 16 == 0) {
      next_try = std::min(next_try, 0.6 * path.time());
      if (offer(settle(game, path.profile(), effort)) ||
          (path.time() < 1e-3 && offer(settle(game, path.lasting(), effort, Start::supported)))) {
        return true;
      }
    }
  }
  if (path.time() > 1e-3) {
    return false;
  }
  // Among near duplicates Newton's method fails, while the regret on the path is about t^2.
  Mixed profile = path.profile();
  for (std::vector<double>& own : profile) {
    const double sum = std::reduce(own.begin(), own.end());
    std::ranges::transform(own, own.begin(), [&](double share) { return share / sum; });
  }
  return offer(profile);
}

}  // namespace skerry::finite
