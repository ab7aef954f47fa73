#include "nash/seat.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace skerry::games {

void Seat::sit(int player, const double* profile, const double* context, bool strict) {
  scene_ = {{player, 0}, profile, context};
  limits_ = match.rules.limits_of(player);
  if (const int rows = width() + 1 + static_cast<int>(limits_.size()); rows_held_ < rows) {
    rows_held_ = rows;
    rows_ = {static_cast<std::size_t>(rows) * capacity, 0};
  }
  if (match.rules.limits.empty()) {
    return;
  }
  granted_.setZero(std::ssize(limits_));
  if (match.rules.shared > 0 && !strict) {
    fill(Eigen::Map<const Vector>(profile + place(0), width()), 1);
    measure(1);
    for (int j = 0; j < match.rules.shared; ++j) {
      const double amount = *amount_row(j);
      granted_[j] = std::fmax(0, limits_[j].equality ? std::abs(amount) : amount);
    }
  }
  allowed_ = granted_;
}

void Seat::fill(const ConstView& strategy, int count) const {
  for (int k = 0; k < width(); ++k) {
    // Whole vectors, as stale values in spare lanes could send the maths library down a slow path.
    std::fill_n(row(k), kernel::round_up(count, 8), strategy[k]);
  }
}

detail::Batch<double> Seat::batch(int count) const {
  for (int k = 0; !match.rules.domains.empty() && k < width(); ++k) {
    if (discrete(k)) {
      std::transform(row(k), row(k) + count, row(k),
                     [&](double value) { return match.snap(place(k), value); });
      // A formula may use any lane's value as a subscript.
      std::fill(row(k) + count, row(k) + capacity, *row(k));
    }
  }
  for (int k = 0; !match.objective.has_slopes() && k < width();
       ++k) {  // Nor may a black box see NaN.
    std::replace_if(row(k), row(k) + count, [](double x) { return std::isnan(x); }, lower()[k]);
  }
  return {scene_, rows_.data(), capacity, count, row(width())};
}

std::span<double> Seat::raw_score(int count) {
  match.objective.score(batch(count));
  evaluations_ += count;
  const auto scored = std::span(row(width()), count);
  std::ranges::replace_if(scored, [](double payoff) { return !std::isfinite(payoff); }, lost);
  return scored;
}

void Seat::measure(int count) const {
  if (!limits_.empty()) {
    detail::Batch<double> amounts = batch(count);
    amounts.fitness += capacity;
    match.objective.amounts(amounts);
  }
}

std::span<const double> Seat::score(int count) {
  const std::span<double> scored = raw_score(count);
  measure(count);
  for (int j = 0; j < std::ssize(limits_); ++j) {
    const double* amounts = amount_row(j);
    const double least = limits_[j].equality ? -allowed_[j] : lost;
    for (int i = 0; i < count; ++i) {
      scored[i] = amounts[i] <= allowed_[j] && amounts[i] >= least ? scored[i] : lost;
    }
  }
  return scored;
}

double Seat::raw_payoff(const ConstView& strategy) {
  fill(strategy, 1);
  return raw_score(1).front();
}

double Seat::payoff(const ConstView& strategy) {
  fill(strategy, 1);
  const double strictly = score(1).front();
  return strictly == lost && !limits_.empty() && forgive(strategy) ? raw_payoff(strategy)
                                                                   : strictly;
}

bool Seat::forgive(const ConstView& strategy) {
  constexpr double rounding = 16 * std::numeric_limits<double>::epsilon();
  Vector allowed = allowed_;
  for (int j = 0; const Tangent& tangent : tangents(strategy)) {
    if (!(tangent.excess() <= granted_[j] + rounding * tangent.reach(strategy))) {
      return false;
    }
    allowed[j] = std::max(allowed[j], tangent.excess());
    ++j;
  }
  allowed_ = allowed;
  return true;
}

/// The slope of a parabola through three points, which shift inwards at a bound.
template <class Evaluate, class Store>
void Seat::differentiate(const ConstView& strategy, int results, Evaluate evaluate, Store store) {
  constexpr int points = 3;
  constexpr int at_once = capacity / points;
  // A mean of samples is often rough, and only a wide step sees its trend.
  Vector step =
      (match.rules.noisy ? 1e-2 : 6e-6) * (strategy.abs() + 1e-2 * range()).min(upper() - lower());
  flatten_discrete(step);
  const Vector middle = strategy.max(lower() + step).min(upper() - step);
  for (int first = 0; first < width(); first += at_once) {
    const int count = std::min(at_once, width() - first);
    fill(strategy, points * count);
    for (int k = first, i = 0; k < first + count; ++k) {
      for (const double side : {-1, 0, 1}) {
        row(k)[i++] = std::clamp(middle[k] + side * step[k], lower()[k], upper()[k]);
      }
    }
    const double* const rows = evaluate(points * count);
    for (int result = 0; result < results; ++result) {
      const double* u = rows + std::ptrdiff_t{result} * capacity;
      for (int k = first; k < first + count; ++k, u += points) {
        const double off = (strategy[k] - middle[k]) / step[k];
        store(result, k,
              step[k] > 0 ? ((u[2] - u[0]) / 2 + off * (u[2] - 2 * u[1] + u[0])) / step[k] : 0);
      }
    }
  }
}

void Seat::flatten_discrete(Eigen::Ref<Vector> slopes) const {
  for (int k = 0; !match.rules.domains.empty() && k < width(); ++k) {
    slopes[k] = discrete(k) ? 0 : slopes[k];
  }
}

void Seat::slopes(const ConstView& strategy, Eigen::Ref<Vector> out) {
  if (match.objective.has_slopes()) {
    match.objective.slopes(scene_, strategy.data(), out.data());
    flatten_discrete(out);
    ++evaluations_;
    return;
  }
  differentiate(
      strategy, 1, [&](int count) { return raw_score(count).data(); },
      [&](int /*result*/, int k, double slope) { out[k] = slope; });
}

std::vector<Tangent> Seat::tangents(const ConstView& strategy) {
  constexpr double steepest = 1e150;
  const auto count = static_cast<int>(limits_.size());
  fill(strategy, 1);
  measure(1);
  std::vector<Tangent> all;
  all.reserve(count);
  for (int j = 0; j < count; ++j) {
    all.push_back({0, Vector(width()), *amount_row(j), limits_[j].equality});
    if (match.objective.has_slopes()) {
      match.objective.amount_slopes(j, scene_, strategy.data(), all[j].slopes.data());
    }
  }
  if (count > 0 && !match.objective.has_slopes()) {
    const auto evaluate = [&](int candidates) {
      measure(candidates);
      return amount_row(0);
    };
    differentiate(strategy, count, evaluate,
                  [&](int limit, int k, double slope) { all[limit].slopes[k] = slope; });
  }
  for (Tangent& tangent : all) {
    flatten_discrete(tangent.slopes);
    tangent.slopes = tangent.slopes.isNaN().select(0, tangent.slopes.min(steepest).max(-steepest));
  }
  evaluations_ += count;
  return all;
}

}  // namespace skerry::games
