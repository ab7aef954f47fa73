// The matrix adaptation evolution strategy of Beyer and Sendhoff (2017). It needs only the order of
// payoffs, so a penalty's size and shape do not matter, and it needs no matrix decomposition.
#include "nash/ridge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "nash/descend.hpp"

namespace skerry::games {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr int offspring = 48;
constexpr int parents = offspring / 2;
/// A generation costs the square of the width, and the number of them grows nearly as fast.
constexpr int max_width = 64;

Vector scales_of(const Seat& seat, const Vector& strategy) {
  const Vector size = strategy.abs() + 0.1 * strategy.abs().maxCoeff();
  return (size > 0).select(size, 1).min(seat.upper() - seat.lower());
}

/// Bounds are mirrors, which leaves a straight ridge straight.
double reflect(double x, double lower, double upper) {
  x = x < lower ? 2 * lower - x : x;
  return std::max(x > upper ? 2 * upper - x : x, lower);
}

class Strategy {
 public:
  Strategy(Seat& seat, const Vector& start, double drop)
      : seat_(seat),
        drop_(drop),
        width_(seat.width()),
        mean_(start),
        scales_(scales_of(seat, start)),
        shape_((0.1 * scales_).matrix().asDiagonal()),
        path_(Eigen::VectorXd::Zero(width_)),
        weights_((parents + 0.5) / Vector::LinSpaced(parents, 1, parents)) {
    weights_ = weights_.log() / weights_.log().sum();
  }

  /// One generation. Returns whether there is anything left to learn.
  bool step(Reply& best) {
    // A sum of four bytes is normal enough, and much quicker.
    const Eigen::MatrixXd draws = Eigen::MatrixXd::NullaryExpr(width_, offspring, [&] {
      const std::uint32_t bits = random_();
      return (((bits & 0xff) + (bits >> 8 & 0xff) + (bits >> 16 & 0xff) + (bits >> 24)) - 510.0) /
             147.8;
    });
    const Eigen::MatrixXd steps = shape_ * draws;
    for (int k = 0; k < width_; ++k) {
      for (int i = 0; i < offspring; ++i) {
        seat_.row(k)[i] = reflect(mean_[k] + steps(k, i), seat_.lower()[k], seat_.upper()[k]);
      }
    }
    const auto payoffs = take_best(seat_, offspring, best);
    std::array<int, offspring> order{};
    std::iota(order.begin(), order.end(), 0);
    // Beyond a cliff the payoff may still rise, away from the edge. Those who fell rank last, in no
    // order, so that they pull the mean nowhere.
    const auto rank = [&](int i) {
      return payoffs[i] < best.payoff - drop_ / 2 ? lost : payoffs[i];
    };
    std::ranges::sort(order, {}, [&](int i) { return std::pair(-rank(i), i); });
    const auto chosen = std::span(order).first<parents>();
    adapt(draws(Eigen::all, chosen), steps(Eigen::all, chosen));

    const double top = payoffs[order.front()];
    const bool level = top - payoffs[order[parents]] <= 2 * epsilon * std::abs(top);
    const Vector spread = shape_.cwiseAbs().rowwise().maxCoeff();
    return !level && (spread > 4 * epsilon * scales_).any() &&
           (spread <= 1e3 * seat_.range()).all();
  }

 private:
  void adapt(const Eigen::MatrixXd& draws, const Eigen::MatrixXd& steps) {
    const double n = width_;
    const double mass = 1 / weights_.square().sum();
    const double path_rate = (mass + 2) / (mass + n + 5);
    const double one_rate = 2 / ((n + 1.3) * (n + 1.3) + mass);
    const double all_rate =
        std::min(1 - one_rate, 2 * (mass - 2 + 1 / mass) / ((n + 2) * (n + 2) + mass));
    mean_ += (steps * weights_.matrix()).array();
    path_ = (1 - path_rate) * path_ +
            std::sqrt(mass * path_rate * (2 - path_rate)) * (draws * weights_.matrix());
    const Eigen::MatrixXd weighted = steps * weights_.matrix().asDiagonal();
    const Eigen::VectorXd along_path = shape_ * path_;
    shape_ = (1 - one_rate / 2 - all_rate / 2) * shape_ +
             one_rate / 2 * along_path * path_.transpose() +
             all_rate / 2 * weighted * draws.transpose();
    shape_ *= std::exp(std::min(0.5, path_rate / 4 * (path_.squaredNorm() / n - 1)));
  }

  Seat& seat_;
  double drop_;
  int width_;
  Vector mean_;
  Vector scales_;
  Eigen::MatrixXd shape_;  ///< Turns normal draws into steps.
  Eigen::VectorXd path_;
  Vector weights_;
  Random random_{{kernel::make_key(0, 0)}, 0};
};

/// How far the payoff drops at the ridge: infinite unless it is a cliff. Nothing if there is none.
std::optional<double> find_ridge(Seat& seat, const Reply& reply) {
  // No sample would land on an equality.
  if (seat.width() < 2 || seat.width() > max_width || reply.payoff == lost || seat.match.frugal ||
      std::ranges::any_of(seat.limits(), &detail::Limit::equality)) {
    return std::nullopt;
  }
  const Vector scales = scales_of(seat, reply.strategy);
  const Vector slope = free_slope(seat, reply.strategy) / seat.range() * scales;
  if ((slope == 0).all() || (!seat.limits().empty() && rests_on_limits(seat, reply.strategy))) {
    return std::nullopt;
  }
  const Vector step = 1e-5 * scales * slope / slope.abs().maxCoeff();
  const auto loss = [&](double times) {
    return reply.payoff -
           seat.payoff((reply.strategy + times * step).max(seat.lower()).min(seat.upper()));
  };
  // Four times the step loses the same over a cliff, 4 times as much over a kink, and 16 times over
  // a peak. A peak so sharp that this step loses a good part of the payoff is a squared penalty.
  const double near = loss(1);
  const double far = loss(4);
  const double size = std::abs(reply.payoff);
  const bool smooth = far > 0 && std::abs(far / near - 16) < 6;
  const bool sharp = near > 1e-6 * size && near < 1e4 * size;
  if (std::abs(far) <= 64 * epsilon * size || (smooth && !sharp)) {
    return std::nullopt;
  }
  return far > 0 && (far < 2 * near || near <= 0) ? far : -lost;
}

}  // namespace

bool follow_ridge(Seat& seat, Reply& reply) {
  constexpr int max_runs = 4;
  const std::optional<double> drop = find_ridge(seat, reply);
  const int max_generations = 400 + (100 + 8 * seat.width()) * seat.width();
  for (int run = 0; drop && run < max_runs; ++run) {
    const double before = reply.payoff;
    Strategy strategy(seat, reply.strategy, *drop);
    for (int left = max_generations;
         left > 0 && !seat.match.run.must_halt() && strategy.step(reply);) {
      --left;
    }
    if (reply.payoff - before <= 1e-12 * std::abs(before)) {
      break;
    }
  }
  return drop.has_value();
}

}  // namespace skerry::games
