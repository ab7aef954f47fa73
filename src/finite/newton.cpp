// A profile x is an equilibrium if x + earnings projects back onto x. That map is smooth piece by
// piece, and Newton's method on it changes the supports as it goes.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "finite/dense.hpp"
#include "finite/methods.hpp"

namespace skerry::finite {
namespace {

/// What to take from each of `values` so that those that stay above zero sum to 1.
double water_level(std::vector<double> values) {
  std::ranges::sort(values, std::greater{});
  double sum = -1;
  double level = -std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < values.size() && values[i] > level; ++i) {
    sum += values[i];
    level = sum / static_cast<double>(i + 1);
  }
  return level;
}

class Newton {
 public:
  Newton(const Regrets& game, Effort& effort)
      : game_(game), effort_(effort), earnings_(game.strategies()) {}

  /// Strategies that are `barred` stay out of the supports.
  std::optional<std::vector<double>> from(std::vector<double> point,
                                          const std::vector<bool>& barred) {
    constexpr int max_steps = 60;
    std::vector<double> best;
    double least = std::numeric_limits<double>::infinity();
    for (int steps = 0, idle = 0; steps < max_steps && evaluate(point); ++steps) {
      const double residual = choose_supports(point, barred);
      idle = residual < 0.7 * least ? 0 : idle + 1;
      if (residual < least) {
        least = residual;
        best = point;
      }
      if (!(residual < 10) || least < 2e-16 || idle > (least < 1e-13 ? 0 : 2)) {
        break;
      }
      step(point);
    }
    return least < 1e-10 ? std::optional(best) : std::nullopt;
  }

  /// Some steps that keep the supports as they are.
  std::vector<double> on_supports(const Mixed& start) {
    constexpr int steps = 8;
    std::vector<double> point = joined(start);
    active_ = support_of(point);
    owners_.clear();
    for (int player = 0; player < game_.players(); ++player) {
      owners_.resize(owners_.size() + support_of(start[player]).size(), player);
    }
    levels_.assign(game_.players(), 0);
    for (int i = 0; i < steps && evaluate(point); ++i) {
      step(point);
    }
    return point;
  }

 private:
  /// Where penalties are in play, they set the scale.
  bool evaluate(const std::vector<double>& point) {
    const bool more = effort_.spend(game_.expect(point, earnings_, &slopes_));
    for (int player = 0; player < game_.players(); ++player) {
      const auto own = std::span(earnings_).subspan(game_.first(player), game_.sizes()[player]);
      const double scale = -std::ranges::max(own);
      for (int s = game_.first(player); scale > 1 && s < game_.first(player + 1); ++s) {
        earnings_[s] /= scale;
        for (std::size_t at = s; at < slopes_.size(); at += point.size()) {
          slopes_[at] /= scale;
        }
      }
    }
    return more && std::isfinite(std::reduce(earnings_.begin(), earnings_.end()));
  }

  /// Gives how far the point is from its projection.
  double choose_supports(const std::vector<double>& point, const std::vector<bool>& barred) {
    double residual = 0;
    active_.clear();
    owners_.clear();
    levels_.clear();
    for (int player = 0; player < game_.players(); ++player) {
      std::vector<double> raised;
      for (int s = game_.first(player); s < game_.first(player + 1); ++s) {
        raised.push_back(point[s] + earnings_[s]);
      }
      const double level = levels_.emplace_back(water_level(raised));
      for (int s = game_.first(player); s < game_.first(player + 1); ++s) {
        const double projected = std::max(point[s] + earnings_[s] - level, 0.0);
        const double gap = std::abs(projected - point[s]);
        residual = gap <= residual ? residual : gap;
        if (projected > 0 && !barred[s]) {
          active_.push_back(s);
          owners_.push_back(player);
        }
      }
    }
    return residual;
  }

  /// Makes each support earn alike, and moves everything else to zero.
  void step(std::vector<double>& point) {
    const std::size_t total = point.size();
    const std::size_t k = active_.size();
    const std::size_t size = k + game_.players();
    std::vector<double> dropped(total);
    std::swap(dropped, point);
    std::vector<double> matrix(size * size);
    std::vector<double> right(size, 1);
    for (std::size_t j = 0; j < k; ++j) {
      std::swap(point[active_[j]], dropped[active_[j]]);
      right[j] = levels_[owners_[j]] - earnings_[active_[j]];
      right[k + owners_[j]] -= point[active_[j]];
      for (std::size_t i = 0; i < k; ++i) {
        matrix[j * size + i] = slopes_[active_[j] * total + active_[i]];
      }
      matrix[j * size + k + owners_[j]] = 1;
      matrix[(k + owners_[j]) * size + j] = -1;
    }
    for (std::size_t s = 0; s < total; ++s) {
      for (std::size_t i = 0; dropped[s] != 0 && i < k; ++i) {
        right[i] += slopes_[s * total + active_[i]] * dropped[s];
      }
    }
    // A strategy that brings on a penalty moves by little.
    std::vector<double> units(size, 1);
    for (std::size_t j = 0; j < k; ++j) {
      const auto column = std::span(matrix).subspan(j * size, size);
      const auto [least, most] = std::ranges::minmax(column);
      if (std::max(-least, most) > 1e3) {
        units[j] = 1 / std::max(-least, most);
        std::ranges::transform(column, column.begin(), [&](double x) { return x * units[j]; });
      }
    }
    fit(matrix, right);
    effort_.spend(static_cast<double>(size * size * size + total * total + 10000));
    for (std::size_t j = 0; j < k; ++j) {
      point[active_[j]] += right[j] * units[j];
    }
  }

  const Regrets& game_;
  Effort& effort_;
  std::vector<double> earnings_;
  std::vector<double> slopes_;
  std::vector<int> active_;
  std::vector<int> owners_;
  std::vector<double> levels_;
};

}  // namespace

std::optional<Mixed> settle(const Regrets& game, const Mixed& start, Effort& effort, Start kind) {
  if (game.strategies() > max_smooth_strategies) {
    return std::nullopt;
  }
  Newton newton(game, effort);
  std::vector<bool> barred(game.strategies());
  auto point = newton.from(kind == Start::near ? joined(start) : newton.on_supports(start), barred);
  if (!point) {
    return std::nullopt;
  }
  // In a degenerate game, a probability that should be zero only creeps towards it.
  std::vector<double> cleaned = *point;
  for (std::size_t s = 0; s < cleaned.size(); ++s) {
    barred[s] = cleaned[s] < 1e-6;
    cleaned[s] = barred[s] ? 0 : cleaned[s];
  }
  if (cleaned != *point) {
    const auto again = newton.from(cleaned, barred);
    point = again && game.regret(game.split(*again)) < 1e-14 ? again : point;
  }
  Mixed profile = game.split(*point);
  for (std::vector<double>& own : profile) {
    std::ranges::replace_if(own, [](double probability) { return probability < 0; }, 0);
    const double sum = std::accumulate(own.begin(), own.end(), 0.0);
    for (double& probability : own) {
      probability /= sum;
    }
  }
  return profile;
}

}  // namespace skerry::finite
